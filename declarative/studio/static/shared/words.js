// Numbers, times and messages, as people say them.

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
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
