// Makes elements. Text is only ever added as text, never as markup.

import { icon } from "./icons.js";

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * An attribute such as `onclick` is a listener. Attributes and children that are false are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | ((event: any) => unknown)>} attributes
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * Replaces its children. The keyboard's focus goes to the new element with the same `data-key`.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  if (key) /** @type {HTMLElement | null} */ (element.querySelector(`[data-key="${CSS.escape(key)}"]`))?.focus();
}

/**
 * With the look "icon", the label is only its tooltip.
 * @param {string} label
 * @param {(event: MouseEvent & {currentTarget: HTMLElement}) => unknown} onclick
 * @param {{icon?: string, look?: string, title?: string, disabled?: boolean}} options
 */
export function button(label, onclick, { icon: name, look = "", title, disabled = false } = {}) {
  const isBare = look === "icon";
  const attributes = { type: "button", class: `button ${look}`, "data-key": label, onclick, disabled };
  const named = { "aria-label": isBare && label, title: title ?? (isBare && label) };
  return h("button", { ...attributes, ...named }, name && icon(name), !isBare && label);
}

/**
 * A card that says how things stand.
 * @param {"good" | "bad" | "unsure" | "busy" | "plain"} tone
 * @param {string} title
 * @param {string} text
 * @param {Child[]} more
 */
export function notice(tone, title, text, ...more) {
  const sign = tone === "busy" ? h("span", { class: "spinner" }) : icon(tone);
  const words = h("div", {}, h("h2", {}, title), text && h("p", {}, text), ...more);
  return h("section", { class: `notice ${tone}`, role: tone === "bad" && "alert" }, sign, words);
}
