// The bar above the page: which page is shown, and how.

import { button, fill, h } from "../shared/dom.js";
import { openMenu } from "../shared/menu.js";

export class Toolbar {
  #types = h("nav", { class: "segments", "aria-label": "Kinds of page" });
  #address = h("input", {
    "aria-label": "Address",
    placeholder: "Address of a page",
    spellcheck: "false",
    required: true,
  });
  #scripts = h("input", { type: "checkbox", role: "switch" });
  /** @type {Page | null} */
  #shown = null;
  #bench;

  /**
   * @param {import("./workbench.js").Workbench} bench
   * @param {import("./frame.js").Frame} frame
   */
  constructor(bench, frame) {
    this.#bench = bench;
    const form = h("form", { title: "Enter another address to check the rules there" }, this.#address);
    form.onsubmit = (event) => {
      event.preventDefault();
      bench.go({ url: this.#address.value });
    };
    this.#address.onfocus = () => this.#address.select();
    this.#scripts.onchange = () => bench.act({ name: "render", on: this.#scripts.checked });
    const title = "For a page that is empty until its scripts have run. They run in a separate browser, not in yours.";
    this.element = h(
      "header",
      { class: "bar toolbar" },
      this.#types,
      button("Load the page again", () => bench.go({ reload: true }), { icon: "reload", look: "icon" }),
      form,
      h("label", { title }, this.#scripts, "Run scripts"),
      button("More", (event) => openMenu(event.currentTarget, entries(bench, frame)), { icon: "more", look: "icon" }),
    );
  }

  draw() {
    const { page, busy } = this.#bench;
    this.#scripts.disabled = !page;
    if (!busy) this.#scripts.checked = Boolean(page?.isRendered);
    if (!page || page === this.#shown) return;
    this.#shown = page;
    this.#address.value = page.url;
    const tabs = page.types.map((type) => {
      const onclick = () => this.#bench.go({ type });
      return h("button", { "data-key": type, "aria-current": type === page.type && "true", onclick }, type);
    });
    fill(this.#types, ...(tabs.length > 1 ? tabs : []));
  }
}

/**
 * @param {import("./workbench.js").Workbench} bench
 * @param {import("./frame.js").Frame} frame
 */
function entries(bench, frame) {
  const { isPlain, isActualSize } = frame;
  return [
    { label: "Actual size", isChecked: isActualSize, run: () => Object.assign(frame, { isActualSize: !isActualSize }) },
    { label: "Without the site's styles", isChecked: isPlain, run: () => frame.set({ isPlain: !isPlain }) },
    { label: "Hide something that is in the way…", run: () => bench.set({ mode: "hide" }) },
    "",
    { label: "Remove all columns", disabled: !bench.page?.columns.length, run: () => bench.act({ name: "clear" }) },
  ];
}
