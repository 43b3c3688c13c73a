// How numbers, names and users' text are written.
const formats = new Map();

export function number(value, digits = 0) {
  if (value == null) return "–";
  if (!formats.has(digits)) {
    const options = { minimumFractionDigits: digits, maximumFractionDigits: digits };
    formats.set(digits, new Intl.NumberFormat("en", options));
  }
  return formats
    .get(digits)
    .format(value)
    .replace(/^-(?=[0.]+$)/, "");
}

export const counted = (count, noun, plural = `${noun}s`) =>
  `${number(count)} ${count === 1 ? noun : plural}`;
export const range = (low, high, digits = 1) =>
  low == null ? "–" : `${number(low, digits)} to ${number(high, digits)}`;
export const percent = (share) => (share == null ? "–" : `${number(100 * share)}%`);
export const pValue = (p) => (p != null && p < 0.001 ? "< 0.001" : number(p, 3));
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const listed = (items, type = "conjunction") =>
  new Intl.ListFormat("en", { type }).format(items);
const { compare } = new Intl.Collator("en", { numeric: true });
const asNumber = (text) =>
  /\d/.test(text) ? Number(String(text).replace(/,(?=\d{3})/g, "")) : NaN;

/** Numbers come first, in their own order, so that -2 is before 1.25, and that before 1.5. */
export function byName(a, b) {
  const [x, y] = [a, b].map(asNumber);
  return Number.isNaN(x) - Number.isNaN(y) || x - y || compare(a, b);
}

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

/** A column's value, for a reader. */
export function shownValue(column, value) {
  if (value == null) return null;
  if (column.type === "number") return number(value, column.digits);
  if (column.type === "flag") return value ? "yes" : "no";
  if (column.name === "pos") return TAG_NAMES[value] ?? value;
  return column.name === "domain" ? value.toLowerCase().replaceAll("_", " ") : value;
}

/** Spell out control characters, as `common/safe_text.py` does. */
export const visible = (text) =>
  text.replace(
    /[\0-\b\v\x0e-\x1f\x7f-\x9f]/g,
    (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );

/** A cell without the apostrophe that kept a spreadsheet from reading it as a formula. */
export const asTyped = (cell) => cell.replace(/^'(?=\s*[=+@-])/, "");

// What Python's `str.split` takes for white space.
const SPACE = /[\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+/;

/** The text on one line, as the study's tables hold a sentence. */
export const flat = (text) => visible(text.split(SPACE).filter(Boolean).join(" "));

/** A year, or the date that a year with a fraction stands for. */
export function timeName(time) {
  if (Number.isInteger(time)) return String(time);
  const [start, end] = [0, 1].map((more) => new Date(0).setUTCFullYear(Math.floor(time) + more));
  return new Date(start + (time - Math.floor(time)) * (end - start) + 1000)
    .toISOString()
    .split("T")[0];
}

export const periodName = (from, to) =>
  from === to ? timeName(from) : `${timeName(from)} to ${timeName(to)}`;
