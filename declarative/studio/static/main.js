// Shows the screen that the address names, such as #build/shop.yaml.

import { buildScreen } from "./build/screen.js";
import { homeScreen } from "./home/screen.js";
import { repairScreen } from "./results/repair.js";
import { resultsScreen } from "./results/screen.js";
import { call } from "./shared/api.js";
import { button, h, notice } from "./shared/dom.js";
import { Draft } from "./shared/draft.js";
import { header, link } from "./shared/header.js";

const PRACTICE_FILE = "practice.yaml";
let leaving = new AbortController();
/** @type {Draft | null} */
let open = null;

/**
 * @param {string} name
 * @param {string} file
 * @param {AbortSignal} signal says when the screen is left
 */
async function screenFor(name, file, signal) {
  await open?.settled();
  if (!file) return homeScreen(signal);
  const draft = await Draft.open(file);
  open = draft;
  const shop = file === PRACTICE_FILE ? await call("practice", { text: draft.text }) : null;
  if (draft.isNew) return homeScreen(signal, file, shop?.url);
  // The shop is on another port, if the one that the definition names has been taken since.
  if (name === "practice") draft.change(shop.text);
  if (name === "results") return resultsScreen(draft, signal);
  if (name === "repair") return repairScreen(draft);
  return buildScreen(draft, signal);
}

async function show() {
  const isPractice = location.hash === "#practice";
  if (isPractice) history.replaceState(null, "", link("build", PRACTICE_FILE));
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const [name = "", ...path] = location.hash.slice(1).split("/");
  const file = decodeURIComponent(path.join("/"));
  const parts = await screenFor(isPractice ? "practice" : name, file, signal).catch((error) => {
    const again = button("Try again", show);
    return [header(), h("main", { class: "page" }, notice("bad", "This cannot be opened", error.message, again))];
  });
  if (signal.aborted) return;
  document.title = file ? `${file} · Rubberneck studio` : "Rubberneck studio";
  document.getElementById("screen")?.replaceChildren(...parts);
  /** @type {HTMLElement | null} */ (document.querySelector(".start input"))?.focus();
}

addEventListener("hashchange", show);
addEventListener("beforeunload", (event) => {
  if (open && !open.isKept) event.preventDefault();
});
show();
