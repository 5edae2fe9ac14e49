// The bar at the top of every screen, and the links between screens.

import { h } from "./dom.js";

/**
 * @param {"build" | "results" | "repair"} screen
 * @param {string} file
 */
export function link(screen, file) {
  return `#${screen}/${encodeURIComponent(file)}`;
}

/**
 * @param {string} [file]
 * @param {"build" | "results"} [current]
 * @param {Node[]} tools
 */
export function header(file, current, ...tools) {
  const logo = h("img", { src: "/static/logo.svg", alt: "" });
  const home = h("a", { class: "brand", href: "#", title: "All definitions" }, logo, "Rubberneck");
  if (!file) return h("header", { class: "top" }, home, h("span", { class: "muted" }, "studio"));
  /** @type {(screen: "build" | "results", label: string) => Node} */
  const tab = (screen, label) =>
    h("a", { href: link(screen, file), "aria-current": screen === current && "page" }, label);
  const tabs = h("nav", { class: "segments" }, tab("build", "Build"), tab("results", "Results"));
  return h("header", { class: "top" }, home, h("h1", {}, file), tabs, h("div", { class: "tools" }, ...tools));
}
