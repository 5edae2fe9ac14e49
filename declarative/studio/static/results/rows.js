// One run's rows, and the changes between runs, to browse and to download.

import { call } from "../shared/api.js";
import { fill, h, notice } from "../shared/dom.js";
import { counted } from "../shared/words.js";
import { downloadButtons, Pager } from "./pager.js";

/**
 * @param {string} file
 * @param {Run} run
 * @param {string} kind what sets the run apart, such as "sample"
 */
export function rowsCard(file, run, kind) {
  const names = Object.keys(run.tables).filter((name) => run.tables[name]?.items);
  const card = h("section", { class: "card rows" });

  /** @param {string} table */
  function show(table) {
    const { items = 0, filled = {} } = run.tables[table] ?? {};
    const wanted = { file, number: run.run, table };
    const tabs = names.map((name) =>
      h("button", { "data-key": name, "aria-current": name === table && "true", onclick: () => show(name) }, name),
    );
    /** @param {string} name */
    const share = (name) =>
      h("small", { class: (filled[name] ?? 0) < items && "partial" }, `${filled[name] ?? 0} of ${items}`);
    const pager = new Pager("Rows", (view) => call("rows", { ...wanted, view }), share);
    const bar = h(
      "header",
      { class: "bar" },
      tabs.length > 1 && h("nav", { class: "segments" }, ...tabs),
      h("h2", {}, `${counted(items, "row")} of run ${run.run}`, h("span", { class: "muted" }, ` · ${kind}`)),
      pager.search,
      ...downloadButtons("download", wanted, `${table}-run-${run.run}`),
    );
    fill(card, bar, pager.element);
    pager
      .load()
      .catch((error) => fill(card, notice("bad", `The rows of run ${run.run} cannot be read`, error.message)));
  }

  if (!names[0]) return null;
  show(names[0]);
  return card;
}

/**
 * It is hidden unless `watch` has found some.
 * @param {string} file
 */
export function changesCard(file) {
  const card = h("section", { class: "card changes", hidden: true });
  const pager = new Pager("Changes", (view) => call("changes", { file, view }));
  pager.load().then(
    ({ total }) => {
      const buttons = downloadButtons("download_changes", { file }, "changes");
      const bar = h("header", { class: "bar" }, h("h2", {}, counted(total, "change")), pager.search, ...buttons);
      fill(card, bar, pager.element);
      card.hidden = !total;
    },
    (error) => card.replaceWith(notice("bad", "The changes cannot be read", error.message)),
  );
  return card;
}
