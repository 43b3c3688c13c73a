// What the views are built from. The user's text only ever goes into text nodes.
import { addressOf, change, DEFAULTS, selected, state } from "./app.js";
import { FUNCTION_TAGS, has, languagesWith, page, spelling, texts, words } from "./data.js";
import { labels, visible } from "./labels.js";

export const byId = (id) => document.getElementById(id);

export function filled(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made[name] = value;
    else if (value != null && value !== false) made.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child) made.append(typeof child === "string" ? visible(child) : child);
  }
  return made;
}
export const element = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);
export const shape = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
export const heading = (text) => element("h2", {}, text);
export const note = (...children) => element("p", { class: "note" }, children);
export const named = (name) => element("bdi", {}, name);
export const link = (changes, ...children) => element("a", { href: addressOf(changes) }, children);
export const button = (id, label, onclick, more) =>
  element("button", { id, type: "button", onclick, ...more }, label);
export const inLanguage = (text) => ({ lang: text.lang, dir: text.dir });
export const textLink = (text, word = -1) =>
  filled(
    link({ view: "text", text: text.number, word }, named(text.title)),
    { title: visible(text.name) },
    [],
  );

const formats = [0, 1, 2, 3, 4].map(
  (digits) =>
    new Intl.NumberFormat("en", { minimumFractionDigits: digits, maximumFractionDigits: digits }),
);
export const number = (value, digits = 0) =>
  value == null ? "–" : formats[digits].format(value).replace(/^-(?=[0.]+$)/, "");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const range = (low, high, digits = 1) => `${number(low, digits)} to ${number(high, digits)}`;
export const plainName = (name) => name.toLowerCase().replaceAll("_", " ");
const TAG_NAMES = {
  ADJ: "adjective",
  ADP: "preposition",
  ADV: "adverb",
  AUX: "auxiliary",
  CCONJ: "conjunction",
  DET: "determiner",
  INTJ: "interjection",
  NOUN: "noun",
  NUM: "numeral",
  PART: "particle",
  PRON: "pronoun",
  PROPN: "proper noun",
  PUNCT: "punctuation",
  SCONJ: "subordinator",
  SYM: "symbol",
  VERB: "verb",
  X: "other",
};
export const tagName = (tag) => TAG_NAMES[tag] ?? tag;

// A cell is its content, or a <td> or <th> that is already made.
export function table(header, rows, caption) {
  const made = (tag, content, scope) =>
    content instanceof HTMLTableCellElement ? content : element(tag, { scope }, content);
  const row = ([first, ...rest]) =>
    element(
      "tr",
      {},
      made("th", first, "row"),
      rest.map((each) => made("td", each)),
    );
  const head = element(
    "thead",
    {},
    element(
      "tr",
      {},
      header.map((each) => made("th", each, "col")),
    ),
  );
  const body = element("tbody", {}, rows.map(row));
  return [
    element("div", { class: "scroll" }, element("table", {}, head, body)),
    caption && note(caption),
  ];
}

// A column of a table that is a plot, with its axis in the header. The figures stand beside it.
export function plotColumn(values, fromZero = false) {
  const known = values.filter((value) => value != null);
  const lowest = fromZero || !known.length ? 0 : known.reduce((a, b) => Math.min(a, b));
  const highest = known.reduce((a, b) => Math.max(a, b), lowest + 0.5);
  const power = 10 ** Math.floor(Math.log10((highest - lowest) / 4));
  const step = power * [1, 2, 5, 10].find((times) => 4 * times * power >= highest - lowest);
  const [from, to] = [Math.floor(lowest / step), Math.ceil(highest / step)];
  const x = (value) => `${(100 * (value / step - from)) / (to - from)}%`;
  const ticks = Array.from({ length: to - from + 1 }, (_, n) => (from + n) * step);
  const holder = (tag, shapes) =>
    element(tag, { class: "plot", "aria-hidden": true }, shape("svg", {}, shapes));
  return {
    axis: holder(
      "th",
      ticks.map((tick) => shape("text", { x: x(tick), y: "75%" }, number(tick, step < 1 ? 1 : 0))),
    ),
    cell: (...shapes) => holder("td", shapes),
    dot: (value) =>
      value != null && shape("circle", { class: "dot", cx: x(value), cy: "50%", r: 3 }),
    bar: (value) => value != null && shape("rect", { y: "30%", width: x(value), height: "40%" }),
    interval: ({ value, low, high }, kind) => [
      low != null && shape("line", { class: kind, x1: x(low), x2: x(high), y1: "50%", y2: "50%" }),
      value != null && shape("circle", { class: kind, cx: x(value), cy: "50%", r: 4.5 }),
    ],
  };
}

export function wordElement(word) {
  const label = labels.get(word);
  const isMark = label ?? selected().marked[word];
  const made = document.createElement(isMark ? "mark" : "span");
  made.textContent = visible(spelling(word));
  made.dataset.word = word;
  if (label !== undefined) made.className = label ? "accepted" : "rejected";
  else if (isMark && !state.pos && FUNCTION_TAGS.includes(page.tags[words.tag[word]]))
    made.className = "faint";
  else if (isMark && words.novelty[word] >= words.freshFrom) made.className = "fresh";
  return made;
}

export function moreButton(total, id = "more") {
  const more = () => change({ shown: state.shown + DEFAULTS.shown });
  return (
    total > state.shown &&
    element("p", {}, button(id, `Show more (${number(total - state.shown)} left)`, more))
  );
}

export function whatIsMissing() {
  const names = { lemma: "lemmas", pos: "parts of speech", novelty: "novelty", domain: "domains" };
  const all = [...new Set(texts.filter((text) => text.words).map((text) => text.lang))];
  const gaps = Object.entries(names).flatMap(([name, shown]) => {
    const without = all.filter((code) => !languagesWith[name].has(code));
    return without.length ? [has(name) ? `${shown} (for ${without.join(", ")})` : shown] : [];
  });
  const listed = new Intl.ListFormat("en", { type: "disjunction" }).format(gaps);
  return gaps.length > 0 && note(`The model gave no ${listed}, so what rests on that is left out.`);
}

export const meaning = () =>
  element(
    "p",
    {},
    "A mark says that the model takes a word to be used as a metaphor here, which may be a worn one that no reader would notice. ",
    "Its score, from 0 to 1, is how sure the model is, and not how strong or fresh the metaphor is.",
  );
