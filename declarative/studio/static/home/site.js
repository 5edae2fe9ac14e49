// One definition in the list, with the health of its last run.

import { kindOf, mayBeRepaired } from "../results/reasons.js";
import { h } from "../shared/dom.js";
import { link } from "../shared/header.js";
import { ago, counted, sentence } from "../shared/words.js";
import { rowsChart } from "./chart.js";

const STATES = {
  healthy: ["good", "Healthy"],
  unhealthy: ["bad", "Needs a look"],
  unfinished: ["unsure", "Unfinished"],
  running: ["busy", "Running"],
};

/**
 * @param {Site} site
 * @param {boolean} isUnsaved
 */
export function siteRow({ file, site, last, mistake, isGoing, schedule, runs = [] }, isUnsaved) {
  const state = isGoing ? "running" : schedule?.misfire ? "unhealthy" : last?.state;
  const [tone, word] = mistake ? ["bad", "Has a mistake"] : state ? STATES[state] : ["plain", "Not run yet"];
  const misfire = schedule?.misfire && h("small", { class: "obstacle" }, sentence(schedule.misfire));
  const listed = runs.find((run) => run.number === last?.run);
  const kind = listed && (listed.isSample || listed.hasOtherVars) ? ` (${kindOf(listed)})` : "";
  const facts = last ? `Run ${last.run}${kind}: ${counted(last.items, "row")}, ${ago(last.started_at)}` : "";
  const changes = last?.changed && h("small", {}, `Changes: ${last.changed}`);
  const name = h("a", { href: link("build", file) }, file);
  const draft = isUnsaved && h("span", { class: "badge unsure" }, "Unsaved");
  /** @type {(screen: "build" | "results" | "repair", label: string) => Node} */
  const way = (screen, label) =>
    h("a", { class: "button", href: link(screen, file), "aria-label": `${label}: ${file}` }, label);
  return h(
    "li",
    {},
    h("div", {}, name, draft, h("small", { title: mistake ?? false }, mistake ?? site)),
    h("span", { class: `badge ${tone}` }, word),
    h("div", {}, facts, changes, misfire, schedule && nextRun(schedule)),
    rowsChart(runs),
    h(
      "nav",
      {},
      last && !mistake && !isGoing && mayBeRepaired(last) && way("repair", "Repair"),
      state || runs.length ? way("results", "Results") : way("build", "Open"),
    ),
  );
}

/** @param {Schedule} schedule */
function nextRun({ next, obstacle }) {
  if (obstacle) return h("small", { class: "obstacle" }, `Its schedule waits. ${sentence(obstacle)}`);
  const time = new Date(next * 1000).toLocaleString("en-GB", {
    weekday: "short",
    day: "numeric",
    month: "short",
    hour: "2-digit",
    minute: "2-digit",
  });
  return h("small", {}, next * 1000 > Date.now() ? `Next run: ${time}` : "Next run: now");
}
