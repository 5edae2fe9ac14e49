// A small chart of a site's rows over its last runs.

import { h } from "../shared/dom.js";

const MOST_RUNS = 12;

/**
 * Samples and runs with other vars are left out, since they would look like a fall.
 * @param {ListedRun[]} runs the newest first
 */
export function rowsChart(runs) {
  const full = runs.filter((run) => typeof run.items === "number" && !run.isSample && !run.hasOtherVars);
  const shown = full.slice(0, MOST_RUNS).reverse();
  if (shown.length < 2) return h("div");
  const counts = shown.map((run) => run.items ?? 0);
  const most = Math.max(...counts, 1);
  const bars = shown.map((run) => {
    const bar = h("span", { class: run.state });
    bar.style.height = `${(100 * (run.items ?? 0)) / most}%`;
    return bar;
  });
  const label = `Rows of the last ${shown.length} runs: ${counts.join(", ")}`;
  return h("div", { class: "chart", role: "img", "aria-label": label, title: label }, ...bars);
}
