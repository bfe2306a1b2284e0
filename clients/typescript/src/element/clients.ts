// The clients that elements make for themselves. Those with the same attributes share one, and so one socket.
// It is closed with the last of them, since the site may then have another user.

import { Client } from "../client.js";
import { ANSWER_MS, Refusal } from "../connect.js";
import { Outbox } from "../outbox.js";

const clients = new Map<string, { client: Client; users: number }>();
const outboxes = new WeakMap<Client, Outbox>();

export function outboxOf(client: Client) {
  if (!outboxes.has(client)) outboxes.set(client, new Outbox(client));
  return outboxes.get(client)!;
}

/** With no `server`, it is the one that served this module. With no `tokensUrl`, the viewer is a guest. */
export function sharedClient(server: string | null, tokensUrl: string | null, until: AbortSignal) {
  if (!server && !new URL(import.meta.url).pathname.endsWith("/sdk/element/clients.js"))
    throw new Refusal("BAD_REQUEST", "<t3hex-game> needs a server attribute, such as https://hex.example.");
  server ||= import.meta.url.replace(/\/sdk\/element\/clients\.js.*/, "");
  const key = JSON.stringify([server, tokensUrl]);
  // A site's user is not stored, since another may sign in to the site in the same browser.
  const who = tokensUrl ? { signIn: () => fetchTokens(tokensUrl) } : { storageKey: `guest of ${server}` };
  const shared = clients.get(key) ?? { client: new Client({ server, patienceMs: Infinity, ...who }), users: 0 };
  clients.set(key, shared);
  shared.users++;
  until.addEventListener("abort", () => {
    if (--shared.users) return;
    clients.delete(key);
    shared.client.close();
  });
  return shared.client;
}

async function fetchTokens(url: string) {
  const response = await fetch(url, { method: "POST", signal: AbortSignal.timeout(ANSWER_MS) }).catch(() => null);
  if (!response || response.status >= 500 || response.status === 429)
    throw new Refusal("UNREACHABLE", "The site cannot sign you in just now.");
  if (!response.ok) throw new Refusal("NOT_ALLOWED", `The site does not let you play (status ${response.status}).`);
  const answer = await response.json().catch(() => null);
  return answer?.tokens ?? answer;
}
