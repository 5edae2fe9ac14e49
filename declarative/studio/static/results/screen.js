// The results screen: starts and stops runs, and shows the one that is chosen.

import { call } from "../shared/api.js";
import { ask, showError } from "../shared/dialogs.js";
import { button, fill, h, notice } from "../shared/dom.js";
import { header, link } from "../shared/header.js";
import { counted, sentence } from "../shared/words.js";
import { kindOf } from "./reasons.js";
import { changesCard, rowsCard } from "./rows.js";
import { askForSchedule } from "./schedule.js";
import { Progress, verdict } from "./verdict.js";

const POLL = 400;
const IDLE_POLL = 3000;
const NONE = { isGoing: false, runs: [], good: null, mistake: null, site: "" };

/**
 * @param {import("../shared/draft.js").Draft} draft
 * @param {AbortSignal} signal
 */
export async function resultsScreen(draft, signal) {
  const { file } = draft;
  const [top, chooser, shown] = [h("div"), h("nav", { class: "runs", "aria-label": "Runs" }), h("div")];
  const changes = h("div");
  const main = h("main", { class: "page results" }, top, chooser, shown, changes);
  const sample = button("Try a sample", () => start("sample"), { title: "Stop at 20 rows, and write no output" });
  const full = button("Run in full", () => start("full"), { icon: "play", look: "primary" });
  const schedule = button("Schedule", () => askForSchedule(draft).catch(showError), {
    title: "Run it regularly, and be told of changes",
  });
  /** @type {Progress | null} */
  let progress = null;
  let chosen = 0;
  let timer = 0;

  /** @type {Start} */
  function start(mode, number) {
    const started = mode === "accept" ? call("accept_run", { file, number }) : draft.run(mode, number);
    started.then(
      () => follow(number),
      (error) => {
        showError(error);
        draft.refresh();
      },
    );
  }

  /** @param {number} [number] the run to show in the end, if not the newest */
  async function follow(number) {
    clearTimeout(timer);
    try {
      /** @type {Status} */
      const status = draft.isOnDisk ? await call("status", { file }) : NONE;
      const running = status.runs.find((run) => run.state === "running");
      const isGoing = status.isGoing || Boolean(running);
      sample.disabled = isGoing;
      full.disabled = isGoing;
      if (!isGoing) {
        progress = null;
        fill(top, ...warnings(file, status, start));
        fill(changes, draft.isOnDisk && changesCard(file));
        awaitNext(status);
        return await choose(status, number ?? status.runs[0]?.number ?? 0);
      }
      if (!progress) {
        progress = new Progress(() => call("stop", { file }));
        fill(top, progress.element);
        const good = status.runs.filter((run) => run.number === status.good && run.number !== number);
        await choose({ ...status, runs: good }, good[0]?.number ?? 0);
      }
      if (running) progress.update(await call("report", { file, number: running.number }).catch(() => null));
      timer = setTimeout(() => signal.aborted || follow(running?.number ?? number), POLL);
    } catch (error) {
      progress = null;
      fill(top, notice("bad", "The results cannot be shown", /** @type {Error} */ (error).message));
    }
  }

  /**
   * A schedule or a command may begin a run. Someone who reads an older one stays there.
   * @param {Status} known
   */
  function awaitNext(known) {
    clearTimeout(timer);
    const own = setTimeout(async () => {
      if (signal.aborted) return;
      /** @type {Status} */
      const status = draft.isOnDisk ? await call("status", { file }).catch(() => known) : known;
      if (timer !== own) return;
      const newest = known.runs[0]?.number ?? 0;
      if (status.isGoing || (status.runs[0]?.number ?? 0) !== newest) follow(chosen === newest ? undefined : chosen);
      else awaitNext(known);
    }, IDLE_POLL);
    timer = own;
  }

  /**
   * @param {Status} status
   * @param {number} number
   */
  async function choose(status, number) {
    chosen = number;
    fill(chooser, ...runButtons(status, number, (other) => choose(status, other)));
    fill(shown);
    const listed = status.runs.find((run) => run.number === number);
    if (!listed) return;
    try {
      if (listed.reason) throw new Error(sentence(listed.reason));
      /** @type {Run} */
      const run = await call("report", { file, number, measures: true });
      if (chosen !== number) return;
      fill(shown, !progress && verdict(file, status, listed, run, start), rowsCard(file, run, kindOf(listed)));
    } catch (error) {
      if (chosen === number)
        fill(shown, notice("bad", `Run ${number} cannot be read`, /** @type {Error} */ (error).message));
    }
  }

  addEventListener("focus", () => draft.refresh(), { signal });
  await follow();
  return [header(file, "results", schedule, sample, full), main];
}

/**
 * The last healthy full run comes first, and then the others from the newest.
 * @param {Status} status
 * @param {number} chosen
 * @param {(number: number) => void} choose
 */
function runButtons({ runs, good }, chosen, choose) {
  if (runs.length < 2) return [];
  const ordered = [...runs.filter((run) => run.number === good), ...runs.filter((run) => run.number !== good)];
  return ordered.map((run) => {
    const role = run.number === good ? " · last good" : run === runs[0] ? " · newest" : "";
    const rows = typeof run.items === "number" ? `, ${counted(run.items, "row")}` : "";
    const tone = { healthy: "good", unfinished: "unsure", running: "busy", unhealthy: "bad", unreadable: "bad" }[
      run.state
    ];
    const state = { "aria-current": run.number === chosen && "true", "data-key": run.number, class: tone };
    const facts = h("small", {}, kindOf(run) + rows);
    return h("button", { ...state, onclick: () => choose(run.number) }, h("b", {}, `Run ${run.number}`), role, facts);
  });
}

/**
 * @param {string} file
 * @param {Status} status
 * @param {Start} start
 */
function warnings(file, { error, mistake, runs }, start) {
  const mend = h("a", { class: "button", href: link("build", file) }, "Mend it");
  const first = "A sample stops at 20 rows, and is a quick way to see that all is well. A full run reads every page.";
  return [
    mistake &&
      notice("unsure", "The definition has a mistake", `${sentence(mistake)} Its earlier runs are safe.`, mend),
    error && failure(file, error, start),
    !(error || mistake || runs.length) && notice("plain", "This definition has not run yet", first),
  ];
}

/**
 * @param {string} file
 * @param {Fault} fault
 * @param {Start} start
 */
function failure(file, { id, message, output, owner }, start) {
  if (id !== "output-taken") return notice("bad", "The run could not do its work", sentence(message));
  async function replace() {
    const question = `If the run is healthy, its rows replace those that ${owner} wrote to ${output}.`;
    if (await ask("Replace the other's rows?", question, "Run and replace")) start("take_over");
  }
  const change = h("a", { class: "button primary", href: link("build", file) }, "Change the output");
  const buttons = h("div", { class: "buttons" }, change, button("Replace it…", replace));
  const text = `Nothing was run, as ${owner} was the last to write ${output}. To keep both, change “output” in the definition.`;
  return notice("unsure", "Another definition has this output", text, buttons);
}
