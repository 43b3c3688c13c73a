// The concordance: its form, what it found, and its lines.
import { plainColumns, valueIn } from "../corpus/columns.js";
import { concordance, inOrder, TOPIC } from "../corpus/lines.js";
import { commonestLemmas, select } from "../corpus/selection.js";
import {
  endOf,
  expressionOf,
  groups,
  metadataNames,
  SCORE_STEPS,
  sentenceAround,
  spelling,
  stretch,
  textOf,
  words,
} from "../corpus/words.js";
import {
  bar,
  choice,
  element,
  field,
  heading,
  inLanguage,
  joined,
  named,
  note,
} from "../ui/dom.js";
import { chips } from "../ui/filters.js";
import { counted, flat, number, shownValue } from "../ui/format.js";
import { context, wordElement } from "../ui/marks.js";
import { paged } from "../ui/paging.js";
import { tableButtons } from "../ui/saving.js";
import { change, isFiltered, link, state, textLink } from "../ui/state.js";
import { labelAllButton } from "./label_all.js";

const [NEAR, COMMONEST, FIRST_LINES] = [110, 12, 50];
const KINDS = [
  ["metaphors", "metaphors"],
  ["expressions", "expressions"],
  ["uses", "all uses"],
];
const ORDERS = [
  ["text", "text order"],
  ["left", "left word"],
  ["right", "right word"],
  ["group", "group"],
  ["score", "score"],
  ...plainColumns
    .filter(({ type }) => type === "text" || type === "number")
    .map(({ name, title }) => [name, title.toLowerCase()]),
];

export function searchForm() {
  const box = (name, placeholder) =>
    element("input", {
      id: name,
      type: "search",
      dir: "auto",
      placeholder,
      value: state[name],
      oninput: (event) => change({ [name]: event.target.value }),
    });
  const distances = [1, 2, 3, 5, 10, 20].map((each) => [each, counted(each, "word")]);
  return element(
    "form",
    { role: "search", onsubmit: (event) => event.preventDefault() },
    heading("Concordance"),
    element(
      "div",
      { class: "fields search" },
      field("Word, lemma or phrase", box("query", "storm, turn the tide, grow*"), {
        class: "field wide",
      }),
      TOPIC && field("About (topic)", box("topic")),
      field("Near the word", box("near")),
      field(
        "Within",
        choice("within", distances, state.within, (each) => change({ within: Number(each) })),
      ),
      field(
        "Show",
        choice("lines", KINDS, state.lines, (lines) => change({ lines })),
      ),
      field(
        "Sort by",
        choice("order", ORDERS, state.order, (order) => change({ order })),
      ),
    ),
  );
}

// A link to this search with something changed.
function variant(changes, ...content) {
  const { query, near, within, topic, lines, order, only } = state;
  return link({ query, near, within, topic, lines, order, only, ...changes }, content);
}

function summary({ lines, metaphors, uses, everywhere, hasQuery }) {
  if (hasQuery && !everywhere) return "No such word or phrase is in the texts.";
  const noun = { uses: "use", expressions: "expression" }[state.lines] ?? "metaphor";
  const total = element("b", { id: "count" }, counted(lines.length, noun));
  if (state.lines === "uses") {
    return [
      total,
      ", of which ",
      variant({ lines: "metaphors" }, `${number(metaphors.length)} marked`),
      ".",
    ];
  }
  return [
    total,
    hasQuery && [" in ", variant({ lines: "uses" }, counted(uses.length, "use"))],
    ".",
  ];
}

function hints(found, selection) {
  const limited = isFiltered() || Object.keys(state.only).length > 0;
  if (!found.hasQuery) return null;
  const hidden = limited ? concordance(state, select()).lines.length - found.lines.length : 0;
  const asTopic = { query: "", topic: state.query, lines: "metaphors" };
  const about =
    TOPIC && !state.topic ? concordance({ ...state, ...asTopic }, selection).lines.length : 0;
  return [
    hidden > 0 && [
      " Filters hide ",
      variant({ filters: {}, only: {} }, `${number(hidden)} more`),
      ".",
    ],
    about > 0 && [" It is the topic of ", variant(asTopic, counted(about, "metaphor")), "."],
  ];
}

function lemmaLinks({ lines, hasPhrases }) {
  if (state.lines === "expressions" || hasPhrases) return null;
  const common = commonestLemmas(lines).slice(0, COMMONEST);
  const item = ([lemma, count]) =>
    variant({ only: { ...state.only, lemma } }, named(lemma), `\u00a0${number(count)}`);
  return common.length > 1 && note("Most often: ", joined(common.map(item), " · "));
}

function lineOf(word, [first, last], selection) {
  const text = textOf(word);
  const [before, after] = context(first, last, NEAR);
  const found = [
    first < word && stretch(text, words.start[first], words.start[word]),
    wordElement(word, selection),
    word < last && stretch(text, endOf(word), endOf(last)),
  ];
  const sortedBy = plainColumns.find(({ name }) => name === state.order && name !== "lemma");
  const where = [
    sortedBy && shownValue(sortedBy, valueIn(sortedBy, word)),
    groups.length > 1 && named(groups[text.group]),
    textLink(text, word),
  ];
  return element(
    "li",
    {},
    element(
      "div",
      inLanguage(text),
      element("span", { class: "before" }, element("span", {}, before)),
      element("span", { class: "found" }, found),
      element("span", { class: "after" }, after),
    ),
    element("span", { class: "note where" }, joined(where.filter(Boolean), " · ")),
  );
}

function savedRows(lines, extentOf, { marked }) {
  const names = plainColumns.map(({ name }) => name);
  const header = [
    "file",
    "group",
    "left",
    "found",
    "right",
    "start",
    "end",
    "is_metaphor",
    "score",
  ];
  header.push("expression", ...names);
  header.push(...metadataNames.map((name) => (header.includes(name) ? `text_${name}` : name)));
  const row = (word) => {
    const [text, extent, expression] = [textOf(word), extentOf(word), expressionOf(word)];
    const [left, right] = sentenceAround(...extent).map(flat);
    return [
      ...[text.name, groups[text.group], left, flat(spelling(...extent)), right],
      ...[words.start[extent[0]], endOf(extent[1]), marked[word]],
      words.score[word] < 0 ? null : words.score[word] / SCORE_STEPS,
      expression && flat(spelling(...expression)),
      ...plainColumns.map((column) => valueIn(column, word)),
      ...metadataNames.map((name) => text.metadata[name]),
    ];
  };
  return [header, ...Array.from(lines, row)];
}

export function searchView() {
  const selection = select(state.filters, state.only);
  const found = concordance(state, selection);
  const lines = inOrder(found, state.order);
  const holder = element("ol", { class: "concordance" });
  const { query, near, topic, only, filters } = state;
  const more = paged({
    id: "lines",
    key: JSON.stringify([query, near, topic, only, filters]),
    holder,
    items: lines,
    first: FIRST_LINES,
    draw: (word) => lineOf(word, found.extentOf(word), selection),
  });
  const tools = lines.length > 0 && [
    labelAllButton(lines, found.extentOf),
    tableButtons("lines", "Concordance", () => savedRows(lines, found.extentOf, selection)),
  ];
  return [
    Object.keys(only).length > 0 && bar(element("span", { class: "note" }, "Only"), chips("only")),
    element(
      "div",
      { class: "title-line" },
      element("p", { id: "found" }, summary(found), hints(found, selection)),
      element("div", { class: "bar tools" }, tools),
    ),
    lemmaLinks(found),
    holder,
    more,
  ];
}
