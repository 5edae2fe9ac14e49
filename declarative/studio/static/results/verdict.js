// How a run is going, and how it went, in plain words.

import { showError } from "../shared/dialogs.js";
import { button, h, notice } from "../shared/dom.js";
import { link } from "../shared/header.js";
import { ago, counted, percent, sentence } from "../shared/words.js";

/** @typedef {(mode: "sample" | "full" | "retry" | "accept") => void} Start */

export class Progress {
  #text = h("p", {}, "Starting…");

  /** @param {() => Promise<void>} stop */
  constructor(stop) {
    const onclick = () => stop().then(() => this.element.querySelector("h2")?.replaceChildren("Stopping…"), showError);
    const buttons = h("div", { class: "buttons" }, button("Stop", onclick, { icon: "stop" }));
    this.element = notice("busy", "Running", "", this.#text, buttons);
  }

  /** @param {Run | null} run the last, which is an earlier one until the new one has begun */
  update(run) {
    if (run?.state !== "running") return;
    const failed = run.failed ? `, ${run.failed} failed` : "";
    this.#text.textContent = `${found(run)} so far${failed}. At least ${counted(Math.max(run.pending, 1), "more page")} to go.`;
  }
}

/**
 * @param {string} file
 * @param {Status} status
 * @param {Start} start
 */
export function verdict(file, { last, error, wrote }, start) {
  const failure = error && notice("bad", "The run could not do its work", sentence(error));
  if (!last) {
    const text = "A sample stops at 20 rows, and is a quick way to see that all is well. A full run reads every page.";
    return [failure || notice("plain", "This definition has not run yet", text)];
  }
  const [tone, title, meaning] = judged(last);
  const text = [`${found(last)}, ${ago(last.started_at)}.`, meaning, ...(last.state === "healthy" ? wrote : [])].join(
    " ",
  );
  const reasons = h("ul", {}, ...reasonsOf(last).map((reason) => h("li", {}, sentence(reason))));
  const isUnhealthy = last.state === "unhealthy";
  const buttons = h(
    "div",
    { class: "buttons" },
    isUnhealthy &&
      last.pages > 0 &&
      h("a", { class: "button primary", href: link("repair", file) }, "Look for a repair"),
    last.state === "unfinished" && button("Go on", () => start("full"), { look: "primary" }),
    last.state !== "unfinished" && last.failed > 0 && !last.ending && button("Retry what failed", () => start("retry")),
    isUnhealthy && last.items > 0 && button("Run again, and accept the result", () => start("accept")),
  );
  const details = h("details", {}, h("summary", {}, "Full report"), h("pre", {}, last.details.join("\n")));
  return [failure, notice(tone, title, text, reasons, buttons, details)];
}

/** @param {Run} run */
function found(run) {
  return `${counted(run.items, "row")} from ${counted(run.pages, "page")}`;
}

/**
 * @param {Run} run
 * @returns {["good" | "bad" | "unsure", string, string]}
 */
function judged({ state, ending, complete }) {
  if (state === "unfinished")
    return ["unsure", "The run stopped before the end", "What it found is kept, so it can go on."];
  if (state === "unhealthy")
    return ["bad", "Something is wrong with this run", "It has not replaced your earlier data."];
  if (ending) return ["good", "The sample looks healthy", "It stopped at its limit, so the site may have more."];
  if (!complete) return ["unsure", "The run is healthy, but missed a little", ""];
  return ["good", "The run is healthy", "Every page was read."];
}

/** @param {Run} run */
function reasonsOf({ state, ending, ending_id, findings, gap_pages, failures, tables }) {
  const reasons = [];
  if (state === "unfinished" && ending && ending_id !== "interrupted") reasons.push(ending);
  const ids = new Set(findings.map(({ id }) => id));
  // The lost pages and the failures of a site that is down all say the same.
  if (ids.has("unreachable")) return [...reasons, ...findings.map(inOurWords)];
  for (const { url, reason } of gap_pages.slice(0, 3)) reasons.push(`a page of the list was lost (${url}): ${reason}`);
  for (const finding of findings) {
    const isSaid = finding.id === "gaps" || (finding.id === "too-few-items" && ids.has("items-dropped"));
    if (!isSaid) reasons.push(inOurWords(finding));
  }
  for (const { count, reason } of failures) reasons.push(`${counted(count, "page")} could not be read: ${reason}`);
  if (state !== "healthy") return reasons;
  for (const table of Object.values(tables)) {
    for (const [name, count] of Object.entries(table.filled)) {
      if (table.items && !count) reasons.push(`no row has a value for '${name}'`);
    }
  }
  return reasons;
}

/**
 * The studio speaks of rows, and leaves the names of the limits that were passed to the full report.
 * @param {Finding} finding
 */
function inOurWords(finding) {
  const { items = 0, before = 0, least = 0, share = 0, failed = 0, requests = 0 } = finding;
  const column = finding.item_type ? `${finding.item_type}.${finding.field}` : finding.field;
  switch (finding.id) {
    case "too-many-failed": {
      const how = finding.blank ? "failed or gave a blank page" : "failed";
      return `${failed.toLocaleString("en")} of ${counted(requests, "request")} ${how} (${percent(failed / requests)})`;
    }
    case "too-few-items":
      return `found ${counted(items, "row")}`;
    case "items-dropped": {
      const earlier = `${finding.is_last ? "the last" : "a recent"} healthy run's ${before.toLocaleString("en")}`;
      return `found ${counted(items, "row")}, ${percent(1 - items / before)} fewer than ${earlier}`;
    }
    case "type-missing":
      return `found no rows of the type '${finding.item_type}'; the last healthy run had ${before.toLocaleString("en")}`;
    case "field-unfilled":
      return `'${column}' has a value in ${percent(share)} of rows, and expect.fields asks for ${percent(least)}`;
    case "field-emptied":
      return `'${column}' has a value in ${percent(share)} of rows; in the last healthy run, in ${percent(before)}`;
    default:
      return finding.message;
  }
}
