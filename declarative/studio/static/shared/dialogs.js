// Questions that need an answer, and remarks that do not.

import { button, h } from "./dom.js";
import { icon } from "./icons.js";

/**
 * Whether the user said yes. Without a label for that, it can only be closed.
 * @param {string} title
 * @param {string | Node} content
 * @param {string} [yes]
 * @param {string} [otherwise] the label for no
 * @returns {Promise<boolean>}
 */
export function ask(title, content, yes, otherwise = yes ? "Cancel" : "Close") {
  const no = button(otherwise, () => dialog.close());
  const buttons = h("footer", {}, no, yes && h("button", { class: "button primary", value: "yes" }, yes));
  const form = h("form", { method: "dialog" }, h("h2", {}, title), h("div", {}, content), buttons);
  const dialog = h("dialog", { "aria-label": title }, form);
  document.body.appendChild(dialog).showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}

/**
 * What the user typed, or null.
 * @param {string} title
 * @param {string} value
 * @param {string} yes
 */
export async function askForText(title, value, yes) {
  const input = h("input", { "aria-label": title, value, required: true, spellcheck: "false" });
  const answer = ask(title, input, yes);
  input.select();
  return (await answer) ? input.value : null;
}

/**
 * What the user typed, or null.
 * @param {string} text
 * @param {boolean} needsUser
 */
export async function askForLogin(text, needsUser) {
  const user = h("input", { autocomplete: "username", spellcheck: "false" });
  const password = h("input", { type: "password", autocomplete: "current-password", required: true });
  const boxes = [needsUser && h("label", {}, "User", user), h("label", {}, "Password", password)];
  const isGiven = await ask("Log in", h("div", { class: "login" }, h("p", {}, text), ...boxes), "Log in");
  return isGiven ? { user: user.value, password: password.value } : null;
}

/**
 * Shows a remark for a while, in place of the last.
 * @param {string} text
 * @param {"good" | "bad"} tone
 */
export function toast(text, tone = "good") {
  const remark = h("div", { class: `toast ${tone}` }, icon(tone), text);
  remark.onclick = () => remark.remove();
  document.getElementById("toasts")?.replaceChildren(remark);
  setTimeout(() => remark.remove(), tone === "bad" ? 10_000 : 2500);
}

export function dismissError() {
  document.querySelector("#toasts .bad")?.remove();
}

/** @param {Error} error one without a message only says that the user has cancelled */
export function showError(error) {
  if (error.message) toast(error.message, "bad");
}
