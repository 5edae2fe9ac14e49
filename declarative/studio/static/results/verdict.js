// How a run is going, and how it went, in plain words.

import { showError } from "../shared/dialogs.js";
import { button, h, notice } from "../shared/dom.js";
import { link } from "../shared/header.js";
import { ago, counted, sentence } from "../shared/words.js";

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

/**
 * The names of the limits that were passed are left to the full report.
 * @param {Run} run
 */
function reasonsOf({ state, ending, problems, gap_pages, failures, tables }) {
  const filled = Object.values(tables).flatMap((table) => (table.items ? Object.entries(table.filled) : []));
  const hasDrop = problems.some((problem) => problem.includes("expect.max_drop"));
  return [
    ...(state === "unfinished" && ending && ending !== "interrupted" ? [ending] : []),
    ...gap_pages.slice(0, 3).map(({ url, reason }) => `a page of the list was lost (${url}): ${reason}`),
    ...problems
      .filter((problem) => !problem.includes("expect.max_gaps") && !(hasDrop && problem.includes("min_items")))
      .map((problem) => problem.replace(/, and expect\.(?!fields).*/, "").replaceAll(/\bitem(s?)\b/g, "row$1")),
    ...failures.map(({ count, reason }) => `${counted(count, "page")} could not be read: ${reason}`),
    ...(state === "healthy"
      ? filled.filter(([, count]) => !count).map(([name]) => `no row has a value for '${name}'`)
      : []),
  ];
}
