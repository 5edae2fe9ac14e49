// How a run is going, and how it went, in plain words.

import { showError } from "../shared/dialogs.js";
import { button, h, notice } from "../shared/dom.js";
import { link } from "../shared/header.js";
import { ago, counted, sentence } from "../shared/words.js";
import { mayBeRepaired, reasonsOf, unread } from "./reasons.js";

export class Progress {
  #text = h("p", {}, "Starting…");

  /** @param {() => Promise<void>} stop */
  constructor(stop) {
    const onclick = () => {
      this.element.querySelector("h2")?.replaceChildren("Stopping…");
      stop().catch(showError);
    };
    const buttons = h("div", { class: "buttons" }, button("Stop", onclick, { icon: "stop" }));
    this.element = notice("busy", "Running", "", this.#text, buttons);
  }

  /** @param {Run | null} run */
  update(run) {
    if (run?.state !== "running") return;
    const failed = run.failed ? `, ${run.failed} failed` : "";
    this.#text.textContent = `${found(run)} so far${failed}. At least ${counted(Math.max(run.pending, 1), "more page")} to go.`;
  }
}

/**
 * @param {string} file
 * @param {Status} status
 * @param {ListedRun} listed
 * @param {Run} run
 * @param {Start} start
 */
export function verdict(file, status, listed, run, start) {
  // What became of the outputs is known only to whoever started the run.
  const { outputs, remarks } = status.ended?.run === run.run ? status.ended : run;
  const [tone, title, meaning] = judged(listed, run);
  const wrote = run.state === "healthy" && outputs.length ? `Wrote ${outputs.join(", ")}.` : "";
  const vars = listed.hasOtherVars ? "It had other vars than the definition has." : "";
  const text = [`${found(run)}, ${ago(run.started_at)}.`, meaning, wrote, vars].join(" ");
  const reasons = h("ul", {}, ...reasonsOf(run, remarks).map((reason) => h("li", {}, sentence(reason))));
  const buttons = h("div", { class: "buttons" }, ...waysOn(file, status, listed, run, start));
  const details = h("details", {}, h("summary", {}, "Full report"), h("pre", {}, run.details.join("\n")));
  return notice(tone, title, text, reasons, buttons, details);
}

/**
 * A run can go on until a later one of its kind has been made.
 * @param {string} file
 * @param {Status} status
 * @param {ListedRun} listed
 * @param {Run} run
 * @param {Start} start
 */
function waysOn(file, { runs, mistake }, listed, run, start) {
  const { number, state, isSample, hasOtherVars, hasOtherRules } = listed;
  const latest = runs.find((other) => other.isSample === isSample && other.hasOtherVars === hasOtherVars);
  if (mistake || hasOtherVars || latest !== listed) return [];
  const isStopped = state === "unfinished";
  const canRetry = !isStopped && !run.ending && (run.failed > 0 || run.gap_pages.length > 0);
  const canAccept = state === "unhealthy" && !isSample && run.items > 0;
  return [
    mayBeRepaired(run) && h("a", { class: "button primary", href: link("repair", file) }, "Look for a repair"),
    isStopped && !hasOtherRules && button("Go on", () => start("resume", number), { look: "primary" }),
    canRetry && button("Retry what failed", () => start("retry_failed", number)),
    (isStopped || canRetry) && button("Start over", () => start(isSample ? "sample" : "fresh")),
    canAccept && button(`Accept run ${number}…`, () => start("accept", number)),
  ];
}

/** @param {Run} run */
function found(run) {
  return `Run ${run.run}: ${counted(run.items, "row")} from ${counted(run.pages, "page")}`;
}

/**
 * @param {ListedRun} listed
 * @param {Run} run
 * @returns {["good" | "bad" | "unsure", string, string]}
 */
function judged({ isSample, hasOtherRules }, run) {
  const name = isSample ? "sample" : "run";
  const isWhole = !(run.failed || run.gap_pages.length || unread(run).length) && (run.complete || Boolean(run.ending));
  if (run.state === "unfinished") {
    const way = hasOtherRules ? ", but the rules have changed since, so it cannot go on." : ", so it can go on.";
    return ["unsure", `The ${name} stopped before the end`, `What it found is kept${way}`];
  }
  if (run.state === "unhealthy")
    return ["bad", `Something is wrong with this ${name}`, "It has not replaced your earlier data."];
  if (run.findings.length) return ["unsure", "The run was accepted", "It counts as healthy, in spite of this:"];
  if (run.undelivered?.length) return ["unsure", "The run is healthy, but an alert was not delivered", ""];
  if (!isWhole) return ["unsure", `The ${name} is healthy, but some pages were not read`, ""];
  if (isSample) return ["good", "The sample looks healthy", "Run in full to get every row, and to write the output."];
  return ["good", "The run is healthy", run.ending ? "It stopped at the definition's limit." : howMuchWasRead(run)];
}

/** @param {Run} run */
function howMuchWasRead({ incremental: counts }) {
  if (!counts) return "Every page was read.";
  return `${counts.new} new and ${counts.changed} changed, among ${counted(counts.known, "known row")}.`;
}
