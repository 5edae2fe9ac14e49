// A menu under a button, or at a click. The arrow keys move in it, and it closes when it loses the focus.

import { h } from "./dom.js";
import { icon } from "./icons.js";

/** @typedef {{label: string, run: () => unknown, isChecked?: boolean, disabled?: boolean}} Entry */

/**
 * A text is a heading, and "" a line.
 * @param {HTMLElement | Point} anchor
 * @param {(Entry | string)[]} entries
 */
export function openMenu(anchor, entries) {
  const opener = /** @type {HTMLElement | null} */ (document.activeElement);
  const menu = h("div", { class: "menu", role: "menu", onkeydown, onmousedown: (event) => event.preventDefault() });
  let isOpen = true;

  function close() {
    if (!isOpen) return;
    isOpen = false;
    menu.remove();
  }

  function leave() {
    close();
    opener?.focus();
  }

  /** @param {Entry} entry */
  function item({ label, run, isChecked, disabled = false }) {
    const onclick = () => {
      leave();
      run();
    };
    const isSwitch = isChecked !== undefined;
    const state = { role: isSwitch ? "menuitemcheckbox" : "menuitem", "aria-checked": isSwitch && String(isChecked) };
    return h("button", { onclick, disabled, ...state }, label, isChecked && icon("check"));
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    event.stopPropagation();
    if (event.key === "Escape" || event.key === "Tab") leave();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const place = items.indexOf(/** @type {HTMLButtonElement} */ (document.activeElement));
    items.at((place + step) % items.length)?.focus();
  }

  menu.append(...entries.map((one) => (typeof one !== "string" ? item(one) : one ? h("h3", {}, one) : h("hr"))));
  menu.addEventListener("focusout", (event) => menu.contains(/** @type {Node} */ (event.relatedTarget)) || close());
  document.body.append(menu);
  const box = anchor instanceof HTMLElement ? anchor.getBoundingClientRect() : new DOMRect(anchor.x, anchor.y, 0, 4);
  const fitsBelow = box.bottom + menu.offsetHeight + 12 < innerHeight;
  menu.style.left = `${Math.min(box.left, innerWidth - menu.offsetWidth - 8)}px`;
  menu.style.top = `${fitsBelow ? box.bottom + 4 : Math.max(8, box.top - menu.offsetHeight - 4)}px`;
  const items = [...menu.querySelectorAll("button")].filter((one) => !one.disabled);
  items[0]?.focus();
}
