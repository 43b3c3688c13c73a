// Draws words, with their marks and labels, in a text or a line of one.
import { columnNamed, valueIn } from "../corpus/columns.js";
import { sentenceAround, spelling, textOf, words } from "../corpus/words.js";
import { isInConflict, ownLabel, verdictOf, visibleLabels } from "../labels/store.js";
import { element, inLanguage } from "./dom.js";
import { visible } from "./format.js";

const [NOVELTY, CONTENT] = ["novelty", "is_content"].map(columnNamed);
const LABEL_CLASSES = { 1: "accepted", 0: "rejected", unsure: "doubted" };
let novelFrom = null;

// The novelty of the most novel tenth of the marks, as its column stores it.
function novelLevel() {
  const { data, missing } = NOVELTY;
  const found = data.filter((value, word) => value !== missing && words.marked[word]).sort();
  return Math.max(1, found[Math.floor(0.9 * found.length)] ?? 1);
}

function kindOfMark(word) {
  if (CONTENT && valueIn(CONTENT, word) === 0) return "faint";
  if (!NOVELTY) return "";
  novelFrom ??= novelLevel();
  return NOVELTY.data[word] >= novelFrom ? "novel" : "";
}

function kindOfLabel(word) {
  const labels = visibleLabels(word);
  if (!labels.length) return null;
  if (isInConflict(word)) return "disputed";
  return LABEL_CLASSES[verdictOf(labels) ?? ownLabel(word)?.label ?? "unsure"];
}

export function wordElement(word, { marked }) {
  const labelled = kindOfLabel(word);
  const isMark = labelled === "accepted" || (marked[word] && labelled !== "rejected");
  const made = document.createElement(isMark ? "mark" : "span");
  made.textContent = visible(spelling(word));
  made.dataset.word = word;
  made.className = labelled ?? (isMark ? kindOfMark(word) : "");
  return made;
}

/** What stands around some words in their sentence, cut at a space after about `most` letters. */
export function context(first, last, most) {
  const [before, after] = sentenceAround(first, last).map((part) => part.replace(/\s+/g, " "));
  const cutBefore = () => `…${before.slice(-most).replace(/^\S*(?= )|^[\udc00-\udfff]/, "")}`;
  const cutAfter = () => `${after.slice(0, most).replace(/(?<= )\S*$|[\ud800-\udbff]$/, "")}…`;
  return [before.length > most ? cutBefore() : before, after.length > most ? cutAfter() : after];
}

/** A word in its sentence. */
export function quotation(word, selection, most = 160) {
  const [before, after] = context(word, word, most);
  const attributes = { class: "quotation", ...inLanguage(textOf(word)) };
  return element("div", attributes, before, wordElement(word, selection), after);
}

export function legend(hasClusters) {
  const kinds = [
    ["mark", "", "metaphor"],
    NOVELTY && ["mark", "novel", "most novel"],
    CONTENT && ["mark", "faint", "function word"],
    words.inExpression.includes(2) && ["span", "expression", "one expression"],
    hasClusters && ["span", "cluster", "cluster"],
    ["mark", "accepted", "labelled metaphor"],
    ["span", "rejected", "labelled literal"],
    ["span", "doubted", "unsure"],
    ["span", "disputed", "coders differ"],
  ];
  const sample = ([tag, kind, text]) => [element(tag, { class: kind }, text), " "];
  return element("p", { class: "note legend" }, kinds.filter(Boolean).map(sample));
}
