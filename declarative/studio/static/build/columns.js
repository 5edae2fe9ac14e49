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
    const { name, kind, filled, unreadable } = column;
    /** @param {{currentTarget: HTMLElement}} event */
    const onclick = ({ currentTarget }) => {
      bench.set({ column: name, mode: "click" });
      openMenu(currentTarget, entries(bench, page, column));
    };
    const opener = {
      "data-key": name,
      "aria-haspopup": "menu",
      "aria-label": `Column ${name}`,
      disabled: !kind,
      onclick,
    };
    const share = h("span", { class: filled < page.count && "partial" }, `${filled} of ${page.count}`);
    const bad = h(
      "button",
      { class: "badge bad", onclick: () => showUnreadable(column) },
      `${unreadable.length} unreadable`,
    );
    const heading = h(
      "th",
      { scope: "col", "data-name": name },
      h("button", opener, h("span", { class: "dot" }), name, kind && icon("down")),
      h("small", {}, kind && `${KINDS[kind] ?? kind} · `, share, unreadable.length > 0 && bad),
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
  const { name, kind, isJoined } = column;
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
    {
      label: "All values, not just the first",
      isChecked: isJoined,
      run: () => bench.act({ name: "join", on: !isJoined }),
    },
    move("Move left", -1),
    move("Move right", 1),
    { label: "Remove", run: () => bench.act({ name: "remove" }) },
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
