// Applies conditions to the words, and counts what they leave.
import { revision } from "../labels/store.js";
import { isModelOnly, LEMMA } from "./columns.js";
import { conditionsOf } from "./conditions.js";
import { SCORE_STEPS, texts, words } from "./words.js";

const KEPT = 6;
const recent = new Map();
let room = new Int32Array(0); // In which each list of marks is made.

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
  if (room.length < size) room = new Int32Array(size);
  const found = {
    texts: ofTexts ? texts.filter(ofTexts) : texts,
    counted: new Uint8Array(size),
    marked: new Uint8Array(size),
    list: room,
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
  const lowered = level !== null && level < threshold ? 1 : 0;
  let size = end - first;
  let { total } = found;
  let added = 0;
  counted.fill(1, first, end);
  for (let word = first; ofWords && word < end; word++)
    size -= 1 - (counted[word] = ofWords(word) ? 1 : 0);
  // This loop sees every word at each change of a filter, so it has no branch that is hard to guess.
  const start = total;
  for (let word = first; word < end; word++) {
    const isHeld = level === null || checked[word] !== 0;
    const isMark = isHeld
      ? isMetaphor[word]
      : (score[word] >= level) & (isMetaphor[word] | lowered);
    list[total] = word;
    total += isMark & counted[word];
  }
  const candidates = total;
  total = start;
  for (let n = start; n < candidates; n++) {
    const word = list[n];
    if (ofMarks && !ofMarks(word)) continue;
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

/** Pairs of a text column's code and how many of the words have it, the commonest first. */
export function commonestCodes(list, { data, values }) {
  const counts = new Int32Array(values.length);
  const found = [];
  for (let n = 0; n < list.length; n++) {
    const code = data[list[n]];
    if (code >= 0 && counts[code]++ === 0) found.push(code);
  }
  return found.map((code) => [code, counts[code]]).sort((a, b) => b[1] - a[1]);
}

export const commonestLemmas = (list) =>
  commonestCodes(list, LEMMA).map(([code, count]) => [LEMMA.values[code], count]);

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

/** The words of a list by their code, from 0 to below `size`. The longest part comes first. */
export function splitByCode(list, size, codeOf) {
  const codes = new Int32Array(list.length);
  const ends = new Int32Array(size + 1);
  for (let n = 0; n < list.length; n++) ends[(codes[n] = codeOf(list[n])) + 1]++;
  for (let code = 0; code < size; code++) ends[code + 1] += ends[code];
  const sorted = new Int32Array(list.length);
  for (let n = 0; n < list.length; n++) sorted[ends[codes[n]]++] = list[n];
  const parts = [];
  for (let code = 0, start = 0; code < size; start = ends[code++]) {
    if (ends[code] > start) parts.push(sorted.subarray(start, ends[code]));
  }
  return parts.sort((a, b) => b.length - a.length);
}
