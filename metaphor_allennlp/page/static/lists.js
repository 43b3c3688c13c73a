// The views that quote: the freshest metaphors, the concordance, and the sample.
import { announce, change, DEFAULTS, selected, state } from "./app.js";
import { has, page, sentenceAround, spelling, study, textOf, words } from "./data.js";
import { download, labels, setLabel } from "./labels.js";
import { ranked } from "./overview.js";
import {
  button,
  counted,
  element,
  heading,
  inLanguage,
  link,
  moreButton,
  named,
  note,
  number,
  plainName,
  textLink,
  wordElement,
} from "./parts.js";

const NEAR = 70;
const MOST_COMMON = 20;

function around(word, most) {
  const [before, after] = sentenceAround(word).map((part) => part.replace(/\s+/g, " "));
  return [
    before.length > most
      ? `…${before.slice(-most).replace(/^\S*(?= )|^[\udc00-\udfff]/, "")}`
      : before,
    after.length > most
      ? `${after.slice(0, most).replace(/(?<= )\S*$|[\ud800-\udbff]$/, "")}…`
      : after,
  ];
}

export function freshView() {
  if (!has("novelty"))
    return [heading("Freshest metaphors"), note("The model gave no novelty for these texts.")];
  const byNovelty = Array.from({ length: 201 }, () => []);
  for (const word of selected().list) byNovelty[100 - words.novelty[word]]?.push(word);
  const order = [].concat(...byNovelty);
  const line = (word) => {
    const [before, after] = around(word, 2 * NEAR);
    const [domain] = page.domains[words.domain[word]];
    const facts = [
      `novelty ${number(words.novelty[word] / 100, 2)}`,
      domain && plainName(domain),
    ].filter(Boolean);
    return element(
      "li",
      {},
      element("div", inLanguage(textOf(word)), before, wordElement(word), after),
      element("span", { class: "note" }, textLink(textOf(word), word), ` · ${facts.join(" · ")}`),
    );
  };
  return [
    heading("Freshest metaphors"),
    note(
      `${counted(order.length, "mark")}, by the model's guess at novelty: from 1 for a new metaphor to -1 for a worn one.`,
    ),
    element("ol", { class: "lines" }, order.slice(0, state.shown).map(line)),
    moreButton(order.length),
  ];
}

// A query is words or lemmas, in which * stands for any letters.
function matching(query) {
  const terms = query
    .normalize()
    .toLowerCase()
    .replaceAll("’", "'")
    .split(/\s+|,(?!\d)/)
    .filter(Boolean);
  const fits = (form, parts) => {
    if (parts.length === 1) return form === parts[0];
    if (!form.startsWith(parts[0])) return false;
    let place = 0;
    for (const part of parts.slice(0, -1)) {
      if (!form.includes(part, place)) return false;
      place = form.indexOf(part, place) + part.length;
    }
    return form.slice(place).endsWith(parts.at(-1));
  };
  const patterns = terms.map((term) => term.split("*"));
  if (!terms.length) return new Uint8Array(page.types.length).fill(1);
  return Uint8Array.from(page.types, ([form, lemma]) =>
    patterns.some((parts) => fits(form, parts) || fits(lemma.toLowerCase(), parts)),
  );
}

export function searchForm() {
  const query = element("input", {
    id: "query",
    type: "search",
    dir: "auto",
    oninput: () => change({ query: query.value, shown: DEFAULTS.shown }),
  });
  const literal = element("input", {
    id: "literal",
    type: "checkbox",
    oninput: () => change({ literal: Number(literal.checked) }),
  });
  query.value = state.query;
  literal.checked = state.literal;
  return [
    heading("Search"),
    element(
      "form",
      { class: "bar", role: "search", onsubmit: (event) => event.preventDefault() },
      element("label", {}, has("lemma") ? "Word or lemma " : "Word ", query),
      element("label", {}, literal, " Unmarked uses too"),
      element(
        "span",
        { class: "note" },
        "Several words find any of them, and * stands for any letters.",
      ),
    ),
  ];
}

