// A table of many rows that the server searches and sorts, shown a page at a time.

import { call } from "../shared/api.js";
import { showError } from "../shared/dialogs.js";
import { button, fill, h } from "../shared/dom.js";
import { ROWS_AT_ONCE, Table } from "../shared/table.js";

const TYPING_PAUSE = 250;

export class Pager {
  /** @type {RowsView} */
  #view = { start: 0, search: "", sort: "", descending: false };
  #footer = h("footer", { class: "bar" });
  #table;
  #fetch;
  #describe;

  /**
   * @param {string} label
   * @param {(view: RowsView) => Promise<PageOfRows>} fetch
   * @param {(column: string) => Node | null} describe gives what stands under a column's name
   */
  constructor(label, fetch, describe = () => null) {
    this.#table = new Table(label);
    this.#fetch = fetch;
    this.#describe = describe;
    this.element = h("div", { class: "pager" }, this.#table.element, this.#footer);
    this.search = h("input", { type: "search", placeholder: "Search", "aria-label": `Search ${label.toLowerCase()}` });
    let timer = 0;
    this.search.oninput = () => {
      clearTimeout(timer);
      timer = setTimeout(() => this.#go({ search: this.search.value }), TYPING_PAUSE);
    };
  }

  /** @param {Partial<RowsView>} changes */
  async load(changes = {}) {
    const view = { ...this.#view, start: 0, ...changes };
    this.#view = view;
    this.element.setAttribute("aria-busy", "true");
    try {
      const page = await this.#fetch(view);
      if (view === this.#view) this.#draw(page);
      return page;
    } finally {
      if (view === this.#view) this.element.setAttribute("aria-busy", "false");
    }
  }

  /** @param {Partial<RowsView>} changes */
  #go(changes) {
    this.load(changes).catch(showError);
  }

  /** @param {PageOfRows} page */
  #draw({ columns, rows, matching, total }) {
    const { start } = this.#view;
    this.#table.show(
      columns.map((name) => this.#heading(name)),
      rows,
      { start },
    );
    const last = Math.max(Math.ceil(matching / ROWS_AT_ONCE) - 1, 0) * ROWS_AT_ONCE;
    const [from, to, all, whole] = [start + 1, start + rows.length, matching, total].map((n) => n.toLocaleString("en"));
    const range = matching === total ? `${from}–${to} of ${all}` : `${from}–${to} of ${all} that match, in ${whole}`;
    /** @type {(label: string, to: number) => Node | false} */
    const step = (label, to) =>
      last > 0 && button(label, () => this.#go({ start: to }), { disabled: to === start || to < 0 || to > last });
    fill(
      this.#footer,
      h("p", { class: "muted", "aria-live": "polite" }, matching ? range : "Nothing matches."),
      step("First", 0),
      step("Previous", start - ROWS_AT_ONCE),
      step("Next", start + ROWS_AT_ONCE),
      step("Last", last),
    );
  }

  /**
   * A click sorts by it, a second the other way, and a third not at all.
   * @param {string} name
   */
  #heading(name) {
    const { sort, descending } = this.#view;
    const isSorted = sort === name;
    const onclick = () => this.#go({ sort: isSorted && descending ? "" : name, descending: isSorted && !descending });
    const order = isSorted && (descending ? "descending" : "ascending");
    const sorter = h("button", { "data-key": name, "aria-label": `Sort by ${name}`, onclick }, name);
    return h("th", { scope: "col", "aria-sort": order }, sorter, this.#describe(name));
  }
}

/**
 * The buttons that save what the server's method `name` gives, as CSV and for Excel.
 * @param {string} name
 * @param {object} values
 * @param {string} stem the file's name
 */
export function downloadButtons(name, values, stem) {
  return Object.entries({ csv: "Download CSV", xlsx: "Download Excel" }).map(([extension, label]) => {
    async function download() {
      element.classList.add("working");
      try {
        const href = URL.createObjectURL(await call(name, { ...values, extension }));
        h("a", { href, download: `${stem}.${extension}` }).click();
        setTimeout(() => URL.revokeObjectURL(href), 60_000);
      } finally {
        element.classList.remove("working");
      }
    }

    const element = button(label, () => download().catch(showError), { icon: "download" });
    return element;
  });
}
