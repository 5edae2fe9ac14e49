// Calls the methods of `api.py`.

import { ask, askForLogin } from "./dialogs.js";
import { sentence } from "./words.js";

const token = new URLSearchParams(location.search).get("token") ?? "";
const GONE =
  "The studio is not running any more. Start it again with rubberneck-yaml studio, and open its new address.";
/** @type {Record<string, {title: string, yes: string, no: string}>} */
const QUESTIONS = {
  trust: { title: "Run this definition's code?", yes: "Allow", no: "This definition cannot work without its code." },
  overwrite: { title: "The file has changed", yes: "Replace it", no: "Nothing was saved. Your work is still here." },
  broken: { title: "Save it with its mistakes?", yes: "Save anyway", no: "" },
  agreed: { title: "That changes more than you clicked", yes: "Do it", no: "" },
  accept: { title: "Accept this run?", yes: "Accept it", no: "" },
};

/**
 * Gives the answer, or throws an error that is fit to show, with its id as its `cause`.
 * If the server has a question, the user is asked first.
 * @param {string} name
 * @param {Record<string, unknown>} values
 * @returns {Promise<any>}
 */
export async function call(name, values = {}) {
  const headers = { "Content-Type": "application/json", "X-Token": token };
  const response = await fetch(`/api/${name}`, { method: "POST", headers, body: JSON.stringify(values) }).catch(
    () => null,
  );
  if (response?.status === 413) throw new Error("The definition is too large. The limit is 1 MB.");
  if (!response?.ok) throw new Error(GONE);
  if (response.headers.get("Content-Type") !== "application/json") return response.blob();
  const answer = await response.json();
  if (answer.error) throw new Error(sentence(answer.error), { cause: answer.id });
  if (answer.key === "account" || answer.key === "password") {
    const account = await askForLogin(answer.question, answer.key === "account");
    if (!account) throw new Error("This site cannot be read without its password.");
    if (answer.key === "account") return call(name, { ...values, account });
    await call("set_password", { file: values.file, password: account.password });
    return call(name, values);
  }
  const question = QUESTIONS[answer.key];
  if (!question) return answer.value;
  if (!(await ask(question.title, answer.question, question.yes))) throw new Error(question.no);
  return call(name, { ...values, [answer.key]: true });
}
