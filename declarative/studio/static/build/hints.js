// What the build screen says about its state: the line above the page, and the card in place of it.

import { showError } from "../shared/dialogs.js";
import { button, h, notice } from "../shared/dom.js";
import { icon } from "../shared/icons.js";

/** @typedef {import("./workbench.js").Workbench} Workbench */

/**
 * What a click would do now.
 * @param {Workbench} bench
 */
export function hint(bench) {
  const { mode, page, column, busy, isStale } = bench;
  const waiting = busy && page && h("span", { class: "waiting" }, h("span", { class: "spinner" }), busy);
  if (isStale || !page) return [waiting];
  if (!page.isHtml)
    return [icon("plain"), h("p", {}, "This is data, not a web page. Choose its columns in the definition.")];
  if (page.isLoginForm) {
    const logIn = button("Log in…", () => bench.logIn().catch(showError), { look: "primary" });
    return [icon("plain"), h("p", {}, "This is a login form, and the data is behind it."), waiting, logIn];
  }
  const click = page.isList
    ? "Click a value to add a column, a missed one to include it, or a wrong one to leave it out."
    : `Click a value to add a column${page.isDetail ? " to each row of the list" : ""}.`;
  const text = {
    click,
    include: `Click the value that belongs in “${column}”.`,
    next: "Click the link that leads to the next page, such as “Next”.",
    detail: "Click a row's link, such as its title, to open its own page.",
    hide: "Click a banner or a dialog to hide it here. That changes nothing in the definition.",
  }[mode];
  const cancel = mode !== "click" && button("Cancel", () => bench.set({ mode: "click" }), { title: "Escape" });
  return [icon("pointer"), h("p", {}, text), waiting, cancel];
}

/**
 * Why there is no page to click on, if there is none.
 * @param {Workbench} bench
 */
export function obstacle(bench) {
  const { page, busy, isStale, error, problems, draft } = bench;
  if (page && !isStale) return null;
  if (busy.startsWith("Loading") || !isStale) return notice("busy", "Loading the page…", "");
  const undo = draft.canStep(-1) && button("Undo the last change", () => bench.step(-1));
  /** @param {string} label */
  const ways = (label) =>
    h("div", { class: "buttons" }, label && button(label, () => bench.go(), { look: "primary" }), undo);
  if (error) {
    const isLogin = draft.text.includes("RUBBERNECK_PASSWORD");
    const retype = isLogin && button("Enter the password again", () => bench.retypePassword().catch(showError));
    return notice("bad", "The page cannot be shown", error, ways("Try again"), retype);
  }
  if (problems.some((problem) => problem.severity === "error")) {
    return notice("unsure", "The definition has a mistake", "It is marked on the right. Mend it to go on.", ways(""));
  }
  return notice(
    "plain",
    "The page has to be loaded again",
    "Its address or settings have changed.",
    ways("Load the page"),
  );
}
