// The headings of the preview's table, and what can be done to a column.

import { ask, askForText } from "../shared/dialogs.js";
import { h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { openMenu } from "../shared/menu.js";
import { counted } from "../shared/words.js";

/** @typedef {import("./workbench.js").Workbench} Workbench */

const HUES = [255, 55, 150, 330, 195, 95, 295, 20];
/** @type {Record<string, string>} */
const KINDS = {
  text: "Text",
  link: "Link",
  picture: "Picture",
  image: "Picture, downloaded",
  int: "Whole number",
  float: "Number",
  price: "Price",
  date: "Date",
  datetime: "Date and time",
  bool: "Yes or no",
};
const GATHERINGS = { list: "All values, as a list", joined: "All values, joined by commas" };

/**
 * A column has the same colour in the table and on the page.
 * @param {number} place
 */
export function hueOf(place) {
  return HUES[place % HUES.length] ?? 0;
}

/**
 * @param {Workbench} bench
 * @param {Page} page
 */
export function headings(bench, page) {
  return page.columns.map((column, place) => {
    const { name, kind, isLater, known, filled, unreadable } = column;
    /** @param {{currentTarget: HTMLElement}} event */
    const onclick = ({ currentTarget }) => {
      bench.set({ column: isLater ? "" : name, mode: "click" });
      const onItsPage = { label: "Change it on an item's page", run: () => bench.go({ type: page.detail ?? "" }) };
      openMenu(currentTarget, isLater ? [onItsPage] : entries(bench, page, column));
    };
    const opener = {
      "data-key": `column ${place}`,
      "aria-haspopup": "menu",
      "aria-label": `Column ${name}`,
      disabled: !(kind || isLater),
      onclick,
    };
    const share = h("span", { class: filled < known && "partial" }, `${filled} of ${known}`);
    const bad = h(
      "button",
      { class: "badge bad", onclick: () => showUnreadable(column) },
      `${unreadable.length} unreadable`,
    );
    const heading = h(
      "th",
      { scope: "col", "data-name": name },
      h("button", opener, h("span", { class: "dot" }), name, kind && icon("down")),
      h(
        "small",
        {},
        kind && `${KINDS[kind] ?? kind} · `,
        isLater && "Item's page · ",
        share,
        unreadable.length > 0 && bad,
      ),
    );
    heading.style.setProperty("--hue", String(hueOf(place)));
    return heading;
  });
}

/**
 * @param {Workbench} bench
 * @param {Page} page
 * @param {Column} column
 */
function entries(bench, page, column) {
  const { name, kind, gathers } = column;
  const rename = async () => {
    const to = await askForText("Name of the column", name, "Rename");
    if (to !== null) bench.act({ name: "rename", to });
  };
  const include = page.isList ? "Click a missed value…" : "Click another value…";
  /** @type {(label: string, by: number) => import("../shared/menu.js").Entry} */
  const move = (label, by) => {
    const disabled = !page.columns[page.columns.indexOf(column) + by];
    return { label, disabled, run: () => bench.act({ name: "move", by }) };
  };
  return [
    { label: "Rename…", run: rename },
    { label: include, disabled: !page.isHtml, run: () => bench.set({ mode: "include" }) },
    move("Move left", -1),
    move("Move right", 1),
    { label: "Remove", run: () => bench.act({ name: "remove" }) },
    "",
    ...Object.entries(GATHERINGS).map(([to, label]) => ({
      label,
      isChecked: to === gathers,
      run: () => bench.act({ name: "gather", to: to === gathers ? "first" : to }),
    })),
    "",
    "Read as",
    ...Object.entries(KINDS).map(([to, label]) => ({
      label,
      isChecked: to === kind,
      run: () => bench.act({ name: "retype", to }),
    })),
  ];
}

/** @param {Column} column */
function showUnreadable({ name, kind, unreadable }) {
  const type = KINDS[kind ?? ""] ?? kind;
  const advice = `These cannot be read as “${type}”, so their cells are empty. To keep them, read the column as “Text”.`;
  const values = [...new Set(unreadable)].map((value) => h("li", {}, value));
  ask(
    `${counted(unreadable.length, "unreadable value")} in ${name}`,
    h("div", {}, h("p", {}, advice), h("ul", {}, ...values)),
  );
}
