// What a run's findings, failures and notes mean, in the studio's words. docs/ids.md lists the ids.

import { adviceFor } from "../shared/advice.js";
import { counted, percent, sentence } from "../shared/words.js";

/**
 * The notes that say that pages were not read.
 * @type {Record<string, (count: number) => string>}
 */
const UNREAD = {
  "dead-link": (count) =>
    `${counted(count, "link")} led to a page that does not exist, so what it would add is missing`,
  "robots-forbidden": (count) => `the site's robots.txt forbids ${counted(count, "page")}, which the run left alone`,
  "only-a-login-form": (count) => `${counted(count, "page")} showed only a login form; log in under Build`,
  "too-deep": (count) => `${counted(count, "page")} lay beyond max_depth`,
  "next-limit": (count) => `${counted(count, "list")} went on past the max_pages under next`,
};
/** The findings and gaps that no other selector would mend. */
const OF_THE_SITE = [
  ...["unreachable", "no-pages", "reader-left", "items-unseen", "field-garbled", "field-templated"],
  ...["page-failed", "page-dead", "page-cut", "page-repeated", "range-repeats", "list-endless", "list-goes-on"],
];

/** @param {ListedRun} run */
export function kindOf({ state, isSample, hasOtherVars }) {
  const word = { unfinished: "stopped", unreadable: "damaged" }[String(state)] ?? state;
  return [isSample && "sample", !(isSample && state === "healthy") && word, hasOtherVars && "other vars"]
    .filter(Boolean)
    .join(", ");
}

/**
 * Whether the pages came, and the rules did not find in them what they should.
 * @param {Run} run
 */
export function mayBeRepaired({ state, pages, items, findings, gap_pages, notes, failures }) {
  const isFailing = failures.length > 0 && (!items || findings.some(({ id }) => id === "too-many-failed"));
  const isForbidden = notes.some(({ id }) => id === "robots-forbidden" || id === "only-a-login-form");
  const isTheSites = [...findings, ...gap_pages].some(({ id }) => OF_THE_SITE.includes(id));
  return state === "unhealthy" && pages > 0 && !(isFailing || isForbidden || isTheSites);
}

/**
 * Why pages were not read, though none failed.
 * @param {Run} run
 */
export function unread({ notes }) {
  return Object.entries(UNREAD).flatMap(([id, words]) => {
    const count = notes.reduce((sum, note) => sum + (note.id === id ? note.count : 0), 0);
    return count ? [words(count)] : [];
  });
}

/**
 * @param {Run} run
 * @param {Finding[]} remarks
 */
export function reasonsOf(run, remarks) {
  const { state, ending, ending_id, findings, gap_pages, failures, tables } = run;
  const reasons = state === "unfinished" && ending && ending_id !== "interrupted" ? [ending] : [];
  const ids = new Set(findings.map(({ id }) => id));
  // The lost pages and the failures of a site that is down all say the same.
  if (!ids.has("unreachable")) {
    reasons.push(...unread(run));
    for (const { url, reason } of gap_pages.slice(0, 3))
      reasons.push(`a page of the list was lost (${url}): ${reason}`);
    for (const { id, count, reason } of failures) {
      reasons.push(`${counted(count, "page")} could not be read: ${sentence(reason)} ${adviceFor(id)}`);
    }
  }
  for (const finding of findings) {
    const isSaid = finding.id === "gaps" || (finding.id === "too-few-items" && ids.has("items-dropped"));
    if (!isSaid) reasons.push(inOurWords(finding));
  }
  for (const table of state === "healthy" ? Object.values(tables) : []) {
    for (const [name, count] of Object.entries(table.filled)) {
      if (table.items && !count) reasons.push(`no row has a value for “${name}”`);
    }
  }
  const told = remarks.filter(({ id }) => !["watch-unhealthy", "watch-cut-short"].includes(id));
  return [...new Set([...reasons, ...told.map(inOurWords)])];
}

/**
 * The studio speaks of rows, and leaves the names of the limits that were passed to the full report.
 * @param {Finding} finding
 */
function inOurWords(finding) {
  const { items = 0, before = 0, least = 0, share = 0, failed = 0, requests = 0 } = finding;
  const column = finding.item_type ? `${finding.item_type}.${finding.field}` : finding.field;
  switch (finding.id) {
    case "unreachable":
      return `${sentence(finding.message)} ${adviceFor(finding.cause)}`;
    case "too-many-failed": {
      const how = finding.blank ? "failed or gave a blank page" : "failed";
      return `${failed.toLocaleString("en")} of ${counted(requests, "request")} ${how} (${percent(failed / requests)})`;
    }
    case "too-few-items":
      return `found ${counted(items, "row")}`;
    case "items-dropped": {
      const earlier = `${finding.is_last ? "the last" : "a recent"} healthy run's ${before.toLocaleString("en")}`;
      const type = finding.item_type ? ` of the type “${finding.item_type}”` : "";
      return `found ${counted(items, "row")}${type}, ${percent(1 - items / before)} fewer than ${earlier}`;
    }
    case "type-missing":
      return `found no rows of the type “${finding.item_type}”; the last healthy run had ${before.toLocaleString("en")}`;
    case "field-unfilled":
      return `“${column}” has a value in ${percent(share)} of rows, and expect.fields asks for ${percent(least)}`;
    case "field-emptied":
      return `“${column}” has a value in ${percent(share)} of rows; in the last healthy run, in ${percent(before)}`;
    case "items-unseen":
      return `${counted(items, "row")} that the site still lists could not be read`;
    case "field-uniform":
      return `“${column}” now has the same value in nearly all rows, and used to vary`;
    case "field-scaled":
      return `most values of “${column}” are ten or more times ${finding.is_larger ? "larger" : "smaller"} than before`;
    case "field-swapped":
      return `“${column}” now has the values that “${finding.other}” had`;
    case "field-templated":
      return `“${column}” shows a template's {{ }} in place of values; try “Run scripts” under Build`;
    case "watch-started":
      return "this run is only the starting point for watching: changes are reported from the next run on";
    case "undelivered":
      return `an alert was not delivered to ${finding.address}: ${finding.reason}. The next run tries again`;
    default:
      // The hints that name an option are for the command line.
      return [finding.message, finding.hint?.includes("--") ? "" : finding.hint]
        .filter(Boolean)
        .map((text = "") => sentence(text))
        .join(" ");
  }
}
