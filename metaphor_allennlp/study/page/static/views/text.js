// One text: its words with their marks, where its metaphors cluster, and its chains.

import { columnNamed, SOURCE } from "../corpus/columns.js";
import { CONTENT, MAPPED } from "../corpus/items.js";
import { perThousand, rateOf } from "../corpus/selection.js";
import {
  endOf,
  expressionOf,
  firstWordFrom,
  groups,
  rank,
  sentenceOf,
  stretch,
  study,
  texts,
  words,
} from "../corpus/words.js";
import { element, inLanguage, named, note } from "../ui/dom.js";
import { figure } from "../ui/figure.js";
import { counted, number, visible } from "../ui/format.js";
import { legend, wordElement } from "../ui/marks.js";
import { addressOf, isFiltered, linesLink, link, selected, state, studyLink } from "../ui/state.js";
import { numberColumn, table, textColumn } from "../ui/table.js";
import { countColumn, countsColumn, RATE, unfilteredNote } from "./common.js";

const PART = 1000; // Words. A longer text is shown in parts, which end with a sentence.
const [BARS, LEAST_BAR] = [60, 25];

const ofText = (rows, text) => (rows ?? []).filter((row) => row.text === text.number);

// The offset at which each part begins.
function partsOf(text) {
  const starts = [0];
  for (let word = text.first + PART; word < text.end - PART / 2; word += PART) {
    starts.push(text.edges[sentenceOf(word)]);
  }
  return [...new Set(starts)];
}

function passage(text, from, to) {
  const selection = selected();
  const body = element("div", { class: "text", ...inLanguage(text) });
  const clusters = ofText(study?.clusters, text);
  const clusterOf = (word) => clusters.find(({ first, last }) => word >= first && word <= last);
  let [done, outer, cluster] = [from, body, undefined];
  const gapBefore = (word) => visible(stretch(text, done, words.start[word]));
  for (let word = firstWordFrom(text, from); word < text.end && words.start[word] < to; ) {
    (cluster === clusterOf(word) ? outer : body).append(gapBefore(word));
    if (cluster !== clusterOf(word)) {
      cluster = clusterOf(word);
      outer = cluster ? body.appendChild(element("span", { class: "cluster" })) : body;
    }
    const [first, last] = [word, expressionOf(word)?.[1] ?? word];
    const isShown = last > first && selection.marked.subarray(first, last + 1).includes(1);
    const holder = isShown ? outer.appendChild(element("span", { class: "expression" })) : outer;
    for (; word <= last; done = endOf(word++)) {
      holder.append(word > first ? gapBefore(word) : "", wordElement(word, selection));
    }
  }
  body.append(visible(stretch(text, done, to)));
  return body;
}

function density(text) {
  const { marked, counted: isCounted } = selected();
  const size = Math.max(LEAST_BAR, Math.ceil(text.words / BARS));
  if (text.words < 8 * LEAST_BAR) return null;
  const stretchOf = (first, last, title) => ({
    from: first - text.first,
    to: last + 1 - text.first,
    title,
    href: addressOf({ word: first }),
  });
  const count = Math.floor(text.words / size);
  const bars = Array.from({ length: count }, (_, n) => {
    const [first, end] = [n, n + 1].map(
      (each) => text.first + Math.round((each * text.words) / count),
    );
    const [marks, among] = [marked, isCounted].map((flags) =>
      flags.subarray(first, end).reduce((a, b) => a + b, 0),
    );
    const title = `${counted(marks, "metaphor")} in ${counted(among, "word")}`;
    return { ...stretchOf(first, end - 1, title), rate: perThousand(marks, among) ?? 0 };
  });
  const clusters = isFiltered() ? [] : ofText(study?.clusters, text); // They are of the study's marks.
  const bands = clusters.map(({ first, last }) => ({
    ...stretchOf(first, last, "A cluster"),
    isBand: true,
  }));
  return figure({
    id: "density",
    title: "Metaphors through the text",
    caption: "Click the chart to read from there.",
    chart: { kind: "density", rows: [...bars, ...bands], unit: RATE, subtitle: text.title },
  });
}

const CLUSTERS = {
  id: "clusters",
  title: "Clusters",
  caption: "Passages in which metaphors are denser than chance would make them in this text.",
  columns: [
    countsColumn("Sources", "sources", SOURCE?.name),
    countsColumn("Commonest lemmas", "lemmas"),
  ],
  conditions: () => ({ ...MAPPED, ...(columnNamed("is_content") && CONTENT) }),
};
const CHAINS = {
  id: "chains",
  title: "Chains",
  caption: "Different words from one source that follow each other closely.",
  columns: [textColumn("Source", "source"), textColumn("Lemmas", "sequence")],
  conditions: (row) => ({ [SOURCE.name]: row.source }),
};

function stretches(text, { id, title, caption, columns, conditions }) {
  const rows = ofText(study?.[id], text).map((row) => ({
    ...row,
    place: row.first - text.first + 1,
    only: { span: `${row.first}_${row.last}`, ...conditions(row) },
  }));
  const place = numberColumn("From word", "place", 0, {
    cell: (row) => link({ word: row.first }, number(row.place)),
  });
  return (
    rows.length > 0 &&
    table({
      id,
      title,
      caption: [caption, unfilteredNote()],
      columns: [
        place,
        numberColumn("Words", "words"),
        countColumn("Metaphors", "metaphors", studyLink),
        ...columns,
      ],
      rows,
    })
  );
}

export function textView() {
  const text = texts[state.text];
  if (!text) return note("There is no text.");
  const starts = state.printing ? [0] : partsOf(text);
  const isChosen = state.word >= text.first && state.word < text.end;
  const part = isChosen
    ? rank(starts, words.start[state.word]) - 1
    : Math.max(0, Math.min(state.part, starts.length - 1));
  const { rate, count, size } = rateOf([text], selected());
  const rateLine = size
    ? [
        linesLink({ text: text.number }, counted(count, "metaphor")),
        ` in ${counted(size, "word")}: ${number(rate, 1)} per 1,000`,
      ]
    : text.words
      ? "The filters leave none of its words"
      : "No words";
  const toPart = (step, label) => starts[part + step] != null && link({ part: part + step }, label);
  const toText = (step, label) =>
    texts[text.number + step] && link({ text: text.number + step }, label);
  const paging = () =>
    element(
      "div",
      { class: "bar paging" },
      toText(-1, "Previous text"),
      toPart(-1, "Previous part"),
      starts.length > 1 && `Part ${part + 1} of ${starts.length}`,
      toPart(1, "Next part"),
      toText(1, "Next text"),
    );
  return element(
    "article",
    {},
    element(
      "div",
      { class: "bar heading" },
      element("h2", { title: visible(text.name), dir: "auto" }, text.title),
      groups.length > 1 && named(groups[text.group]),
      element("p", { class: "rate" }, rateLine),
    ),
    density(text),
    legend(ofText(study?.clusters, text).length > 0),
    paging(),
    passage(text, starts[part], starts[part + 1] ?? Infinity),
    paging(),
    stretches(text, CLUSTERS),
    stretches(text, CHAINS),
  );
}
