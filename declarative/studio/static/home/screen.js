// The first screen: what the studio is for, where to begin, and the definitions that the folder has.

import { call } from "../shared/api.js";
import { fill, h } from "../shared/dom.js";
import { header } from "../shared/header.js";
import { icon } from "../shared/icons.js";
import { siteRow } from "./site.js";
import { startForm } from "./start.js";

const RUN_HERE = "The studio runs these schedules while it is open. To run them without it, use rubberneck-yaml serve.";
const RUN_ELSEWHERE =
  "These schedules are run by rubberneck-yaml serve or another studio, also when this one is closed.";
const LONGEST_WAIT = 60_000;
const STEPS = [
  ["globe", "Open a page", "A list of products, jobs or articles works best. Its rows and columns are found for you."],
  ["pointer", "Click what you want", "Each value that you click becomes a column, and the table fills as you go."],
  ["table", "Run and download", "Rubberneck goes through every page, checks the result, and gives you CSV or Excel."],
];

/**
 * @param {AbortSignal} signal
 * @param {string} file the name that a new definition is to have
 * @param {string} address one to begin with at once
 */
export async function homeScreen(signal, file = "", address = "") {
  const below = h("section");
  const lead = file
    ? `Enter the address of a page, to begin ${file}.`
    : "Enter the address of a page that has your data.";
  const hero = h("section", { class: "hero" }, h("h1", {}, "Turn a website into a table"), h("p", {}, lead));
  hero.append(startForm(file, address, signal));

  async function list() {
    /** @type {{folder: string, sites: Site[], unsaved: string[]}} */
    const { folder, sites, unsaved } = await call("sites");
    const onlyHere = unsaved
      .filter((name) => !sites.some((site) => site.file === name))
      .map((name) => ({ file: name }));
    const rows = [...onlyHere, ...sites].map((site) => siteRow(site, unsaved.includes(site.file)));
    if (!rows.length) return;
    const title = h("header", {}, h("h2", {}, "Your definitions"), h("span", { class: "muted" }, folder));
    const schedules = sites.flatMap((site) => site.schedule ?? []);
    const who = schedules.some((schedule) => schedule.isElsewhere) ? RUN_ELSEWHERE : RUN_HERE;
    const remark = schedules.length > 0 && h("p", { class: "muted schedules" }, who);
    fill(below, title, h("ul", { class: "sites card" }, ...rows), remark);
    const waits = schedules.map(({ next, obstacle }) => (obstacle ? LONGEST_WAIT : next * 1000 - Date.now()));
    if (sites.some((site) => site.isGoing || site.last?.state === "running")) waits.push(0);
    if (waits.length) setTimeout(() => signal.aborted || list(), Math.max(2000, Math.min(...waits, LONGEST_WAIT)));
  }

  below.append(h("ol", { class: "steps" }, ...STEPS.map(step)));
  if (!file) await list();
  return [header(), h("main", { class: "page home" }, hero, below)];
}

/** @param {string[]} words */
function step([drawing = "", title, text]) {
  return h("li", { class: "card" }, icon(drawing), h("h2", {}, title), h("p", {}, text));
}
