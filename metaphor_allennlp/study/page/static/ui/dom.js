// Makes elements. Users' text only ever goes into text nodes and attribute values.
import { visible } from "./format.js";

export const byId = (id) => document.getElementById(id);

function filled(made, attributes, children) {
  for (const child of children.flat(Infinity)) {
    if (child) made.append(typeof child === "string" ? visible(child) : child);
  }
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on") || name === "value" || name === "checked") made[name] = value;
    else if (value != null && value !== false) made.setAttribute(name, value);
  }
  return made;
}

export const element = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

/** Replace what an element holds. The focus stays on the control of the same id, or else nearby. */
export function refill(holder, ...children) {
  const focused = holder.contains(document.activeElement) && document.activeElement;
  holder.replaceChildren();
  filled(holder, {}, children);
  if (focused && !focused.isConnected) {
    const again = byId(focused.id);
    (again && !again.disabled ? again : holder.closest("[tabindex]"))?.focus({
      preventScroll: true,
    });
  }
}

export const heading = (...children) => element("h2", {}, children);
export const subheading = (...children) => element("h3", {}, children);
export const paragraph = (...children) => element("p", {}, children);
export const note = (...children) => element("p", { class: "note" }, children);
export const section = (...children) => element("section", {}, children);
export const bar = (...children) => element("div", { class: "bar" }, children);
export const named = (name) => element("bdi", {}, name);
export const inLanguage = (text) => ({ lang: text.lang, dir: text.dir });
export const joined = (items, between) => items.map((item, n) => [n > 0 && between, item]);

export const button = (id, label, onclick, more) =>
  element("button", { id, type: "button", onclick, ...more }, label);

export const field = (title, control, more) =>
  element("label", { class: "field", ...more }, element("span", {}, title), control);

export const checkbox = (id, title, checked, onchange) =>
  element(
    "label",
    { class: "check" },
    element("input", {
      id,
      type: "checkbox",
      checked,
      onchange: (event) => onchange?.(event.target.checked),
    }),
    title,
  );

/** `options` are pairs of a value and its title. */
export const choice = (id, options, value, onchange) =>
  element(
    "select",
    { id, value, onchange: (event) => onchange?.(event.target.value) },
    options.map(([each, title]) => element("option", { value: each }, title)),
  );

/** A text box that suggests some values and takes any other. */
export const suggesting = (id, values, more) => [
  element("input", { id, list: `${id}-values`, autocomplete: "off", dir: "auto", ...more }),
  element(
    "datalist",
    { id: `${id}-values` },
    values.map((value) => element("option", { value })),
  ),
];

let fading = null;

/** Say briefly what has just happened, also to a screen reader. */
export function announce(text) {
  byId("status").textContent = visible(text);
  clearTimeout(fading);
  fading = setTimeout(() => (byId("status").textContent = ""), 5000);
}

/** Show a fault until it is dealt with. Without a text, take it away. */
export function showProblem(text = "") {
  byId("problem").textContent = visible(text);
}
