// A text, the panel of the chosen word, and the keys that move among words.
import { announce, draw, saveSoon, selected, showLabelCount, state } from "./app.js";
import {
  endOf,
  firstWordFrom,
  groups,
  has,
  lemmaOf,
  levelIn,
  MISSING,
  page,
  rank,
  rateOf,
  STEPS,
  spelling,
  stretch,
  textOf,
  texts,
  words,
} from "./data.js";
import { labels, setLabel, visible } from "./labels.js";
import { answer, stepBack } from "./lists.js";
import {
  byId,
  element,
  inLanguage,
  link,
  meaning,
  named,
  note,
  number,
  plainName,
  table,
  tagName,
  textLink,
  whatIsMissing,
  wordElement,
} from "./parts.js";

const PART = 1000; // Words. A longer text is shown in parts, which end with a sentence.
export const [main, aside, panel] = ["main", "aside", "#panel"].map((name) =>
  document.querySelector(name),
);

// Where each part begins.
function partsOf(text) {
  const starts = [0];
  for (let word = text.first + PART; word < text.end - PART / 2; word += PART) {
    starts.push(text.edges[rank(text.edges, words.start[word]) - 1]);
  }
  return [...new Set(starts)];
}

export function textView(whole = false) {
  const text = texts[state.text];
  if (!text) return [note("There is no text.")];
  const starts = whole ? [0] : partsOf(text);
  const chosen = state.word >= text.first && state.word < text.end;
  const part = chosen
    ? rank(starts, words.start[state.word]) - 1
    : Math.max(0, Math.min(state.part, starts.length - 1));
  const [from, to] = [starts[part], starts[part + 1] ?? Infinity];
  const body = element("div", { class: "text", ...inLanguage(text) });
  let done = from;
  for (
    let word = firstWordFrom(text, from);
    word < text.end && words.start[word] < to;
    done = endOf(word++)
  ) {
    body.append(visible(stretch(text, done, words.start[word])), wordElement(word));
  }
  body.append(visible(stretch(text, done, to)));

  const { value, count, size } = rateOf([text.number], selected());
  const rate = size
    ? `${number(value, 1)} metaphors per 1,000 words (${number(count)} of ${number(size)})`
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
      { class: "heading bar" },
      element("h2", { title: visible(text.name), dir: "auto" }, text.title),
      groups.length > 1 && named(groups[text.group].name),
      element("p", { class: "rate" }, rate),
    ),
    texts.length === 1 && [meaning(), whatIsMissing()],
    legend(),
    paging(),
    body,
    paging(),
  );
}

function legend() {
  const kinds = [
    ["mark", null, "metaphor"],
    has("novelty") && ["mark", "fresh", "among the freshest"],
    has("pos") && ["mark", "faint", "preposition or the like"],
    ["mark", "accepted", "you said yes"],
    ["span", "rejected", "you said no"],
  ];
  const sample = ([tag, kind, text]) => [element(tag, { class: kind }, text), " "];
  return element("p", { class: "note legend" }, kinds.filter(Boolean).map(sample));
}

export const shownWord = (word) => main.querySelector(`[data-word="${word}"]`);

// The words of a view are one tab stop, which follows the chosen word.
export function placeTabStop() {
  for (const each of main.querySelectorAll("[data-word][tabindex]")) {
    each.classList.remove("chosen");
    each.tabIndex = -1;
  }
  const chosen = shownWord(state.word);
  chosen?.classList.add("chosen");
  (chosen ?? main.querySelector("[data-word]"))?.setAttribute("tabindex", 0);
  if (!chosen) panel.hidden = true;
}

export function choose(word, block = "nearest") {
  state.word = word;
  if (!shownWord(word)) draw();
  placeTabStop();
  panel.hidden = false;
  describe(word);
  aside.scrollTop = 0;
  shownWord(word).focus({ preventScroll: true });
  shownWord(word).scrollIntoView({ block });
  saveSoon();
}

function closePanel() {
  panel.hidden = true;
  shownWord(state.word)?.focus();
  saveSoon();
}

function decide(label) {
  setLabel(state.word, label);
  const old = shownWord(state.word);
  const hadFocus = document.activeElement === old;
  old.replaceWith(wordElement(state.word));
  placeTabStop();
  if (hadFocus) shownWord(state.word).focus();
  describe(state.word);
  showLabelCount();
}

