// The definition as text. A textarea does the editing, over a copy that has the colours and the line numbers.

import { fill, h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { sentence } from "../shared/words.js";

/** A line's indentation, key, value and comment. It is only for colour. */
const PARTS = /^([\s-]*)([^\s#'"{[][^:#]*:(?=\s|$))?(.*?)((?:^|(?<=\s))#.*)?$/s;

export class Editor {
  #lines = h("div", { class: "lines", "aria-hidden": "true" });
  #input = h("textarea", { "aria-label": "Definition", spellcheck: "false", autocapitalize: "off", wrap: "off" });
  #list = h("ul", { class: "problems", "aria-label": "Problems", "aria-live": "polite" });
  #verdict = h("span");
  /** @type {Problem[]} */
  #problems = [];

  /** @param {(text: string) => void} onType */
  constructor(onType) {
    const title = h("header", { class: "bar" }, h("h2", {}, "Definition"), this.#verdict);
    const code = h("div", { class: "code" }, h("div", {}, this.#lines, this.#input));
    this.element = h("aside", { class: "editor" }, title, code, this.#list);
    this.#input.oninput = () => {
      this.#draw();
      onType(this.#input.value);
    };
    this.#input.onkeydown = (event) => {
      if (event.key === "Enter") this.#breakLine(event);
    };
  }

  /**
   * The lines that are new flash, to show what a click has written.
   * @param {string} text
   */
  setText(text) {
    const before = this.#input.value;
    if (text === before) return;
    this.#input.value = text;
    const caret = text.split("").findIndex((letter, place) => letter !== before[place]);
    this.#input.setSelectionRange(caret < 0 ? text.length : caret, caret < 0 ? text.length : caret);
    this.#draw(before ? new Set(before.split("\n")) : undefined);
    this.#lines.querySelector(".new")?.scrollIntoView({ block: "nearest", inline: "start" });
  }

  /** @param {boolean} isLocked while a click is being turned into new text */
  lock(isLocked) {
    this.#input.readOnly = isLocked;
  }

  /** @param {Problem[]} problems */
  setProblems(problems) {
    this.#problems = problems;
    const hasErrors = problems.some((one) => one.severity === "error");
    this.#verdict.className = `badge ${hasErrors ? "bad" : "good"}`;
    this.#verdict.textContent = hasErrors ? "Has mistakes" : "Valid";
    fill(this.#list, ...problems.map((problem) => h("li", {}, this.#problemButton(problem))));
    this.#showProblems();
  }

  /** @param {Problem} problem */
  #problemButton({ severity, line, message, hint }) {
    const onclick = () => {
      const start = this.#input.value.split("\n", Math.max(line - 1, 0)).reduce((sum, one) => sum + one.length + 1, 0);
      this.#input.setSelectionRange(start, start);
      this.#input.focus();
      this.#lines.children[line - 1]?.scrollIntoView({ block: "center" });
    };
    const words = h(
      "span",
      {},
      line > 0 && h("b", {}, `Line ${line}: `),
      sentence(message),
      h("small", {}, sentence(hint)),
    );
    return h("button", { class: severity, onclick }, icon(severity === "error" ? "bad" : "unsure"), words);
  }

  /** @param {Set<string>} [known] */
  #draw(known) {
    const lines = this.#input.value.split("\n").map((line) => {
      const [, indent, key, value, comment] = PARTS.exec(line) ?? [];
      const parts = [indent, key && h("b", {}, key), value, comment && h("i", {}, comment)];
      return h("div", { class: known?.has(line) === false && "new" }, ...parts);
    });
    this.#lines.replaceChildren(...lines);
    this.#showProblems();
  }

  #showProblems() {
    [...this.#lines.children].forEach((line, place) => {
      const own = this.#problems.filter((problem) => problem.line === place + 1);
      for (const severity of ["error", "warning"]) {
        line.classList.toggle(severity, own[0]?.severity === severity);
      }
    });
  }

  /**
   * The new line keeps the indentation, and after a key goes in by as much as the file does.
   * @param {KeyboardEvent} event
   */
  #breakLine(event) {
    const { value, selectionStart, selectionEnd, readOnly } = this.#input;
    if (readOnly || event.isComposing) return;
    event.preventDefault();
    const line = value.slice(0, selectionStart).split("\n").at(-1) ?? "";
    const step = /^ +(?=[^\s#-])/m.exec(value)?.[0].length ?? 2;
    const indent = " ".repeat(line.search(/\S|$/) + (line.endsWith(":") ? step : 0));
    this.#input.setRangeText(`\n${indent}`, selectionStart, selectionEnd, "end");
    this.#input.dispatchEvent(new Event("input"));
    const added = this.#lines.children[value.slice(0, selectionStart).split("\n").length];
    added?.scrollIntoView({ block: "nearest", inline: "start" });
  }
}
