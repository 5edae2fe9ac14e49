// Line drawings on a grid of 20 by 20.

const RING = "M10 2.5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15z";
/** @type {Record<string, string>} */
const PATHS = {
  good: `${RING}m-3.2 7.7 2.2 2.2 4.2-4.6`,
  bad: `${RING}m0 3.8v4.4m0 2.8v.1`,
  unsure: "M10 3 2.5 16.5h15zm0 5v3.8m0 2.3v.1",
  plain: `${RING}m0 7v4m0-7v.1`,
  check: "m4.5 10.5 3.5 3.5 7.5-8",
  down: "m6 8 4 4 4-4",
  undo: "M7.5 4 4 7.5 7.5 11M4 7.5h8a4 4 0 0 1 0 8H8",
  redo: "M12.5 4 16 7.5 12.5 11M16 7.5H8a4 4 0 0 0 0 8h4",
  reload: "M16 10a6 6 0 1 1-1.9-4.4M14.5 2.5v3.4h-3.4",
  play: "M6 4v12l10-6z",
  stop: "M5.5 5.5h9v9h-9z",
  more: "M4 10h.6m5.1 0h.6m5.1 0h.6",
  plus: "M10 4.5v11M4.5 10h11",
  download: "M10 3v10m-4-4 4 4 4-4M4 16.5h12",
  pointer: "m5 3 11 6.5-5 1.5-2 5z",
  table: "M3 4h14v12H3zm0 4h14M8 8v8",
  globe: `${RING}c-4 4-4 11 0 15 4-4 4-11 0-15M2.5 10h15`,
};

/** @param {string} name */
export function icon(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", "0 0 20 20");
  svg.setAttribute("aria-hidden", "true");
  svg.classList.add("icon-drawing");
  svg.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "path")).setAttribute("d", PATHS[name] ?? "");
  return svg;
}
