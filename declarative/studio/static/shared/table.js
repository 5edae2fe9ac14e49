// A table of scraped text. Its rows are added as they are scrolled to.

import { fill, h } from "./dom.js";

export const ROWS_AT_ONCE = 100;
const LONGEST_CELL = 500;

export class Table {
  #head = h("tr");
  #body = h("tbody");
  /** @type {Cell[][]} */
  #rows = [];
  #start = 0;
  #counted = 0;

  /** @param {string} label */
  constructor(label) {
    const table = h("table", { "aria-label": label }, h("thead", {}, this.#head), this.#body);
    this.element = h("div", { class: "table", tabindex: 0, onscroll: () => this.#extend() }, table);
  }

  /**
   * @param {HTMLElement[]} headings
   * @param {Cell[][]} rows
   * @param {{start?: number, counted?: number}} options the number of rows before these, and of those that get a number
   */
  show(headings, rows, { start = 0, counted = rows.length } = {}) {
    fill(this.#head, h("th", { "aria-label": "Row" }), ...headings);
    this.#body.replaceChildren();
    this.#rows = rows;
    this.#start = start;
    this.#counted = counted;
    this.#append();
  }

  #extend() {
    const { scrollTop, scrollHeight, clientHeight } = this.element;
    if (scrollTop + 2 * clientHeight >= scrollHeight) this.#append();
  }

  #append() {
    const drawn = this.#body.rows.length;
    this.#rows.slice(drawn, drawn + ROWS_AT_ONCE).forEach((row, offset) => {
      const isCheck = drawn + offset >= this.#counted;
      const number = isCheck ? "check" : (this.#start + drawn + offset + 1).toLocaleString("en");
      this.#body.append(h("tr", { class: isCheck && "check" }, h("th", { scope: "row" }, number), ...row.map(cell)));
    });
  }
}

/**
 * Addresses differ at their ends, so it is the beginning of a long one that is cut off.
 * @param {Cell} whole
 */
function cell(whole) {
  if (whole === null) return h("td", { class: "unopened", title: "This row's own page has not been opened here" });
  const text = whole.slice(0, LONGEST_CELL);
  const attributes = { title: text.length > 24 && text, class: /^https?:\/\/\S+$/.test(text) && "address" };
  return h("td", attributes, text && h("bdi", {}, text));
}
