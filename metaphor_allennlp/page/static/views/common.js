// Columns and notes that several views share.
import { lemmaOf } from "../corpus/columns.js";
import { commonest, tally } from "../corpus/selection.js";
import { element, joined, named } from "../ui/dom.js";
import { number } from "../ui/format.js";
import { isFiltered, linesLink } from "../ui/state.js";
import { numberColumn } from "../ui/table.js";

export const RATE = "Per 1,000 words";
const LEMMAS = 5;

/** A count that leads to its lines. Each row has `only`, the conditions that select them. */
export const countColumn = (title, key, linkTo = linesLink, more = {}) =>
  numberColumn(title, key, 0, {
    cell: (row) =>
      row[key] && row.only ? linkTo(row.only, number(row[key]), more) : number(row[key]),
  });

/** The commonest lemmas among a row's `list` of words. */
export function lemmasColumn() {
  const top = (row) => (row.lemmas ??= commonest(tally(row.list, lemmaOf)).slice(0, LEMMAS));
  const item =
    (row) =>
    ([lemma, count]) =>
      linesLink({ ...row.only, lemma }, [
        named(lemma),
        element("small", {}, `\u00a0${number(count)}`),
      ]);
  return {
    title: "Commonest lemmas",
    value: (row) =>
      top(row)
        .map(([lemma, count]) => `${lemma} (${count})`)
        .join(", "),
    cell: (row) => element("span", { class: "lemmas" }, joined(top(row).map(item(row)), " ")),
  };
}

/** For a table that the study computed, while a filter is on. */
export const unfilteredNote = () =>
  isFiltered() && element("strong", { class: "caution" }, " Your filters do not apply here.");

export const NO_INTERVALS =
  "The study gives intervals for its own counts, so a filtered count has none.";
