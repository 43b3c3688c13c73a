// The panel of the chosen word: what the model says of it, and the coders' labels.
import { columnNamed, columns, LEMMA, plainColumns, valueIn } from "../corpus/columns.js";
import {
  expressionOf,
  page,
  SCORE_STEPS,
  sentenceOf,
  spelling,
  textOf,
  words,
  wordsOfSentence,
} from "../corpus/words.js";
import { stretchAround } from "../labels/places.js";
import {
  AGREED,
  codesSaid,
  edit,
  isInConflict,
  labelBy,
  ownLabel,
  session,
  visibleLabels,
} from "../labels/store.js";
import { asCoder } from "./coder.js";
import { CODES, codeField, codesInWords } from "./codes.js";
import {
  bar,
  button,
  byId,
  element,
  field,
  inLanguage,
  named,
  note,
  paragraph,
  refill,
  subheading,
} from "./dom.js";
import { flat, number, shownValue } from "./format.js";
import { ANSWERS, answerButtons, answerName, keyCap, once } from "./keys.js";
import { context } from "./marks.js";
import { linesLink, redraw, selected, state, textLink } from "./state.js";

function change(word, changes, coder) {
  asCoder(() => {
    edit([word], changes, coder);
    redraw();
  });
}

export const decide = (word, label) => change(word, { label });

// A code or a note on a word with no label yet confirms what the page shows.
const code = (word, changes) =>
  asCoder(() => {
    const label = ownLabel(word)?.label ?? (changes.codes ? 1 : words.marked[word] || "unsure");
    edit([word], { label, ...changes });
    dispatchEvent(new Event("relabel"));
  });

function verdict(word) {
  const score = words.score[word] < 0 ? null : number(words.score[word] / SCORE_STEPS, 4);
  const hidden = words.marked[word] && !selected().marked[word] ? ", hidden by a filter" : "";
  const kind = words.marked[word] ? `Metaphor${hidden}` : "Not marked";
  if (words.checked[word]) return `${kind}, by the coders. The model's score: ${score ?? "none"}`;
  return score === null ? "Not judged" : `${kind}: score ${score}`;
}

function fact(column, word) {
  const value = shownValue(column, valueIn(column, word));
  if (value === null || value === "no") return null;
  const everyUse = () => linesLink({ lemma: value }, named(value), { lines: "uses" });
  const scale = column.scale && element("span", { class: "note" }, ` (${column.scale})`);
  return [
    element("dt", { title: column.description }, column.title),
    element("dd", {}, column === LEMMA ? everyUse() : named(value), scale),
  ];
}

function profiles(word) {
  const given = columns.filter((column) => column.type === "profile" && valueIn(column, word));
  if (!given.length) return null;
  const values = given.map((column) => valueIn(column, word));
  const row = (name, n) =>
    element(
      "tr",
      {},
      element("th", { scope: "row", class: "words" }, name.replace("_", "/")),
      values.map((each) => element("td", {}, number(each[n], 1))),
    );
  const head = ["", ...given.map((column) => column.title)];
  return [
    subheading("Sensorimotor strength"),
    note("Predicted, from 0 to 5. It describes the word, and is not the reason for a mark."),
    element(
      "table",
      {},
      element(
        "tr",
        {},
        head.map((title) => element("th", { scope: "col" }, title)),
      ),
      page.dimensions.map(row),
    ),
  ];
}

/** The first and last word of a word's expression, as this coder or else the study has it. */
export function extentOf(word) {
  const own = ownLabel(word)?.codes.expression;
  return (own && stretchAround(word, own)) || expressionOf(word) || [word, word];
}

