// The account screen: the ways to sign in, or what a player can do with their account.

import { client, me } from "../../api/client.js";
import { h } from "../../sdk/dom.js";
import { notify } from "../../ui/notifications.js";
import { go, setTitle } from "../../ui/router.js";
import { AGAIN, FIRST_PASSWORD, NAME, NEW_NAME, NEW_PASSWORD, PASSWORD, form } from "./form.js";
import { mayLeave, warning } from "./games-in-play.js";
import { beginOpenId, finishOpenId } from "./open-id.js";
import { deletion, exportData } from "./own-data.js";

const CODE = { name: "recoveryCode", label: "Recovery code", autocomplete: "off" };

/** @type {import("../../ui/router.js").Screen} */
export async function account(root, signal) {
  const returned = await finishOpenId(signal);
  if (returned) return welcome(returned);
  const [cards, inPlay] = await Promise.all([
    me.now && !me.now.guest ? ownAccount(signal) : waysIn(signal),
    warning(signal),
  ]);
  const title = me.now && !me.now.guest ? me.now.displayName : "Your account";
  setTitle(title);
  root.append(h("h1", {}, title), inPlay, h("div", { class: "columns" }, cards));
}

/** @param {AbortSignal} signal */
async function waysIn(signal) {
  const { registration, openId } = await client.call("AccountService/GetSignInOptions", {}, signal);
  const kept = "The games and ratings that you have as a guest come with you.";
  const issuer = openId && `Sign in with ${new URL(openId.issuer).host}`;
  const register =
    registration &&
    form("Register", `Choose a name. ${kept}`, [NEW_NAME, FIRST_PASSWORD, AGAIN], async (values) =>
      welcome(await client.call("AccountService/Register", values, signal)),
    );
  const signIn = form(
    "Sign in",
    "For a name and password that you already have. Any games that you played here as a guest are left behind.",
    [NAME, PASSWORD],
    async (values) =>
      (await mayLeave("Sign in anyway", signal)) && welcome(await client.call("AccountService/SignIn", values, signal)),
  );
  return [
    issuer &&
      form(
        issuer,
        `The first time, ${kept.toLowerCase()}`,
        [],
        async () => (await mayLeave("Sign in anyway", signal)) && beginOpenId(signal),
      ),
    ...(location.hash === "#register" ? [register, signIn] : [signIn, register]),
    form(
      "Replace a forgotten password",
      "Use the code that you got with your password. If you have lost that too, ask the server's operator for one.",
      [NAME, CODE, NEW_PASSWORD, AGAIN],
      async (values) =>
        (await mayLeave("Sign in anyway", signal)) &&
        welcome(await client.call("AccountService/RecoverAccount", values, signal)),
      "",
    ),
    ...(me.now ? [exportData(signal), deletion(false, signal)] : []),
  ];
}

/** @param {AbortSignal} signal */
async function ownAccount(signal) {
  const { player, hasName, hasPassword, site } = await client.call("AccountService/GetAccount", {}, signal);
  return [
    form(
      "Sign out",
      "Your games and ratings follow you to any browser in which you sign in.",
      [],
      async () => (await mayLeave("Sign out anyway", signal)) && client.signOut(),
      "",
    ),
    !site &&
      form(
        "Change name",
        hasPassword ? "You will sign in by the new one." : "Everyone sees it.",
        [NEW_NAME],
        async (values) => {
          const renamed = await client.call("AccountService/Rename", values, signal);
          notify(`You are now ${renamed.player.displayName}.`);
          go("/account");
        },
      ),
    hasPassword &&
      form(
        "Change password",
        "This signs you out on every other device, and gives you a new recovery code.",
        [...(hasName ? [] : [NAME]), PASSWORD, NEW_PASSWORD, AGAIN],
        async (values) =>
          welcome(await client.call("AccountService/ChangePassword", { name: player.displayName, ...values }, signal)),
      ),
    exportData(signal),
    !site && deletion(hasPassword, signal),
  ];
}

/** Returns the player to the address that they came from. @param {{tokens: Api.Tokens, recoveryCode?: string}} answer */
function welcome({ tokens, recoveryCode }) {
  notify(`You are signed in as ${tokens.player.displayName}.`);
  go(history.state?.from ?? "/", { replace: true });
  if (!recoveryCode) return;
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-labelledby": "question", onclose: () => dialog.remove() },
    h("h2", { id: "question" }, "Your recovery code"),
    h("p", {}, "If you forget your password, this code lets you set a new one. It is shown only now."),
    h("p", {}, h("code", { class: "recovery-code" }, recoveryCode)),
    h("div", { class: "buttons" }, h("button", { class: "primary", onclick: () => dialog.close() }, "I have kept it")),
  );
  document.body.append(dialog);
  dialog.showModal();
}
