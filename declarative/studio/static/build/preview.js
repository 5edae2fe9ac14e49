// The rows that the definition finds on the page, and the ways on from there: the next page, and each row's own.

import { button, fill, h } from "../shared/dom.js";
import { openMenu } from "../shared/menu.js";
import { Table } from "../shared/table.js";
import { counted, sentence } from "../shared/words.js";
import { headings } from "./columns.js";

const SCRIPTS = " If the page needs scripts to show its data, switch on “Run scripts” above.";
const FROM_SCRIPT =
  "These rows come from data in one of the page's scripts, not from what it shows. Change their columns in the definition";

/** @param {Page} page */
function browserNote({ browserCommand }) {
  const need = "This page may need its scripts run, but no browser for that was found. To install one:";
  return browserCommand && `${need} ${browserCommand}`;
}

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
    const where = page.isReached ? " on this page" : " on this page, which is open only to check the rules";
    const checked = page.checked ? `, and ${counted(page.checked, "other page")} to check the rules by` : "";
    const count = h(
      "h2",
      { "aria-live": "polite", title: counted(page.count, "row") + where + checked },
      counted(page.count, "row"),
      h("span", { class: "muted" }, where + checked),
    );
    const another = button("Check another page", () => this.#bench.go({ another: true }), { look: "quiet" });
    const hasLinks = page.isHtml && !page.isDetail;
    const mayHaveRows = page.isList || !page.columns.length;
    fill(
      this.#bar,
      count,
      another,
      hasLinks && this.#nextButton(page),
      hasLinks && mayHaveRows && this.#detailButton(page),
    );
    this.#notes.textContent = [...page.notes, page.remark, page.isFromScript && FROM_SCRIPT, browserNote(page)]
      .flatMap((note) => (note ? [sentence(note)] : []))
      .join(" ");
    this.#table.show(headings(this.#bench, page), page.rows, { counted: page.isReached ? page.count : 0 });
    this.#table.element.hidden = !page.columns.length;
    const scripts = page.mayNeedScripts && !page.browserCommand ? SCRIPTS : "";
    const first = "No columns yet. Click a value on the page to make the first.";
    const nothing = page.rows.length ? "" : `Nothing is found on this page.${scripts}`;
    this.#empty.textContent = page.columns.length ? nothing : first + scripts;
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
