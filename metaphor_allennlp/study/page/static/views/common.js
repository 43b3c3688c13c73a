// Columns and notes that several views share.
import { isModelOnly } from "../corpus/columns.js";
import { commonestLemmas } from "../corpus/selection.js";
import { element, joined, named } from "../ui/dom.js";
import { number } from "../ui/format.js";
import { isFiltered, linesLink, studyLink } from "../ui/state.js";
import { numberColumn, textColumn } from "../ui/table.js";

export const RATE = "Per 1,000 words";
const LEMMAS = 5;

/** A count that leads to its lines. Each row has `only`, the conditions that select them. */
export const countColumn = (title, key, linkTo = linesLink, more = {}) =>
  numberColumn(title, key, 0, {
    cell: (row) =>
      row[key] && row.only ? linkTo(row.only, number(row[key]), more) : number(row[key]),
  });

const countOf = (name, count, only, linkTo) =>
  linkTo(only, [named(name), element("small", {}, `\u00a0${number(count)}`)]);

/** The commonest lemmas among a row's `list` of words. */
export function lemmasColumn() {
  const top = (row) => (row.lemmas ??= commonestLemmas(row.list).slice(0, LEMMAS));
  const item =
    (row) =>
    ([lemma, count]) =>
      countOf(lemma, count, { ...row.only, lemma }, linesLink);
  return {
    title: "Commonest lemmas",
    value: (row) =>
      top(row)
        .map(([lemma, count]) => `${lemma} (${count})`)
        .join(", "),
    cell: (row) => element("span", { class: "lemmas" }, joined(top(row).map(item(row)), " ")),
  };
}

/** A study's cell such as `attack (12), fight (7)`, in which each count leads to its lines. */
export function countLinks(row, key, column = "lemma") {
  const item = ([, value, count]) =>
    countOf(value, Number(count), { ...row.only, [column]: value }, studyLink);
  const items = Array.from((row[key] ?? "").matchAll(/(.+?) \((\d+)\)(?:, |$)/g), item);
  return element("span", { class: "lemmas" }, joined(items, " "));
}

export const countsColumn = (title, key, column) =>
  textColumn(title, key, { cell: (row) => countLinks(row, key, column) });

/** For a table that the study computed, while the page counts something else. */
export const unfilteredNote = () =>
  element(
    "strong",
    { class: "caution" },
    isFiltered() && " Your filters do not apply here.",
    isModelOnly() &&
      " This takes in the coders' labels, which its lines do not while you work blind.",
  );

export const NO_INTERVALS =
  "The study gives intervals only for its own counts, and these are others.";
