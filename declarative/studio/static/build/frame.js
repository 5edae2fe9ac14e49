// The sandboxed frame that shows a page, and the messages to and from `picker.js` inside it.

import { h } from "../shared/dom.js";

/** A narrower page would be laid out for a phone, so it is drawn this wide and then shrunk. */
const DESKTOP_WIDTH = 1000;

export class Frame {
  element = h("div", { class: "frame" });
  #frame = h("iframe");
  #id = "";
  #scale = 1;
  #isActualSize = false;
  /** @type {ToPicker} */
  #state = { highlights: [], isPlain: false, isHiding: false };

  /**
   * @param {(message: FromPicker) => void} onMessage a pick has its point in this window
   * @param {AbortSignal} signal
   */
  constructor(onMessage, signal) {
    new ResizeObserver(() => this.#fit()).observe(this.element);
    /** @param {MessageEvent<FromPicker>} event */
    const receive = ({ source, data }) => {
      if (source !== this.#frame.contentWindow) return;
      if (data.isReady) {
        this.element.classList.remove("loading");
        this.set({});
      }
      if (data.pick) {
        const { left, top } = this.element.getBoundingClientRect();
        Object.assign(data.pick, { x: left + data.pick.x * this.#scale, y: top + data.pick.y * this.#scale });
      }
      onMessage(data);
    };
    addEventListener("message", receive, { signal });
  }

  /** @param {string} id */
  open(id) {
    if (id === this.#id) return;
    this.#id = id;
    // A new element, or the browser's Back button would go through the frame's pages.
    const title = "The page. Arrow keys move between its values, and Enter picks one.";
    this.#frame = h("iframe", { sandbox: "allow-scripts", src: `/page/${id}/`, title, tabindex: 0 });
    this.element.classList.add("loading");
    this.element.replaceChildren(this.#frame, h("span", { class: "spinner" }));
    this.#fit();
  }

  /** @param {Partial<ToPicker>} changes */
  set(changes) {
    this.#frame.contentWindow?.postMessage(Object.assign(this.#state, changes), "*");
  }

  get isPlain() {
    return this.#state.isPlain;
  }

  get isActualSize() {
    return this.#isActualSize;
  }

  set isActualSize(isOn) {
    this.#isActualSize = isOn;
    this.#fit();
  }

  focus() {
    this.#frame.focus();
  }

  #fit() {
    this.#scale = this.#isActualSize ? 1 : Math.min(1, this.element.clientWidth / DESKTOP_WIDTH) || 1;
    this.element.style.setProperty("--scale", String(this.#scale));
  }
}
