// Signing in at the server's OpenID Connect issuer, by the authorization code flow with PKCE.

import { client } from "../../api/client.js";
import { Refusal, newRequestId } from "../../sdk/connect.js";
import { Stored } from "../../sdk/storage.js";

/** @type {Stored<{state: string, codeVerifier: string, from?: string}>} */
const attempt = new Stored("sessionStorage", "open-id");
const redirectUri = `${location.origin}/account`;

/** @param {AbortSignal} signal */
export async function beginOpenId(signal) {
  const { openId } = await client.call("AccountService/GetSignInOptions", {}, signal);
  if (!openId || !/^https?:/.test(openId.authorizationEndpoint))
    throw new Refusal("UNAVAILABLE", "The server cannot use its identity provider just now. Try again later.");
  if (!crypto.subtle) throw new Refusal("BAD_REQUEST", "This way of signing in needs the page to be served by HTTPS.");
  const [state, codeVerifier] = [newRequestId(), newRequestId() + newRequestId()];
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(codeVerifier)));
  const address = new URL(openId.authorizationEndpoint);
  const query = {
    response_type: "code",
    client_id: openId.clientId,
    redirect_uri: redirectUri,
    scope: "openid profile",
    state,
    code_challenge: btoa(String.fromCharCode(...digest))
      .replaceAll("+", "-")
      .replaceAll("/", "_")
      .replaceAll("=", ""),
    code_challenge_method: "S256",
  };
  for (const [name, value] of Object.entries(query)) address.searchParams.set(name, value);
  attempt.write({ state, codeVerifier, from: history.state?.from });
  location.assign(address);
}

/** Returns nothing unless the issuer has just sent the browser back. @param {AbortSignal} signal */
export async function finishOpenId(signal) {
  const query = new URLSearchParams(location.search);
  if (!query.has("state")) return;
  const [begun, code] = [attempt.read(), query.get("code")];
  history.replaceState({ from: begun?.from }, "", location.pathname);
  attempt.write(null);
  // A link that this tab did not ask for would sign it in to someone else's account.
  if (!begun || begun.state !== query.get("state"))
    throw new Refusal("OPEN_ID_REFUSED", "That sign-in was not begun in this tab. Try again.");
  if (!code) throw new Refusal("OPEN_ID_REFUSED", `The identity provider did not sign you in (${query.get("error")}).`);
  return client.call(
    "AccountService/SignInWithOpenId",
    { code, codeVerifier: begun.codeVerifier, redirectUri },
    signal,
  );
}