function extentField(word) {
  const [first, last] = extentOf(word);
  const [start, end] = wordsOfSentence(textOf(word), sentenceOf(word));
  const move = (id, sign, title, from, to) => {
    const set = () =>
      change(word, {
        label: ownLabel(word)?.label ?? 1,
        codes: { expression: flat(spelling(from, to)) },
      });
    const disabled = from < start || from > word || to < word || to >= end;
    return button(id, sign, set, { disabled, title, "aria-label": title, class: "small" });
  };
  return element(
    "div",
    { class: "field" },
    element("span", {}, "Expression"),
    element(
      "div",
      { class: "extent", dir: textOf(word).dir },
      move("extent-earlier", "+", "Add the word before", first - 1, last),
      move("extent-later", "−", "Drop the first word", first + 1, last),
      element("q", { id: "extent" }, spelling(first, last)),
      move("extent-shorter", "−", "Drop the last word", first, last - 1),
      move("extent-longer", "+", "Add the word after", first, last + 1),
    ),
  );
}

function codingForm(word) {
  const own = ownLabel(word);
  const fieldOf = (each) => {
    const column = each.column ?? columnNamed(each.name);
    const set = (value) => code(word, { codes: { [each.name]: value } });
    return codeField("word", each, own?.codes[each.name], column && valueIn(column, word), set);
  };
  const noteBox = element("textarea", {
    id: "word-note",
    rows: 2,
    dir: "auto",
    value: own?.note ?? "",
    onchange: (event) => code(word, { note: event.target.value.trim() }),
  });
  return [subheading("Your coding"), CODES.map(fieldOf), extentField(word), field("Note", noteBox)];
}

/** Each coder's label of a word, with a button that makes it the agreed one if they differ. */
export function labelList(word, prefix) {
  const isCoded = ([name]) => visibleLabels(word).some(({ codes }) => name in codes);
  const agreedCodes = (label) =>
    Object.fromEntries(Object.entries(codesSaid(word, label)).filter(isCoded));
  const item = (each, n) => {
    const agree = () => change(word, { ...each, codes: agreedCodes(each), draw: "" }, AGREED);
    const reopen = () => change(word, { label: null }, AGREED);
    return element(
      "li",
      {},
      element("b", {}, named(each.coder)),
      `: ${[answerName(each.label), codesInWords(each)].filter(Boolean).join(", ")} `,
      isInConflict(word) &&
        button(`${prefix}-agree-${n}`, "Agree on this", once(agree), { class: "small" }),
      each === labelBy(AGREED, word) &&
        button(`${prefix}-reopen`, "Reopen", once(reopen), { class: "small" }),
    );
  };
  return element("ul", { class: "coders" }, visibleLabels(word).map(item));
}

export function showOwnAnswer(word) {
  const own = ownLabel(word);
  for (const { id, label } of ANSWERS) byId(`word-${id}`).ariaPressed = own?.label === label;
  byId("word-undo").disabled = !own;
}

function answers(word) {
  const withdraw = button("word-undo", ["Undo", keyCap("u")], () => decide(word, null), {
    "aria-keyshortcuts": "u",
  });
  const hasOthers = visibleLabels(word).some((each) => each.coder !== session.coder);
  return [
    element(
      "div",
      { class: "bar answers" },
      answerButtons("word", null, (label) => decide(word, label)),
      withdraw,
    ),
    hasOthers && labelList(word, "word"),
  ];
}

function wholeSentence(word) {
  const [before, after] = context(word, word, 400);
  const attributes = { class: "quotation sentence", ...inLanguage(textOf(word)) };
  return element("p", attributes, before, element("b", {}, spelling(word)), after);
}

export function drawPanel(word, close) {
  const place = state.view !== "text" && [
    element("dt", {}, "Text"),
    element("dd", {}, textLink(textOf(word), word)),
  ];
  refill(
    byId("panel"),
    bar(
      element("h2", { dir: "auto" }, spelling(word)),
      button("close", "Close", close, { class: "quiet" }),
    ),
    paragraph(element("span", { id: "verdict", role: "status" }, verdict(word))),
    answers(word),
    state.view === "search" && wholeSentence(word),
    element(
      "dl",
      {},
      plainColumns.map((column) => fact(column, word)),
      place,
    ),
    codingForm(word),
    profiles(word),
  );
  showOwnAnswer(word);
}
