// The build screen: puts its parts together, and passes clicks and keys to the workbench.

import { ask, showError, toast } from "../shared/dialogs.js";
import { button, fill, h } from "../shared/dom.js";
import { header, link } from "../shared/header.js";
import { openMenu } from "../shared/menu.js";
import { hueOf } from "./columns.js";
import { Editor } from "./editor.js";
import { Frame } from "./frame.js";
import { hint, obstacle } from "./hints.js";
import { Preview } from "./preview.js";
import { splitter } from "./splitter.js";
import { Toolbar } from "./toolbar.js";
import { Workbench } from "./workbench.js";

const NEXT_HUE = 180;

/**
 * @param {import("../shared/draft.js").Draft} draft
 * @param {AbortSignal} signal
 */
export function buildScreen(draft, signal) {
  const bench = new Workbench(draft, draw);
  const frame = new Frame(onPicker, signal);
  const editor = new Editor((text) => bench.type(text));
  const toolbar = new Toolbar(bench, frame);
  const preview = new Preview(bench);
  const main = h("main", { class: "build" });
  const line = h("div", { class: "hint", "aria-live": "polite" });
  const veil = h("div", { class: "veil" });
  const state = h("span", { class: "muted" });
  const undo = button("Undo", () => bench.step(-1), { icon: "undo", look: "icon", title: "Undo (Ctrl+Z)" });
  const redo = button("Redo", () => bench.step(1), { icon: "redo", look: "icon", title: "Redo (Ctrl+Shift+Z)" });
  const revert = button("Discard", discard, { look: "quiet", title: "Throw away what is not saved" });

  function draw() {
    const { page, mode, column } = bench;
    main.setAttribute("aria-busy", String(bench.waiting > 0));
    editor.setText(draft.text);
    editor.setProblems(bench.problems);
    editor.lock(bench.isActing);
    toolbar.draw();
    preview.draw();
    fill(line, ...hint(bench));
    fill(veil, obstacle(bench));
    line.classList.toggle("asking", mode !== "click");
    state.textContent = draft.isSaved ? "Saved" : "Not saved";
    revert.hidden = draft.isSaved;
    undo.disabled = !draft.canStep(-1);
    redo.disabled = !draft.canStep(1);
    if (!page) return;
    const highlights = page.columns.map((one, place) => ({
      hue: hueOf(place),
      nodes: one.nodes,
      isSelected: one.name === column,
    }));
    frame.open(page.id);
    frame.set({
      highlights: [...highlights, { hue: NEXT_HUE, nodes: page.next ?? [], isSelected: false }],
      isHiding: mode === "hide",
    });
  }

  /** @param {FromPicker} message */
  function onPicker({ pick, key, didHide }) {
    if (key) onKey(key);
    if (didHide) bench.set({ mode: "click" });
    if (pick && !bench.isStale) actAt(pick, { name: bench.mode });
  }

  /**
   * Where the server is not sure what is meant, its choices are shown at the click.
   * @param {Point & {node: number}} pick
   * @param {Action} action
   */
  async function actAt(pick, action) {
    const { choices = [] } = (await bench.act({ ...action, node: pick.node })) ?? {};
    const entries = choices.map((choice) => ({ label: choice.label, run: () => actAt(pick, choice.action) }));
    if (entries.length) openMenu(pick, entries);
  }

  /**
   * Whether it is one of the studio's keys.
   * @param {Key} pressed
   */
  function onKey({ key, ctrlKey, metaKey, shiftKey }) {
    const letter = ctrlKey || metaKey ? key.toLowerCase() : "";
    if (key === "Escape") bench.set(bench.mode === "click" ? { column: "" } : { mode: "click" });
    else if (letter === "s") save();
    else if (letter === "z" || letter === "y") bench.step(letter === "y" || shiftKey ? 1 : -1);
    else return false;
    return true;
  }

  async function save() {
    await bench.settled();
    await draft.save().then(() => toast(`Saved ${draft.file}`), showError);
    draw();
  }

  async function discard() {
    const text = draft.isOnDisk ? `${draft.file} is opened again as it is on disk.` : `${draft.file} was never saved.`;
    if (!(await ask("Discard your changes?", text, "Discard"))) return;
    await bench.settled();
    await draft.discard();
    history.replaceState(null, "", draft.isOnDisk ? location.hash : "#");
    dispatchEvent(new HashChangeEvent("hashchange"));
  }

  /** @param {"sample" | "full"} mode */
  async function run(mode) {
    await bench.settled();
    await draft.run(mode).then(() => location.assign(link("results", draft.file)), showError);
    await draft.refresh();
    draw();
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const isInDialog = document.querySelector("dialog[open]");
    const isFieldsOwn = event.target instanceof HTMLInputElement && event.target.type === "text" && event.key !== "s";
    if (!isInDialog && !isFieldsOwn && onKey(event)) event.preventDefault();
  }

  addEventListener("keydown", onkeydown, { signal });
  addEventListener("focus", () => draft.refresh(), { signal });
  // The site may have changed since the page was last shown, as a run or a repair would have found.
  bench.go({ reload: true });

  const runs = [
    { label: "Try a sample of 20 rows", run: () => run("sample") },
    { label: "Run in full", run: () => run("full") },
  ];
  const saveButton = button("Save", save, { title: "Save (Ctrl+S)" });
  const runButton = button("Run", (event) => openMenu(event.currentTarget, runs), { icon: "play", look: "primary" });
  const stage = h("div", { class: "stage" }, frame.element, veil);
  const left = h("div", {}, toolbar.element, line, stage, splitter("height", "Height of the table"), preview.element);
  main.append(left, splitter("width", "Width of the definition"), editor.element);
  return [header(draft.file, "build", state, revert, undo, redo, saveButton, runButton), main];
}