export function describe(word) {
  const { marked } = selected();
  const level = levelIn(textOf(word), selected().level);
  const score = words.score[word];
  const shown = level % 10 ? number(score / STEPS, 4) : number(Math.floor(score / 10) / 1000, 3);
  const kind = marked[word]
    ? "Metaphor"
    : score >= level
      ? "Metaphor, hidden by a filter"
      : "Not marked";
  const own = labels.has(word) ? `. You said ${labels.get(word) ? "metaphor" : "literal"}.` : "";
  byId("word").textContent = visible(spelling(word));
  byId("verdict").textContent = score < 0 ? `Not judged${own}` : `${kind}: score ${shown}${own}`;
  announce(byId("verdict").textContent);
  byId("yes").textContent = score >= level ? "Accept" : "Add a mark";
  byId("no").textContent = score >= level ? "Reject" : "Literal";
  byId("yes").ariaPressed = labels.get(word) === 1;
  byId("no").ariaPressed = labels.get(word) === 0;

  const [domain, family] = page.domains[words.domain[word]];
  const tag = page.tags[words.tag[word]];
  const facts = [
    [
      has("lemma") ? "Lemma" : "Word",
      link({ view: "search", query: lemmaOf(word), literal: 1 }, named(lemmaOf(word))),
    ],
    ["Part of speech", tag && tagName(tag)],
    ["Novelty", words.novelty[word] !== MISSING && number(words.novelty[word] / 100, 2)],
    ["Domain", domain && plainName(family ? `${domain} (${family})` : domain)],
    ["Text", state.view !== "text" && textLink(textOf(word), word)],
  ];
  const pair = ([name, value]) => value && [element("dt", {}, name), element("dd", {}, value)];
  byId("about").replaceChildren(
    element("div", {}, element("dl", {}, facts.map(pair)), senses(word)),
  );
}

function senses(word) {
  if (!words.described?.[word]) return null;
  const count = page.dimensions.length;
  const first = 2 * count * words.described.subarray(0, word).reduce((a, b) => a + b, 0);
  const row = (name, n) => [
    name.replace("_", "/"),
    ...[0, count].map((side) => number(words.senses[first + side + n] / 10, 1)),
  ];
  const caption =
    "Predicted sensorimotor strength, 0 to 5. It describes the word, and is not the reason for a mark.";
  return table(["Sense or action", "Alone", "Here"], page.dimensions.map(row), caption);
}

// In a list, every arrow goes to the next line. In a text, ↑ and ↓ go by marks, also across parts.
function neighbour(word, key) {
  const text = textOf(word);
  const vertical = key === "ArrowUp" || key === "ArrowDown";
  const forward = vertical ? key === "ArrowDown" : (key === "ArrowRight") === (text.dir === "ltr");
  const step = forward ? 1 : -1;
  if (state.view !== "text") {
    const listed = [...main.querySelectorAll("[data-word]")].map((each) =>
      Number(each.dataset.word),
    );
    return listed[listed.indexOf(word) + step] ?? word;
  }
  for (let next = word + step; next >= text.first && next < text.end; next += step) {
    if (!vertical || selected().marked[next] || labels.has(next)) return next;
  }
  return word;
}

const LABEL_KEYS = { y: 1, n: 0, u: null };

function onKey(event) {
  const { key, target } = event;
  if (event.altKey || event.ctrlKey || event.metaKey || target.matches("input, select")) return;
  const label = LABEL_KEYS[key.toLowerCase()];
  const onWord = target.dataset.word !== undefined;
  if (state.view === "sample") {
    if (event.repeat) return;
    if (label != null) answer(label);
    else if (key === "ArrowLeft") stepBack();
    return;
  }
  if (key === "Escape" && !panel.hidden) closePanel();
  else if (!onWord && (panel.hidden || !aside.contains(target))) return;
  else if (label !== undefined) decide(label);
  else if (key.startsWith("Arrow")) choose(neighbour(state.word, key));
  else if (onWord && (key === "Enter" || key === " ")) {
    choose(state.word);
    byId("yes").focus();
  } else return;
  event.preventDefault();
}

export function listenToReader() {
  const wordOf = (event) => Number(event.target.dataset.word ?? -1);
  main.addEventListener(
    "click",
    (event) => wordOf(event) >= 0 && getSelection().isCollapsed && choose(wordOf(event)),
  );
  main.addEventListener(
    "focusin",
    (event) => wordOf(event) >= 0 && wordOf(event) !== state.word && choose(wordOf(event)),
  );
  document.addEventListener("keydown", onKey);
  byId("close").onclick = closePanel;
  for (const [id, label] of Object.entries({ yes: 1, no: 0, undo: null }))
    byId(id).onclick = () => decide(label);
}
