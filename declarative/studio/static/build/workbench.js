// The state of the build screen. Every change goes to the server, which answers with the new text and what it finds.

import { adviceFor } from "../shared/advice.js";
import { call } from "../shared/api.js";
import { dismissError, showError } from "../shared/dialogs.js";

const TYPING_PAUSE = 400;

/** @typedef {"click" | "include" | "next" | "detail" | "hide"} Mode what the next click on the page does */

/** @param {Error} error */
function explained({ message, cause }) {
  return `${message} ${adviceFor(String(cause))}`;
}

export class Workbench {
  /** @type {Page | null} the last that could be read */
  page = null;
  /** @type {Problem[]} */
  problems = [];
  /** @type {Mode} */
  mode = "click";
  /** The selected column's name. */
  column = "";
  /** How many requests are not answered yet, and what the first of them is for. */
  waiting = 0;
  busy = "";
  isActing = false;
  /** Whether the text has changed so that `page` no longer fits it. `error` may say why. */
  isStale = false;
  error = "";

  #queue = Promise.resolve();
  #timer = 0;
  #onChange;

  /**
   * @param {import("../shared/draft.js").Draft} draft
   * @param {() => void} onChange
   */
  constructor(draft, onChange) {
    this.draft = draft;
    this.#onChange = onChange;
    draft.onReplaced = () => this.#ask("Reading the page…", {});
  }

  /** @param {{mode?: Mode, column?: string}} changes */
  set(changes) {
    Object.assign(this, changes);
    this.#onChange();
  }

  /** @param {string} text */
  type(text) {
    this.draft.change(text, { isTyped: true });
    this.#onChange();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#ask("Checking…", { isTyping: true }), TYPING_PAUSE);
  }

  /** @param {-1 | 1} by back to undo, or on to redo */
  step(by) {
    if (!this.draft.canStep(by) || this.isActing) return;
    this.draft.step(by);
    this.set({ mode: "click" });
    this.#ask("Reading the page…", {});
  }

  /** @param {Place} place */
  go(place = {}) {
    this.set({ mode: "click" });
    return this.#ask("Loading the page…", place);
  }

  /** @param {Action} action */
  act(action) {
    dismissError();
    return this.#ask(["detail", "render"].includes(action.name) ? "Loading the page…" : "Working…", {}, action);
  }

  /** Adds a login for the form that is shown, and begins again behind it. */
  async logIn() {
    const { file, text } = this.draft;
    this.draft.change(await call("log_in", { file, text, url: this.page?.askedUrl }));
    this.draft.place = {};
    return this.go();
  }

  /** Drops the password that was typed, so that it is asked for again. */
  async retypePassword() {
    await call("set_password", { file: this.draft.file, password: "" });
    return this.go();
  }

  /** Resolves once every click so far is in the text. */
  settled() {
    return this.#queue;
  }

  /**
   * Requests take turns, so that each starts from the text that the one before has made.
   * @param {string} busy
   * @param {Place} place
   * @param {Action} [action]
   * @returns {Promise<View | undefined>}
   */
  #ask(busy, place, action) {
    // A click is on the page that was shown at that moment.
    const clicked = action && this.page ? { id: this.page.id, type: this.page.type } : {};
    this.waiting += 1;
    const answer = this.#queue.then(async () => {
      Object.assign(this, { busy, isActing: Boolean(action) });
      this.#onChange();
      // A click builds on what another window has done.
      if (action) await this.draft.refresh();
      const { file, text } = this.draft;
      try {
        const where = { id: "", ...this.draft.place, ...clicked, ...place, column: this.column };
        return this.#take(await call("view", { file, text, action, place: where }), action);
      } catch (error) {
        if (action) this.mode = "click";
        // A failed click or detour leaves the page as good as it was.
        if (action || ((place.url || place.another || place.type) && this.page))
          showError(/** @type {Error} */ (error));
        else Object.assign(this, { isStale: true, problems: [], error: explained(/** @type {Error} */ (error)) });
      } finally {
        Object.assign(this, { busy: "", isActing: false, waiting: this.waiting - 1 });
        this.#onChange();
      }
    });
    this.#queue = answer.then(() => {});
    return answer;
  }

  /**
   * @param {View} view
   * @param {Action} [action]
   */
  #take(view, action) {
    Object.assign(this, { problems: view.problems, isStale: !view.page, error: "" });
    if (view.page) {
      Object.assign(this, { page: view.page, column: view.page.column });
      this.draft.place = { id: view.page.id, type: view.page.type };
    }
    if (action) {
      this.draft.change(view.text);
      this.mode = "click";
    }
    return view;
  }
}
