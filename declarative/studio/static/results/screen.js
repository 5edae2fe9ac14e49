// The results screen: starts and stops runs, and follows the last one.

import { call } from "../shared/api.js";
import { showError } from "../shared/dialogs.js";
import { button, fill, h, notice } from "../shared/dom.js";
import { header } from "../shared/header.js";
import { ago } from "../shared/words.js";
import { rowsCard } from "./rows.js";
import { Progress, verdict } from "./verdict.js";

const POLL = 400;

/**
 * @param {import("../shared/draft.js").Draft} draft
 * @param {AbortSignal} signal
 */
export async function resultsScreen(draft, signal) {
  const { file } = draft;
  const main = h("main", { class: "page results" });
  const sample = button("Try a sample", () => run("sample"), { title: "Stop at 20 rows" });
  const full = button("Run in full", () => run("full"), { icon: "play", look: "primary" });
  /** @type {Progress | null} */
  let progress = null;

  /** @param {"sample" | "full" | "retry" | "accept"} mode */
  function run(mode) {
    draft.run(mode).then(follow, showError);
  }

  async function follow() {
    try {
      const none = { isGoing: false, last: null, changes: [], wrote: [], site: "" };
      draw(draft.isOnDisk ? await call("status", { file }) : none);
    } catch (error) {
      fill(main, notice("bad", "The results cannot be shown", /** @type {Error} */ (error).message));
    }
  }

  /** @param {Status} status */
  function draw(status) {
    const { last, changes } = status;
    const isGoing = status.isGoing || last?.state === "running";
    sample.disabled = isGoing;
    full.disabled = isGoing;
    if (isGoing) {
      progress ??= new Progress(() => call("stop", { file }));
      progress.update(last);
      if (!main.contains(progress.element)) fill(main, progress.element);
      setTimeout(() => signal.aborted || follow(), POLL);
      return;
    }
    progress = null;
    fill(main, ...verdict(file, status, run), changes.length > 0 && changesCard(changes), last && rowsCard(file, last));
  }

  await follow();
  return [header(file, "results", sample, full), main];
}

/** @param {Status["changes"]} changes */
function changesCard(changes) {
  const lines = changes.map(({ at, text }) => h("li", {}, h("span", {}, text), h("time", { class: "muted" }, ago(at))));
  const title = h("header", { class: "bar" }, h("h2", {}, "Latest changes"));
  return h("section", { class: "card changes" }, title, h("ul", { tabindex: 0 }, ...lines));
}
