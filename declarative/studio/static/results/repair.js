// The repair screen: what `repair` proposes after a site has changed, to accept or not.

import { call } from "../shared/api.js";
import { showError, toast } from "../shared/dialogs.js";
import { button, fill, h, notice } from "../shared/dom.js";
import { Draft } from "../shared/draft.js";
import { header, link } from "../shared/header.js";
import { counted, sentence } from "../shared/words.js";

/** @param {Draft} draft */
export function repairScreen(draft) {
  const { file } = draft;
  const main = h("main", { class: "page results" });
  const byHand = () => h("a", { class: "button", href: link("build", file) }, "Mend it by clicking");

  async function accept() {
    await call("accept_repair", { file });
    await draft.discard();
    toast(`Repaired ${file}`);
    await (await Draft.open(file)).run("fresh");
    location.assign(link("results", file));
  }

  /** @param {Proposal} proposal */
  function review({ repairs, unsure, diff }) {
    const doubts = h("ul", {}, ...unsure.map((text) => h("li", {}, text)));
    const left =
      unsure.length > 0 &&
      notice("unsure", "These could not be repaired", "", doubts, h("div", { class: "buttons" }, byHand()));
    if (!repairs.length) {
      return [
        left || notice("good", "Nothing to repair", "Every rule still finds what it found before. Try another run."),
      ];
    }
    const found = repairs.map(({ name, text, isGuess }) =>
      h("li", {}, h("b", {}, name), ` ${text} `, isGuess && h("span", { class: "badge unsure" }, "A guess")),
    );
    const yes = button("Accept and run", () => accept().catch(showError), { look: "primary" });
    const no = h("a", { class: "button", href: link("results", file) }, "Leave it as it is");
    const unsaved = draft.isSaved ? "" : " Accepting discards your unsaved changes.";
    const text = `The site has changed, but the values that it had before were found again.${unsaved}`;
    const title = `${counted(repairs.length, "rule")} can be repaired`;
    const lines = diff.map((line) =>
      h(line[0] === "+" ? "ins" : line[0] === "-" ? "del" : "div", {}, line[0] === "@" ? "⋯" : line),
    );
    return [
      notice("good", title, text, h("ul", {}, ...found), h("div", { class: "buttons" }, yes, no)),
      left,
      h(
        "section",
        { class: "card" },
        h("header", { class: "bar" }, h("h2", {}, `Changes to ${file}`)),
        h("pre", { class: "diff" }, ...lines),
      ),
    ];
  }

  fill(
    main,
    notice("busy", "Looking for a repair…", "A few pages are read again, to find the values that they had before."),
  );
  call("repair", { file }).then(
    (proposal) => fill(main, ...review(proposal)),
    (error) =>
      fill(
        main,
        notice("bad", "No repair can be proposed", sentence(error.message), h("div", { class: "buttons" }, byHand())),
      ),
  );
  return [header(file), main];
}
