// The rows that the definition finds on the page, and the ways on from there: the next page, and each row's own.

import { button, fill, h } from "../shared/dom.js";
import { openMenu } from "../shared/menu.js";
import { ROWS_AT_ONCE, Table } from "../shared/table.js";
import { counted } from "../shared/words.js";
import { headings } from "./columns.js";

export class Preview {
  #bar = h("header", { class: "bar" });
  #notes = h("p", { class: "notes" });
  #table = new Table("Preview");
  #empty = h("p", { class: "empty" });
  /** @type {Page | null} */
  #shown = null;
  #column = "";
  #bench;
  element = h("section", { class: "preview" }, this.#bar, this.#notes, this.#table.element, this.#empty);

  /** @param {import("./workbench.js").Workbench} bench */
  constructor(bench) {
    this.#bench = bench;
    this.#table.element.hidden = true;
  }

  draw() {
    const { page, column, isStale } = this.#bench;
    this.element.inert = isStale;
    if (!page) return;
    const isNew = page !== this.#shown;
    if (isNew) this.#show(page);
    for (const heading of this.element.querySelectorAll("th[data-name]")) {
      const isSelected = heading.getAttribute("data-name") === column;
      heading.classList.toggle("selected", isSelected);
      if (isSelected && column !== this.#column) heading.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
    this.#column = column;
  }

  /** @param {Page} page */
  #show(page) {
    this.#shown = page;
    const where = page.isList || page.count < 2 ? "on this page" : "from the pages you opened";
    const count = h(
      "h2",
      { "aria-live": "polite" },
      counted(page.count, "row"),
      h("span", { class: "muted" }, ` ${where}`),
    );
    const another = button("Check another page", () => this.#bench.go({ another: true }), { look: "quiet" });
    const links = page.isHtml && !page.isDetail ? [this.#nextButton(page), this.#detailButton(page)] : [];
    fill(this.#bar, count, (page.next || page.type !== page.types[0]) && another, ...links);
    this.#notes.textContent = page.notes.join(" · ");
    /** @param {number} start */
    const source = (start) => page.rows.slice(start, start + ROWS_AT_ONCE);
    this.#table.show(headings(this.#bench, page), source(0), source);
    this.#table.element.hidden = !page.columns.length;
    const nothing =
      "Nothing is found on this page. If it needs scripts to show its data, switch on “Run scripts” above.";
    const first = "No columns yet. Click a value on the page to make the first.";
    this.#empty.textContent = !page.columns.length ? first : page.count ? "" : nothing;
  }

  /** @param {Page} page */
  #nextButton({ next }) {
    const bench = this.#bench;
    const point = () => bench.set({ mode: "next" });
    if (!next) return button("Next-page link", point, { icon: "plus", title: "Go through every page of the list" });
    const entries = [
      { label: "Point at another link…", run: point },
      { label: "Read the first page only", run: () => bench.act({ name: "next", node: null }) },
    ];
    return button("Next-page link", (event) => openMenu(event.currentTarget, entries), { icon: "check", look: "on" });
  }

  /** @param {Page} page */
  #detailButton({ detail }) {
    const bench = this.#bench;
    const options = { icon: "plus", title: "Add columns from the page that each row links to" };
    if (!detail) return button("Item pages", () => bench.set({ mode: "detail" }), options);
    const entries = [
      { label: "Show an item's page", run: () => bench.go({ type: detail }) },
      { label: "Remove them, with their columns", run: () => bench.act({ name: "detail", node: null }) },
    ];
    return button("Item pages", (event) => openMenu(event.currentTarget, entries), { icon: "check", look: "on" });
  }
}
