// The dialog in which a person says when a definition is run, and where changes are told.

import { call } from "../shared/api.js";
import { ask, toast } from "../shared/dialogs.js";
import { button, h } from "../shared/dom.js";

const DAYS = {
  mon: "Monday",
  tue: "Tuesday",
  wed: "Wednesday",
  thu: "Thursday",
  fri: "Friday",
  sat: "Saturday",
  sun: "Sunday",
};
const EVENTS = { new: "New rows", changed: "Changed rows", gone: "Rows that are gone", back: "Rows that are back" };
const WHILE_OPEN =
  "The studio runs schedules only while it is open. To run them without it, start rubberneck-yaml serve in this folder.";

/** @param {import("../shared/draft.js").Draft} draft */
export async function askForSchedule(draft) {
  const { file } = draft;
  /** @type {{alerts: Alerts, columns: string[], timezone: string | null}} */
  const { alerts, columns, timezone } = await call("alerts", { file, text: draft.text });
  const when = whenBoxes(alerts.schedule, timezone);
  const telling = tellingBoxes(alerts, columns);
  const chosen = () => ({ file, text: draft.text, alerts: { schedule: when.read(), ...telling.read() } });
  const outcome = h("p", { "aria-live": "polite" });

  async function test() {
    outcome.textContent = "Sending…";
    outcome.textContent = await call("test_alerts", chosen()).catch((error) => error.message);
  }

  const testing = h("div", { class: "beside" }, button("Send a test", test), outcome);
  const content = h(
    "div",
    { class: "schedule" },
    when.element,
    h("small", {}, WHILE_OPEN),
    ...telling.elements,
    testing,
  );
  // After a mistake, the dialog comes back as it was.
  while (await ask("Schedule and alerts", content, "Save")) {
    try {
      draft.change(await call("with_alerts", chosen()));
      await draft.save();
      return toast(when.read() ? "Saved. It runs while the studio is open." : "Saved");
    } catch (error) {
      outcome.textContent = /** @type {Error} */ (error).message;
    }
  }
}

/**
 * @param {string} schedule
 * @param {string | null} timezone
 */
function whenBoxes(schedule, timezone) {
  const [, minute = "0", hour = "6", weekday] = schedule.match(/^(\d+) (\d+) \* \* (\*|[a-z]{3})$/) ?? [];
  /** @type {Record<string, string>} */
  const kinds = { "": "Only when I run it", "1h": "Every hour", daily: "Every day at…", weekly: "Every week" };
  const kind = weekday === "*" ? "daily" : weekday ? "weekly" : schedule;
  kinds[kind] ??= `As it is written: ${schedule}`;
  const often = select(kinds, kind);
  const day = select(DAYS, weekday ?? "mon");
  const time = h("input", { type: "time", value: `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}` });
  const dayBox = labelled("Day", day);
  const timeBox = labelled(timezone ? `Time in ${timezone}` : "Time", time);

  function show() {
    dayBox.hidden = often.value !== "weekly";
    timeBox.hidden = !["daily", "weekly"].includes(often.value);
    time.required = !timeBox.hidden;
  }

  function read() {
    if (timeBox.hidden) return often.value;
    const [hours, minutes] = time.value.split(":").map(Number);
    return `${minutes ?? 0} ${hours} * * ${dayBox.hidden ? "*" : day.value}`;
  }

  often.onchange = show;
  show();
  return { element: h("div", { class: "beside" }, labelled("Run", often), dayBox, timeBox), read };
}

/**
 * @param {Alerts} alerts
 * @param {string[]} columns
 */
function tellingBoxes({ addresses, key, events }, columns) {
  const [first = "", ...others] = addresses;
  const address = h("input", {
    value: first,
    spellcheck: "false",
    placeholder: "A chat's webhook, or ntfy://my-topic",
  });
  const own =
    key === null ? "Don't look for changes" : typeof key === "string" ? "Its unique columns" : key.join(" and ");
  const keys = { [JSON.stringify(key)]: own || "There is only one row" };
  for (const name of columns) keys[JSON.stringify([name])] = name;
  const identity = select(keys, JSON.stringify(key));
  address.oninput = () => {
    if (identity.value === "null" && columns.length) identity.selectedIndex = 1;
  };
  const boxes = Object.keys(EVENTS).map((value) =>
    h("input", { type: "checkbox", value, checked: events.includes(value) }),
  );
  const choices = Object.values(EVENTS).map((words, place) => h("label", {}, boxes[place], words));
  const elements = [
    labelled("Tell me at", address),
    h("small", {}, "A pasted address is kept on this computer. The definition gets only a name for it."),
    others.length > 0 && h("small", {}, "The definition's other addresses are told too."),
    labelled("Tell rows apart by", identity),
    h("fieldset", {}, h("legend", {}, "Tell me of"), ...choices),
  ];
  const read = () => ({
    addresses: [address.value.trim(), ...others].filter(Boolean),
    key: JSON.parse(identity.value),
    events: boxes.filter((box) => box.checked).map((box) => box.value),
  });
  return { elements, read };
}

/**
 * @param {Record<string, string>} options the words of each value
 * @param {string} chosen
 */
function select(options, chosen) {
  const entries = Object.entries(options).map(([value, words]) =>
    h("option", { value, selected: value === chosen }, words),
  );
  return h("select", {}, ...entries);
}

/**
 * @param {string} label
 * @param {HTMLElement} box
 */
function labelled(label, box) {
  box.setAttribute("aria-label", label);
  return h("label", {}, label, box);
}
