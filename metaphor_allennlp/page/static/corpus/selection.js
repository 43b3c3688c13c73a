// Applies conditions to the words, and counts what they leave.
import { revision } from "../labels/store.js";
import { isModelOnly } from "./columns.js";
import { conditionsOf } from "./conditions.js";
import { SCORE_STEPS, texts, words } from "./words.js";

const KEPT = 6;
const recent = new Map();

/**
 * What some sets of conditions leave, taken together.
 *
 * `counted` and `marked` flag words, and `list` has the marked ones in order. `sizes` and
 * `metaphors` are counts for each text. `added` is how many marks a lowered score has added.
 */
export function select(...sets) {
  const usesLabels = sets.some((set) => "labelled" in set);
  const key = JSON.stringify([
    isModelOnly(),
    usesLabels && revision(),
    sets.flatMap(Object.entries),
  ]);
  if (!recent.has(key)) recent.set(key, selection(sets.flatMap(conditionsOf)));
  if (recent.size > KEPT) recent.delete(recent.keys().next().value);
  return recent.get(key);
}

function allOf(conditions, scope) {
  const tests = conditions.map((each) => each[scope]).filter(Boolean);
  return tests.length ? tests.reduce((a, b) => (item) => a(item) && b(item)) : null;
}

function selection(conditions) {
  const [ofTexts, ofWords, ofMarks] = ["texts", "words", "marks"].map((scope) =>
    allOf(conditions, scope),
  );
  const score = conditions.find((each) => each.key === "score");
  const level = score ? Math.ceil(score.value * SCORE_STEPS - 1e-6) : null;
  const size = words.start.length;
  const found = {
    texts: ofTexts ? texts.filter(ofTexts) : texts,
    counted: new Uint8Array(size),
    marked: new Uint8Array(size),
    list: new Int32Array(size),
    sizes: new Int32Array(texts.length),
    metaphors: new Int32Array(texts.length),
    ofMarks,
    added: 0,
    total: 0,
  };
  for (const text of found.texts) selectIn(text, level, ofWords, found);
  return { ...found, list: found.list.slice(0, found.total) };
}

// A person's label holds at any score.
function selectIn({ first, end, number, threshold }, level, ofWords, found) {
  const { score, marked: isMetaphor, checked } = words;
  const { counted, marked, list, ofMarks } = found;
  const lowered = level !== null && level < threshold;
  let [size, total, added] = [0, found.total, 0];
  for (let word = first; word < end; word++) {
    if (ofWords && !ofWords(word)) continue;
    counted[word] = 1;
    size++;
    let isMark = isMetaphor[word] === 1;
    if (level !== null && !checked[word]) isMark = score[word] >= level && (isMark || lowered);
    if (!isMark || (ofMarks && !ofMarks(word))) continue;
    marked[word] = 1;
    list[total++] = word;
    added += 1 - isMetaphor[word];
  }
  found.sizes[number] = size;
  found.metaphors[number] = total - found.total;
  found.total = total;
  found.added += added;
}

export const perThousand = (count, size) => (size ? (1000 * count) / size : null);

/** The metaphors, words and rate of some texts. */
export function rateOf(members, { metaphors, sizes }) {
  const sum = (counts) => members.reduce((total, text) => total + counts[text.number], 0);
  const [count, size] = [sum(metaphors), sum(sizes)];
  return { count, size, rate: perThousand(count, size) };
}

/** A map from each key to how many of the words have it. */
export function tally(list, keyOf) {
  const counts = new Map();
  for (const word of list) {
    const key = keyOf(word);
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}

/** A map from each key to the items that have it. */
export function partition(items, keyOf) {
  const parts = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (parts.has(key)) parts.get(key).push(item);
    else parts.set(key, [item]);
  }
  return parts;
}

export const commonest = (counts) => [...counts].sort((a, b) => b[1] - a[1]);
