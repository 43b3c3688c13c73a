// Every coder's latest label of each word. One coder's label never replaces another's.
//
// A label has `coder`, `label` (1, 0, "unsure", or null if withdrawn), `codes`, `note`, `time` and
// `draw`. A record is a label together with its word's place, as files and the server hold it.
import { modelValueIn, SOURCE, TARGET } from "../corpus/columns.js";
import { page } from "../corpus/words.js";
import { asTyped, byName } from "../ui/format.js";
import { placeKey, placeOf, wordAt } from "./places.js";

export const AGREED = "agreed";

/** Who is working, and whether the other coders' labels are hidden from them. */
export const session = { coder: "", blind: false };

const byWord = new Map();
const unplaced = new Map();
const inCounts = new Map();
const listeners = [];
let changes = 0;

/** A number that changes whenever a label does. */
export const revision = () => changes;

const timeOf = (label) => Date.parse(label?.time) || 0;
const isVisible = (label) => !session.blind || label.coder === session.coder;
const isLive = (label) => label.label !== null;
const byCoder = (a, b) => (a.coder === AGREED) - (b.coder === AGREED) || byName(a.coder, b.coder);
const spellings = new Map([[AGREED, AGREED]]);

/** The spelling in which a coder's name was first met, since Ann and ann are one person. */
export function usualSpelling(coder) {
  if (!spellings.has(coder.toLowerCase())) spellings.set(coder.toLowerCase(), coder);
  return spellings.get(coder.toLowerCase());
}

const labelOf = ({ coder, label, codes, note, time, draw }) => ({
  coder: usualSpelling(coder),
  label,
  codes: codes ?? {},
  note: note ?? "",
  time: time ?? "",
  draw: draw ?? "",
});
const contentOf = (label) =>
  label && isLive(label)
    ? JSON.stringify([label.label, Object.entries(label.codes).sort(), label.note, label.draw])
    : null;

function keepIfLater(labels, key, label) {
  const old = labels.get(key);
  const isSame =
    timeOf(label) === timeOf(old) && (label.time || contentOf(label) === contentOf(old));
  if (old && (timeOf(label) < timeOf(old) || isSame)) return false;
  // A word that was asked in the sample stays in it, whatever is said of it later.
  label.draw ||= old?.draw ?? "";
  labels.set(key, label);
  changes++;
  return true;
}

function put(word, label) {
  if (!byWord.has(word)) byWord.set(word, new Map());
  return keepIfLater(byWord.get(word), label.coder, label);
}

export function loadStudyLabels() {
  for (const [word, label] of page.labels) {
    put(word, labelOf(label));
    inCounts.set(`${word} ${label.coder}`, contentOf(labelOf(label)));
  }
  for (const record of page.unplacedLabels) takeRecord(record, null);
}

/** Take in a record. It comes back, with its word's present place, if it told something new. */
export function takeRecord(record, word = wordAt(record)) {
  if (word !== null) return put(word, labelOf(record)) && recordOf(word, labelOf(record));
  const whole = { ...record, ...labelOf(record), sentence: asTyped(record.sentence) };
  return keepIfLater(unplaced, whole.coder + placeKey(whole), whole) && whole;
}

/** Date a record anew if it was corrected in a spreadsheet, which leaves its time as it was. */
export function asCorrected(record) {
  const label = labelOf(record);
  const old = byWord.get(wordAt(record))?.get(label.coder);
  const isCorrected = label.time && timeOf(label) === timeOf(old);
  return isCorrected && contentOf({ ...label, draw: old.draw }) !== contentOf(old)
    ? { ...record, time: new Date(timeOf(old) + 1).toISOString() }
    : record;
}

export const recordOf = (word, label) => ({ ...placeOf(word), ...label });

/** `listener` gets each batch of new records, to keep them. */
export const onRecords = (listener) => listeners.push(listener);

export function publish(records) {
  for (const listener of listeners) listener(records);
}

export const labelBy = (coder, word) => {
  const label = byWord.get(word)?.get(coder);
  return label && isLive(label) ? label : null;
};
export const ownLabel = (word) => labelBy(session.coder, word);

