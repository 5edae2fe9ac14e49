// The form that makes a new definition from an address.

import { adviceFor } from "../shared/advice.js";
import { call } from "../shared/api.js";
import { button, fill, h, notice } from "../shared/dom.js";
import { link } from "../shared/header.js";

/**
 * @param {string} file its name, or "" to name it after the site
 * @param {string} address one to begin with at once
 * @param {AbortSignal} signal
 */
export function startForm(file, address, signal) {
  const input = h("input", {
    "aria-label": "Address of a page",
    placeholder: "https://example.org/products",
    value: address,
    inputmode: "url",
    spellcheck: "false",
    required: true,
  });
  const fields = h("fieldset", {}, input, h("button", { class: "button primary" }, "Open page"));
  const practice = h("a", { href: "#practice" }, "Try the practice shop");
  const below = h(
    "div",
    { "aria-live": "polite" },
    h("p", {}, "No site in mind? ", practice, ", which needs no network."),
  );

  async function start(blank = false) {
    fields.disabled = true;
    fill(below, notice("busy", "Reading the page…", "Looking for its list and its columns."));
    try {
      const made = await call("start", { url: input.value, file, blank });
      sessionStorage.removeItem(made);
      if (signal.aborted) return;
      history[file ? "replaceState" : "pushState"](null, "", link("build", made));
      dispatchEvent(new HashChangeEvent("hashchange"));
    } catch (error) {
      const { message, cause } = /** @type {Error} */ (error);
      const advice = h("p", {}, adviceFor(String(cause)));
      const anyway = button("Begin with an empty definition", () => start(true), { title: "To add settings by hand" });
      const more = cause ? [advice, anyway] : [];
      fill(below, notice("bad", "That page could not be opened", message, ...more));
      fields.disabled = false;
      input.focus();
    }
  }

  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    start();
  }

  if (address) start();
  return h("form", { class: "start", onsubmit }, fields, below);
}
