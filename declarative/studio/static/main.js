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

/**
 * @param {string} name
 * @param {string} file
 * @param {AbortSignal} signal says when the screen is left
 */
async function screenFor(name, file, signal) {
  const shop = file === PRACTICE_FILE ? await call("practice") : "";
  if (!file) return homeScreen(signal);
  const draft = await Draft.open(file);
  if (draft.isNew) return homeScreen(signal, file, shop);
  if (name === "results") return resultsScreen(draft, signal);
  if (name === "repair") return repairScreen(draft);
  return buildScreen(draft, signal);
}

async function show() {
  if (location.hash === "#practice") history.replaceState(null, "", link("build", PRACTICE_FILE));
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const [name = "", ...path] = location.hash.slice(1).split("/");
  const file = decodeURIComponent(path.join("/"));
  const parts = await screenFor(name, file, signal).catch((error) => {
    const again = button("Try again", show);
    return [header(), h("main", { class: "page" }, notice("bad", "This cannot be opened", error.message, again))];
  });
  if (signal.aborted) return;
  document.title = file ? `${file} · Rubberneck studio` : "Rubberneck studio";
  document.getElementById("screen")?.replaceChildren(...parts);
  /** @type {HTMLElement | null} */ (document.querySelector(".start input"))?.focus();
}

addEventListener("hashchange", show);
show();
