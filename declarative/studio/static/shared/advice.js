// What a person can do about a page that could not be had, by the id of its failure. docs/ids.md lists the ids.

const CONNECTION = "Check the address and your connection. If both are right, the site may be down: try again later.";
const LOGIN = "Check the user name and the password.";
/** @type {Record<string, string>} */
const ADVICE = {
  "host-not-found": CONNECTION,
  "network-unreachable": CONNECTION,
  "connection-refused": CONNECTION,
  "timed-out": CONNECTION,
  "proxy-failed": "Check this computer's proxy settings.",
  "connection-dropped": "The site broke off. Try again later.",
  "http-status":
    "Open the address in your browser, to see what the site says. It may be wrong, or the site may be down.",
  "not-a-page": "This is a file, and not a web page. Enter the address of a page that has the data.",
  "robots-forbidden": "The site's robots.txt asks programs not to read it, and Rubberneck keeps to that.",
  "robots-failed": "The site is not answering properly. Try again later.",
  blocked: "The site turns programs away. Try again later, at a lower rate.",
  "login-refused": LOGIN,
  "login-not-accepted": LOGIN,
};

/** @param {string} [id] */
export function adviceFor(id = "") {
  return ADVICE[id] ?? "";
}
