// A table of scraped text. Its rows are added as they are scrolled to.

import { fill, h } from "./dom.js";

export const ROWS_AT_ONCE = 100;
const LONGEST_CELL = 500;

export class Table {
  #head = h("tr");
  #body = h("tbody");
  /** @type {((start: number) => string[][] | Promise<string[][]>) | null} */
  #source = null;
  #isWaiting = false;

  /** @param {string} label */
  constructor(label) {
    const table = h("table", { "aria-label": label }, h("thead", {}, this.#head), this.#body);
    this.element = h("div", { class: "table", tabindex: 0, onscroll: () => this.#extend() }, table);
  }

  /**
   * @param {HTMLElement[]} headings
   * @param {string[][]} first the first rows
   * @param {(start: number) => string[][] | Promise<string[][]>} source gives the next ones
   */
  show(headings, first, source) {
    fill(this.#head, h("th", { "aria-label": "Row" }), ...headings);
    this.#body.replaceChildren();
    this.#source = source;
    this.#append(first);
  }

  async #extend() {
    const { scrollTop, scrollHeight, clientHeight } = this.element;
    const source = this.#source;
    if (!source || this.#isWaiting || scrollTop + 2 * clientHeight < scrollHeight) return;
    this.#isWaiting = true;
    try {
      const rows = await source(this.#body.rows.length);
      if (source === this.#source) this.#append(rows);
    } finally {
      this.#isWaiting = false;
    }
  }

  /** @param {string[][]} rows */
  #append(rows) {
    if (rows.length < ROWS_AT_ONCE) this.#source = null;
    for (const row of rows) {
      const number = h("th", { scope: "row" }, String(this.#body.rows.length + 1));

      this.#body.append(h("tr", {}, number, ...row.map(cell)));
    }
  }
}

/**
 * Addresses differ at their ends, so it is the beginning of a long one that is cut off.
 * @param {string} whole
 */
function cell(whole) {
  const text = whole.slice(0, LONGEST_CELL);
  const attributes = { title: text.length > 24 && text, class: /^https?:\/\/\S+$/.test(text) && "address" };
  return h("td", attributes, text && h("bdi", {}, text));
}
