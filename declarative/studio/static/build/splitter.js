// A line between two panes that can be dragged, or moved with the arrow keys.

import { h } from "../shared/dom.js";

/**
 * Resizes the pane that comes after it.
 * @param {"width" | "height"} side
 * @param {string} label
 */
export function splitter(side, label) {
  const isWidth = side === "width";
  const orientation = isWidth ? "vertical" : "horizontal";
  const line = h("div", { role: "separator", tabindex: 0, "aria-label": label, "aria-orientation": orientation });

  /** @param {(box: DOMRect) => number} size */
  function resize(size) {
    const pane = /** @type {HTMLElement} */ (line.nextElementSibling);
    pane.style[side] = `${size(pane.getBoundingClientRect())}px`;
  }

  line.onpointerdown = (event) => {
    event.preventDefault();
    line.setPointerCapture(event.pointerId);
  };
  line.onpointermove = ({ pointerId, x, y }) => {
    if (line.hasPointerCapture(pointerId)) resize((box) => (isWidth ? box.right - x : box.bottom - y));
  };
  line.onkeydown = ({ key }) => {
    const by = { ArrowLeft: 24, ArrowUp: 24, ArrowRight: -24, ArrowDown: -24 }[key];
    if (by) resize((box) => box[side] + by);
  };
  return line;
}
