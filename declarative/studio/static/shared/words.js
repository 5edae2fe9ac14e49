// Numbers, times and messages, as people say them.

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * It is never 100% for less than all, nor 0% for more than none.
 * @param {number} share
 */
export function percent(share) {
  const value = Math.round(share * 1000) / 10;
  return `${share > 0 && share < 1 ? Math.min(Math.max(value, 0.1), 99.9) : value}%`;
}

/**
 * The server's messages are written for a terminal, with no capital or full stop. A file's name keeps its case.
 * @param {string} message
 */
export function sentence(message) {
  const text = message.trim().replace(/^[a-z](?=[a-z]*[ ,])/, (letter) => letter.toUpperCase());
  return /[.?!]$/.test(text) ? text : `${text}.`;
}

/** @param {string} time */
export function ago(time) {
  const minutes = (Date.now() - Date.parse(time)) / 60_000;
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${counted(Math.floor(minutes), "minute")} ago`;
  if (minutes < 48 * 60) return `${counted(Math.floor(minutes / 60), "hour")} ago`;
  return `${counted(Math.floor(minutes / 60 / 24), "day")} ago`;
}
