// Registering, signing in and out, and changing a password.

import { call, noToken } from "../api/calls.js";
import { Refusal, newRequestId } from "../api/connect.js";
import { accessToken, keep, me, signOut } from "../api/session.js";
import { h, oneAtATime } from "../ui/dom.js";
import { notify } from "../ui/notifications.js";
import { setTitle, go } from "../ui/router.js";

/** @typedef {{name: string, label: string, autocomplete: string, hint?: string}} Field */
/** @typedef {(values: Record<string, string>) => Promise<{tokens: Api.Tokens}>} Submit */

const NAME = { name: "name", label: "Name", autocomplete: "username" };
const PASSWORD = { name: "password", label: "Password", autocomplete: "current-password" };
const NEW_PASSWORD = { ...PASSWORD, autocomplete: "new-password", hint: "8 characters or more." };
// A forgotten password cannot be reset, so a mistyped one would lose the account.
const AGAIN = { name: "again", label: "Repeat it", autocomplete: "new-password" };

/** @type {import("../ui/router.js").Screen} */
export function account(root, signal) {
  const player = me.now;
  const named = player && !player.guest;
  const title = named ? player.displayName : "Your account";
  setTitle(title);
  root.append(
    h("h1", {}, title),
    h(
      "div",
      { class: "columns" },
      named ? [signedIn(), newPassword(player, signal)] : [register(signal), signIn(signal)],
    ),
  );
}

/** With a guest's token, registering names that guest. @param {AbortSignal} signal */
const register = (signal) =>
  form(
    "Register",
    "Choose a name. The games and ratings that you have as a guest come with you.",
    [{ ...NAME, hint: "3 to 20 letters, digits, _ or -." }, NEW_PASSWORD, AGAIN],
    (values) =>
      call("AccountService/Register", { requestId: newRequestId(), ...values }, signal, me.now ? accessToken : noToken),
  );

/** @param {AbortSignal} signal */
const signIn = (signal) =>
  form(
    "Sign in",
    "For a name that you already have. Any games that you played here as a guest are left behind.",
    [NAME, PASSWORD],
    (values) => call("AccountService/SignIn", { requestId: newRequestId(), ...values }, signal, noToken),
  );

/** @param {Api.Player} player @param {AbortSignal} signal */
const newPassword = ({ displayName: name }, signal) =>
  form(
    "Change password",
    "This signs you out on every other device.",
    [PASSWORD, { ...NEW_PASSWORD, name: "newPassword", label: "New password" }, AGAIN],
    (values) => call("AccountService/ChangePassword", { requestId: newRequestId(), name, ...values }, signal, noToken),
    "Your password is changed.",
  );

const signedIn = () =>
  h(
    "section",
    { class: "card form" },
    h("h2", {}, "Signed in"),
    h(
      "p",
      {},
      "Your ",
      h("a", { href: "/games" }, "games and ratings"),
      " follow you to any browser in which you sign in.",
    ),
    h("button", { onclick: signOut }, "Sign out"),
  );

/** @param {string} title @param {string} lead @param {Field[]} fields @param {Submit} submit @param {string} [success] */
function form(title, lead, fields, submit, success) {
  const problem = h("p", { class: "problem", role: "alert" });
  const inputs = fields.map(({ name, autocomplete }) =>
    h("input", {
      name,
      autocomplete,
      type: name === "name" ? "text" : "password",
      required: true,
      autocapitalize: "none",
      spellcheck: "false",
    }),
  );
  const send = oneAtATime(async () => {
    problem.textContent = "";
    try {
      const { again, ...values } = Object.fromEntries(
        inputs.map(({ name, value }) => [name, name === "name" ? value.trim() : value]),
      );
      if (again && again !== (values.newPassword ?? values.password))
        throw new Refusal("BAD_PASSWORD", "The password and its repeat differ.");
      const { tokens } = await submit(values);
      keep(tokens);
      notify(success ?? `You are signed in as ${tokens.player.displayName}.`);
      go("/");
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problem.textContent = error.message;
    }
  });
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    return send(event);
  };
  return h(
    "form",
    { class: "card form", "aria-label": title, onsubmit },
    h("h2", {}, title),
    h("p", {}, lead),
    fields.map(({ label, hint }, index) => h("label", {}, label, inputs[index], hint && h("small", {}, hint))),
    problem,
    h("button", { class: "primary" }, title),
  );
}