// The first words that fit, how many there are, and the marks of each type of word.
function occurrences(fits, { counted, marked }, listed, most) {
  const { type } = words;
  const [found, ofType] = [[], new Int32Array(fits.length)];
  let uses = 0;
  for (let word = 0; word < type.length; word++) {
    const fitting = counted[word] & fits[type[word]];
    uses += fitting;
    ofType[type[word]] += fitting & marked[word];
    if (found.length < most && fitting & listed[word]) found.push(word);
  }
  return { found, uses, ofType, marks: ofType.reduce((a, b) => a + b, 0) };
}

export function searchView() {
  const listed = selected()[state.literal ? "counted" : "marked"];
  const { found, uses, ofType, marks } = occurrences(
    matching(state.query),
    selected(),
    listed,
    state.shown,
  );
  const ofLemma = new Map();
  for (const [code, [, lemma]] of page.types.entries())
    if (ofType[code]) ofLemma.set(lemma, (ofLemma.get(lemma) ?? 0) + ofType[code]);
  const common = ranked(ofLemma, ([, count]) => count).slice(0, MOST_COMMON);
  const line = (word) => {
    const [before, after] = around(word, NEAR);
    const parts = [
      element("span", { class: "before" }, before),
      wordElement(word),
      element("span", { class: "after" }, after),
    ];
    return element(
      "li",
      {},
      element("div", inLanguage(textOf(word)), parts),
      element("span", { class: "note" }, textLink(textOf(word), word)),
    );
  };
  return [
    element(
      "p",
      { id: "found" },
      uses ? `${counted(marks, "metaphor")} in ${counted(uses, "word")}.` : "No such word.",
    ),
    common.length > 1 &&
      element(
        "p",
        { class: "common" },
        "Most often: ",
        common.map(([lemma, count]) => [
          link({ query: lemma }, named(lemma), `\u00a0${number(count)}`),
          " ",
        ]),
      ),
    element("ol", { class: "lines concordance" }, found.map(line)),
    moreButton(state.literal ? uses : marks),
  ];
}

// The place in the sample of the word to judge: the first with no label, unless the reader went back.
function samplePlace() {
  const open = study.sample.findIndex((word) => !labels.has(word));
  return Math.min(open < 0 ? study.sample.length : open, state.item < 0 ? Infinity : state.item);
}

export function answer(label) {
  const place = samplePlace();
  if (place === study.sample.length) return;
  setLabel(study.sample[place], label);
  change({ item: state.item < 0 ? -1 : place + 1 });
  announce(document.querySelector("blockquote")?.dataset.spoken ?? "The sample is done.");
}

export const stepBack = () => change({ item: Math.max(0, samplePlace() - 1) });

export function sampleView() {
  const place = samplePlace();
  const word = study.sample[place];
  const done = study.sample.filter((each) => labels.has(each)).length;
  const back = button("back", "Back (←)", stepBack);
  const opening = [
    heading("Check the sample"),
    note(
      "These words were drawn at random, and the model's marks are hidden so that they do not sway you. ",
      "Stop when you like, download your labels, and give that file to ",
      element("code", {}, "allennlp study --checked"),
      ".",
    ),
    element(
      "p",
      { id: "progress" },
      element("progress", { max: study.sample.length, value: done, "aria-hidden": true }),
      ` ${number(done)} of ${number(study.sample.length)} checked`,
    ),
  ];
  if (word === undefined) {
    return [
      opening,
      element("p", {}, "The sample is done."),
      element("div", { class: "bar answers" }, button("save", "Download labels", download), back),
    ];
  }
  const [before, after] = sentenceAround(word);
  const spoken = `${spelling(word)}, in: ${before}${spelling(word)}${after}`;
  const choice = (id, text, label) =>
    button(id, text, () => answer(label), {
      "aria-pressed": labels.get(word) === label ? "true" : "false",
    });
  return [
    opening,
    element(
      "h3",
      {},
      `Word ${number(place + 1)}: is “`,
      named(spelling(word)),
      "” a metaphor here?",
    ),
    element(
      "div",
      { class: "bar answers" },
      choice("metaphor", "Metaphor (Y)", 1),
      choice("not-metaphor", "Literal (N)", 0),
      back,
    ),
    element(
      "blockquote",
      { ...inLanguage(textOf(word)), "data-spoken": spoken },
      before,
      element("strong", {}, spelling(word)),
      after,
    ),
  ];
}
