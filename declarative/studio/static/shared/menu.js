// A menu under a button, or at a click. The arrow keys move in it.

import { h } from "./dom.js";
import { icon } from "./icons.js";

/** @typedef {{label: string, run: () => unknown, isChecked?: boolean, disabled?: boolean}} Entry */

/**
 * A text is a heading, and "" a line.
 * @param {HTMLElement | Point} anchor
 * @param {(Entry | string | false)[]} entries
 */
export function openMenu(anchor, entries) {
  closeMenu();
  const opener = /** @type {HTMLElement | null} */ (document.activeElement);
  const menu = h("div", { class: "menu", role: "menu", popover: "auto", onkeydown: move });
  for (const entry of entries) {
    if (typeof entry === "string") menu.append(entry ? h("h3", {}, entry) : h("hr"));
    else if (entry) menu.append(item(entry));
  }
  menu.addEventListener("beforetoggle", (event) => event.newState === "closed" && opener?.focus());
  menu.addEventListener("toggle", (event) => event.newState === "closed" && menu.remove());
  document.body.appendChild(menu).showPopover();
  const box = anchor instanceof HTMLElement ? anchor.getBoundingClientRect() : new DOMRect(anchor.x, anchor.y, 0, 4);
  const fitsBelow = box.bottom + menu.offsetHeight + 12 < innerHeight;
  menu.style.left = `${Math.min(box.left, innerWidth - menu.offsetWidth - 8)}px`;
  menu.style.top = `${fitsBelow ? box.bottom + 4 : Math.max(8, box.top - menu.offsetHeight - 4)}px`;
  menu.querySelector("button")?.focus();
}

export function closeMenu() {
  /** @type {HTMLElement | null} */ (document.querySelector(".menu:popover-open"))?.hidePopover();
}

/** @param {Entry} entry */
function item({ label, run, isChecked, disabled = false }) {
  const onclick = () => {
    closeMenu();
    run();
  };
  const isSwitch = isChecked !== undefined;
  const state = { role: isSwitch ? "menuitemcheckbox" : "menuitem", "aria-checked": isSwitch && String(isChecked) };
  return h("button", { onclick, disabled, ...state }, label, isChecked && icon("check"));
}

/** @param {KeyboardEvent & {currentTarget: HTMLElement}} event */
function move(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Tab") closeMenu();
  if (!step) return;
  event.preventDefault();
  const items = [...event.currentTarget.querySelectorAll("button")].filter((one) => !one.disabled);
  items.at((items.indexOf(/** @type {HTMLButtonElement} */ (document.activeElement)) + step) % items.length)?.focus();
}

// A click in the page's frame does not reach this document, but takes the focus from it.
addEventListener("blur", closeMenu);
