// A definition's text while it is being changed: undo, redo and saving. The browser keeps it across a reload.

import { call } from "./api.js";

const MOST_STEPS = 100;
const TYPING_PAUSE = 1500;

/** @typedef {{texts: string[], step: number, saved: string, version: string, place: Place}} Kept */

export class Draft {
  #key;
  #kept;
  #typedAt = 0;

  /**
   * Unsaved work comes back with the version of the file that it began from, so saving notices a change on disk.
   * @param {string} file
   */
  static async open(file) {
    const { text, version, folder } = await call("read", { file });
    const key = JSON.stringify([folder, file]);
    const kept = stored(key);
    const isKept = kept && (kept.version === version || kept.texts[kept.step] !== kept.saved);
    return new Draft(file, key, isKept ? kept : { texts: [text], step: 0, saved: text, version, place: {} });
  }

  /**
   * The files that have work which is not saved, in one folder or in any.
   * @param {string} [folder]
   */
  static unsaved(folder) {
    const keys = Object.keys(localStorage).filter((key) =>
      key.startsWith(folder ? `[${JSON.stringify(folder)},` : '["'),
    );
    return keys.flatMap((key) => {
      const kept = stored(key);
      return kept && kept.texts[kept.step] !== kept.saved ? [String(JSON.parse(key)[1])] : [];
    });
  }

  /**
   * @param {string} file
   * @param {string} key
   * @param {Kept} kept
   */
  constructor(file, key, kept) {
    this.file = file;
    this.#key = key;
    this.#kept = kept;
  }

  get text() {
    return this.#kept.texts[this.#kept.step] ?? "";
  }

  get isNew() {
    return !this.text.trim() && !this.canStep(-1);
  }

  get isOnDisk() {
    return this.#kept.version !== "";
  }

  get isSaved() {
    return this.text === this.#kept.saved;
  }

  /** The page that was last shown. */
  get place() {
    return this.#kept.place;
  }

  set place(place) {
    this.#keep({ place });
  }

  /**
   * What is typed without a pause is undone in one step.
   * @param {string} text
   */
  change(text, { isTyped = false } = {}) {
    if (text === this.text) return;
    const isMerged = this.isNew || (isTyped && Date.now() - this.#typedAt < TYPING_PAUSE);
    const texts = [...this.#kept.texts.slice(0, this.#kept.step + (isMerged ? 0 : 1)), text].slice(-MOST_STEPS);
    this.#typedAt = isTyped ? Date.now() : 0;
    this.#keep({ texts, step: texts.length - 1 });
  }

  /** @param {-1 | 1} by back to undo, or on to redo */
  canStep(by) {
    return this.#kept.step + by in this.#kept.texts;
  }

  /** @param {-1 | 1} by */
  step(by) {
    this.#typedAt = 0;
    if (this.canStep(by)) this.#keep({ step: this.#kept.step + by });
  }

  async save() {
    const { text } = this;
    const { version } = await call("save", { file: this.file, text, version: this.#kept.version });
    this.#typedAt = 0;
    this.#keep({ saved: text, version });
  }

  /**
   * A run reads the file, so that is saved first.
   * @param {"sample" | "full" | "retry" | "accept"} mode
   */
  async run(mode) {
    if (!this.isSaved) await this.save();
    await call("run", { file: this.file, mode });
  }

  /** Forgets the unsaved work. */
  discard() {
    localStorage.removeItem(this.#key);
  }

  /** @param {Partial<Kept>} changes */
  #keep(changes) {
    Object.assign(this.#kept, changes);
    try {
      localStorage.setItem(this.#key, JSON.stringify(this.#kept));
    } catch {
      // The browser has room for a few megabytes, and the text matters more than its history.
      localStorage.setItem(this.#key, JSON.stringify({ ...this.#kept, texts: [this.text], step: 0 }));
    }
  }
}

/**
 * @param {string} key
 * @returns {Kept | null}
 */
function stored(key) {
  return JSON.parse(localStorage.getItem(key) ?? "null");
}
