// A definition's text while it is being changed. The server keeps the text, and this window the steps to undo.

import { call } from "./api.js";
import { ask, showError } from "./dialogs.js";

const MOST_STEPS = 100;
const TYPING_PAUSE = 1500;

/** @typedef {{texts: string[], step: number, place: Place}} History */

export class Draft {
  /** Told when the text has changed from outside: in another window, or on disk. */
  onReplaced = () => {};
  #history;
  #stored;
  #typedAt = 0;
  #sending = Promise.resolve();

  /** @param {string} file */
  static async open(file) {
    const stored = await call("read", { file });
    const none = { texts: [stored.text], step: 0, place: {} };
    const draft = new Draft(file, stored, JSON.parse(sessionStorage.getItem(file) ?? "null") ?? none);
    draft.#push(stored.text, draft.isNew);
    return draft;
  }

  /**
   * @param {string} file
   * @param {Stored} stored
   * @param {History} history
   */
  constructor(file, stored, history) {
    this.file = file;
    this.#stored = stored;
    this.#history = history;
  }

  get text() {
    return this.#history.texts[this.#history.step] ?? "";
  }

  get isNew() {
    return !this.text.trim() && !this.canStep(-1);
  }

  get isOnDisk() {
    return this.#stored.saved !== "";
  }

  get isSaved() {
    return this.text === this.#stored.saved;
  }

  /** Whether the server has the text, so that closing the window loses nothing. */
  get isKept() {
    return this.text === this.#stored.text;
  }

  /** The page that was last shown. */
  get place() {
    return this.#history.place;
  }

  set place(place) {
    this.#remember({ place });
  }

  /**
   * What is typed without a pause is undone in one step.
   * @param {string} text
   */
  change(text, { isTyped = false } = {}) {
    if (text === this.text) return;
    this.#push(text, this.isNew || (isTyped && Date.now() - this.#typedAt < TYPING_PAUSE));
    this.#typedAt = isTyped ? Date.now() : 0;
    this.#send();
  }

  /** @param {-1 | 1} by back to undo, or on to redo */
  canStep(by) {
    return this.#history.step + by in this.#history.texts;
  }

  /** @param {-1 | 1} by */
  step(by) {
    if (!this.canStep(by)) return;
    this.#typedAt = 0;
    this.#remember({ step: this.#history.step + by });
    this.#send();
  }

  /** Resolves once the server has been sent every change so far. */
  settled() {
    return this.#sending;
  }

  /** Takes in what another window or program has made of it. Undo brings this window's text back. */
  refresh() {
    return this.#inTurn(async () => {
      const stored = await call("read", { file: this.file });
      if (this.isKept) this.#adopt(stored);
    }).catch(() => {});
  }

  save() {
    return this.#write("save", {});
  }

  /**
   * Saves the text, and runs it.
   * @param {RunMode} mode
   * @param {number} [number] the run that is to go on
   */
  run(mode, number) {
    return this.#write("run", { mode, number });
  }

  /** Forgets the unsaved work. */
  async discard() {
    await this.#inTurn(() => call("keep", { file: this.file, text: null, version: "", revision: null }));
    this.#stored.text = this.text;
    sessionStorage.removeItem(this.file);
  }

  /**
   * @param {string} name
   * @param {object} values
   */
  #write(name, values) {
    const { file, text } = this;
    this.#typedAt = 0;
    return this.#inTurn(async () => {
      this.#stored = await call(name, { file, text, version: this.#stored.version, ...values });
    });
  }

  #send() {
    this.#inTurn(async () => {
      if (this.isKept) return;
      const { file, text } = this;
      const { version } = this.#stored;
      let revision = await call("keep", { file, text, version, revision: this.#stored.revision });
      if (revision === null) {
        const question = "Keep this window's text, or take the other's? Undo brings back the one that is replaced.";
        if (!(await ask("Another window has changed it too", question, "Keep this one", "Take the other"))) {
          return this.#adopt(await call("read", { file }));
        }
        revision = await call("keep", { file, text, version, revision: null });
      }
      Object.assign(this.#stored, { text, revision });
    }).catch(showError);
  }

  /** @param {() => Promise<void>} work */
  #inTurn(work) {
    const done = this.#sending.then(work);
    this.#sending = done.catch(() => {});
    return done;
  }

  /** @param {Stored} stored */
  #adopt(stored) {
    const isOther = stored.text !== this.text;
    this.#stored = stored;
    this.#push(stored.text, false);
    if (isOther) this.onReplaced();
  }

  /**
   * @param {string} text
   * @param {boolean} isMerged whether it takes the place of the last step
   */
  #push(text, isMerged) {
    if (text === this.text) return;
    const texts = [...this.#history.texts.slice(0, this.#history.step + (isMerged ? 0 : 1)), text].slice(-MOST_STEPS);
    this.#remember({ texts, step: texts.length - 1 });
  }

  /** @param {Partial<History>} changes */
  #remember(changes) {
    Object.assign(this.#history, changes);
    try {
      sessionStorage.setItem(this.file, JSON.stringify(this.#history));
    } catch {
      // The browser has room for a few megabytes. Without it, only a reload's undo is lost.
      sessionStorage.removeItem(this.file);
    }
  }
}