/** The labels of a word, with those that a blind coder must not see. */
export const everyLabel = (word) =>
  [...(byWord.get(word)?.values() ?? [])].filter(isLive).sort(byCoder);
export const visibleLabels = (word) => everyLabel(word).filter(isVisible);
export const labelledWords = () =>
  [...byWord.keys()].filter((word) => visibleLabels(word).length).sort((a, b) => a - b);
export const unplacedRecords = () => [...unplaced.values()].filter(isLive).filter(isVisible);

export function coderNames() {
  const names = [...byWord.values()].flatMap((labels) => [...labels.keys()]);
  return [...new Set(names)].filter((name) => name !== AGREED).sort();
}

/** Every record that this coder may see, with withdrawals: an earlier file may hold their labels. */
export function allRecords() {
  const placed = [...byWord]
    .sort(([a], [b]) => a - b)
    .flatMap(([word, labels]) =>
      [...labels.values()]
        .filter(isVisible)
        .sort(byCoder)
        .map((label) => ({ ...recordOf(word, label), number: word })),
    );
  return [...placed, ...unplacedRecords()];
}

/** How many labels were made, changed or withdrawn since the study's counts were computed. */
export function uncountedLabels() {
  let count = 0;
  for (const [word, labels] of byWord) {
    for (const label of labels.values()) {
      count += contentOf(label) !== (inCounts.get(`${word} ${label.coder}`) ?? null);
    }
  }
  return count;
}

/** A label's codes. To accept a metaphor, outside the sample, keeps its source and target. */
export function codesSaid(word, { label, codes, draw }) {
  const kept = Object.entries(label === 1 && !draw ? { source: SOURCE, target: TARGET } : {})
    .map(([name, column]) => [name, column && modelValueIn(column, word)])
    .filter(([, value]) => value);
  return { ...Object.fromEntries(kept), ...codes };
}

/** Whether coders give a word different labels or codes, and no agreed label settles it. */
export function isInConflict(word) {
  const labels = visibleLabels(word).filter((label) => label.label !== "unsure");
  if (labels.length < 2 || labelBy(AGREED, word)) return false;
  const answers = labels.flatMap((each) => [
    ["", each.label],
    ...Object.entries(codesSaid(word, each)).map(([name, code]) => [name, code.toLowerCase()]),
  ]);
  const last = new Map(answers);
  return answers.some(([question, answer]) => last.get(question) !== answer);
}

/** 1 or 0 if a label is agreed, or if every coder who is sure says so. Otherwise null. */
export function verdictOf(labels) {
  const agreed = labels.find((label) => label.coder === AGREED);
  const answers = new Set((agreed ? [agreed] : labels).map((label) => label.label));
  answers.delete("unsure");
  return answers.size === 1 ? [...answers][0] : null;
}

/**
 * Change a coder's labels of some words, and return a function that undoes it, but for later edits.
 * `wanted` may have `label`, `note`, `draw` and `codes`, in which null takes a code away.
 */
export function edit(chosen, wanted, coder = session.coder) {
  const before = Array.from(chosen, (word) => [word, labelBy(coder, word)]);
  const changed = (old) => {
    const codes = Object.entries({ ...old?.codes, ...wanted.codes });
    const kept = Object.fromEntries(codes.filter(([, code]) => code !== null));
    return wanted.label === null ? null : { ...old, ...wanted, codes: kept };
  };
  write(
    before.map(([word, old]) => [word, changed(old)]),
    coder,
  );
  const time = lastTime;
  const isUntouched = ([word]) => timeOf(byWord.get(word).get(coder)) === time;
  return () => write(before.filter(isUntouched), coder);
}

let lastTime = 0;

function write(entries, coder) {
  // Later than what it replaces, even if that came from a computer whose clock is ahead.
  const after = (time, [word]) => Math.max(time, timeOf(byWord.get(word)?.get(coder)) + 1);
  lastTime = entries.reduce(after, Math.max(Date.now(), lastTime + 1));
  const time = new Date(lastTime).toISOString();
  const records = entries.map(([word, content]) => {
    const label = labelOf({ label: null, ...content, coder, time });
    put(word, label);
    return recordOf(word, label);
  });
  publish(records);
}
