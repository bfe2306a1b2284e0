// The forms of the account screen.

import { Refusal } from "../../sdk/connect.js";
import { h, oneAtATime } from "../../sdk/dom.js";
import { refusalInWords } from "../../sdk/words.js";

/** @typedef {{name: string, label: string, autocomplete: string, hint?: string}} Field */

export const NAME = { name: "name", label: "Name", autocomplete: "username" };
export const NEW_NAME = { ...NAME, hint: "2 to 30 letters, digits, spaces or . _ - '" };
export const PASSWORD = { name: "password", label: "Password", autocomplete: "current-password" };
export const FIRST_PASSWORD = { ...PASSWORD, autocomplete: "new-password", hint: "8 characters or more." };
export const NEW_PASSWORD = { ...FIRST_PASSWORD, name: "newPassword", label: "New password" };
export const AGAIN = { name: "again", label: "Repeat it", autocomplete: "new-password" };

/**
 * @param {string} title @param {string} lead @param {Field[]} fields
 * @param {(values: Record<string, string>) => Promise<unknown>} submit @param {string} [kind] The button's class.
 */
export function form(title, lead, fields, submit, kind = "primary") {
  const problem = h("p", { class: "problem", role: "alert" });
  const inputs = fields.map(({ name, autocomplete }) =>
    h("input", {
      name,
      autocomplete,
      type: autocomplete.endsWith("password") ? "password" : "text",
      required: true,
      autocapitalize: "none",
      spellcheck: "false",
    }),
  );
  const send = oneAtATime(async () => {
    problem.textContent = "";
    try {
      const { again, ...values } = Object.fromEntries(inputs.map(({ name, value }) => [name, value]));
      if (again && again !== (values.newPassword ?? values.password))
        throw new Refusal("BAD_PASSWORD", "The password and its repeat differ.");
      await submit(values);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problem.textContent = refusalInWords(error);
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
    h("button", { class: kind }, title),
  );
}
