// The answers that a coder can give, and their keys on any keyboard layout.
import { button, element } from "./dom.js";

export const ANSWERS = [
  { label: 1, id: "metaphor", title: "Metaphor", keys: ["y", "1"] },
  { label: 0, id: "literal", title: "Literal", keys: ["n", "2"] },
  { label: "unsure", id: "unsure", title: "Unsure", keys: ["s", "3"] },
];
export const answerName = (label) => ANSWERS.find((each) => each.label === label).id;

/** The Latin letter or digit of a key. On another script's layout, that of the key in its place. */
export function keyOf({ key, code }) {
  if (/^[a-z\d]$/i.test(key)) return key.toLowerCase();
  return /^(?:Key|Digit)(.)$/.exec(code)?.[1].toLowerCase() ?? key;
}

export const answerOf = (event) => ANSWERS.find(({ keys }) => keys.includes(keyOf(event)));

export const isShortcut = ({ altKey, ctrlKey, metaKey, target }) =>
  !(altKey || ctrlKey || metaKey || target.closest("input, select, textarea, dialog"));

/** A handler that ignores the second click of a double click. */
export const once = (action) => (event) => event.detail < 2 && action();

export const keyCap = (key) => element("kbd", { "aria-hidden": true }, key.toUpperCase());

export const answerButtons = (prefix, given, onAnswer, withKeys = true) =>
  ANSWERS.map(({ label, id, title, keys }) =>
    button(
      `${prefix}-${id}`,
      [title, withKeys && keyCap(keys[0])],
      once(() => onAnswer(label)),
      {
        class: `answer ${id}`,
        "aria-pressed": String(given === label),
        "aria-keyshortcuts": withKeys && keys.join(" "),
      },
    ),
  );
