// The last run's rows, to browse and to download.

import { call } from "../shared/api.js";
import { showError } from "../shared/dialogs.js";
import { button, fill, h } from "../shared/dom.js";
import { Table } from "../shared/table.js";
import { counted } from "../shared/words.js";

/**
 * @param {string} file
 * @param {Run} run
 */
export function rowsCard(file, run) {
  const names = Object.keys(run.tables).filter((name) => run.tables[name]?.items);
  const bar = h("header", { class: "bar" });
  const rows = new Table("Rows");

  /** @param {string} table */
  async function show(table) {
    const { items = 0, filled = {} } = run.tables[table] ?? {};
    const tabs = names.map((name) => {
      const onclick = () => show(name).catch(showError);
      return h("button", { "data-key": name, "aria-current": name === table && "true", onclick }, name);
    });
    fill(
      bar,
      tabs.length > 1 && h("nav", { class: "segments" }, ...tabs),
      h("h2", {}, counted(items, "row")),
      downloadButton("Download CSV", { file, table, extension: "csv" }),
      downloadButton("Download Excel", { file, table, extension: "xlsx" }),
    );
    /** @type {(start: number) => Promise<string[][]>} */
    const from = (start) => call("rows", { file, table, start });
    const [columns = [], ...first] = await from(0);
    const headings = columns.map((name) => {
      const count = filled[name] ?? 0;
      return h("th", { scope: "col" }, name, h("small", { class: count < items && "partial" }, `${count} of ${items}`));
    });
    rows.show(headings, first, async (start) => (await from(start)).slice(1));
  }

  if (!names[0]) return null;
  show(names[0]).catch(showError);
  return h("section", { class: "card rows" }, bar, rows.element);
}

/**
 * @param {string} label
 * @param {{file: string, table: string, extension: string}} wanted
 */
function downloadButton(label, wanted) {
  const element = button(
    label,
    () =>
      download()
        .catch(showError)
        .finally(() => element.classList.remove("working")),
    {
      icon: "download",
    },
  );

  async function download() {
    element.classList.add("working");
    const href = URL.createObjectURL(await call("download", wanted));
    h("a", { href, download: `${wanted.table}.${wanted.extension}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  return element;
}
