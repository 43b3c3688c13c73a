// Keeps labels in the browser, for a page that has no server.
import { study, texts } from "../corpus/words.js";
import { showProblem } from "../ui/dom.js";
import { storedUnder, withStorage } from "../ui/storage.js";
import { placeKey, textNamed, wordAt, wordAtOffset } from "./places.js";
import { onRecords, takeRecord } from "./store.js";

// All local pages may share one storage, so a study's labels are kept under its id. Those of a page
// without a study, and those of release 0.3, have none.
const SHARED = "metaphor-label-v1 ";
const PREFIX = study ? `metaphor-label-v2 ${study.id} ` : SHARED;

function warnOfLoss() {
  showProblem("This browser cannot keep more labels. Save them, under Labels, before you leave.");
  window.onbeforeunload = (event) => event.preventDefault();
}

// Each label has a key of its own, so two open pages cannot overwrite each other's.
function keep(records) {
  withStorage((storage) => {
    for (const { file, sentence, word_start, occurrence, ...label } of records) {
      const place = placeKey({ file, sentence, word_start, occurrence });
      const text = textNamed(file)?.id;
      storage[PREFIX + JSON.stringify(label.coder) + place] = JSON.stringify({ ...label, text });
    }
  }, warnOfLoss);
}

const textsById = new Map(texts.map((text) => [text.id, text]));

function stored(prefix, key, value) {
  const { text: id, ...label } = JSON.parse(value);
  const place = key.slice(prefix.length + JSON.stringify(label.coder).length);
  const [file, sentence, word_start, occurrence] = JSON.parse(place);
  const record = { file, sentence, word_start, occurrence, ...label };
  const text = textsById.get(id) ?? textNamed(file);
  return { record, id, word: wordAt(record, text) };
}

// A shared label is this page's if its text has the same content. So is one of an earlier draft:
// a text of the same name, of whose labelled sentences some are still here.
function takeStored(prefix, entries) {
  const found = entries.map(([key, value]) => stored(prefix, key, value));
  const drafts = new Set(found.filter(({ word }) => word !== null).map(({ id }) => id));
  for (const { record, id, word } of found) {
    if (prefix !== SHARED || drafts.has(id)) takeRecord(record, word);
  }
}

/** Load the kept labels, and keep new ones. `onChange` hears of those made in another tab. */
export function keepInBrowser(onChange) {
  withStorage((storage) => {
    for (const prefix of new Set([SHARED, PREFIX])) {
      const entries = storedUnder(storage, prefix).map((key) => [key, storage[key]]);
      takeStored(prefix, entries);
    }
  });
  onRecords(keep);
  addEventListener("storage", ({ key, newValue }) => {
    if (!key?.startsWith(PREFIX) || !newValue) return;
    takeStored(PREFIX, [[key, newValue]]);
    onChange();
  });
}

/** The words and labels that the page of release 0.2 left here: by text and offset, with no coder. */
export function labelsOfOldPage() {
  const copies = new Map();
  const found = new Map();
  withStorage((storage) => {
    for (const text of texts) {
      copies.set(text.id, (copies.get(text.id) ?? 0) + 1);
      const key = `${text.id} ${copies.get(text.id)}`;
      const labels = JSON.parse(storage[`metaphor-labels ${key}`] ?? "{}");
      for (const [offset, label] of Object.entries(labels)) {
        const word = wordAtOffset(text, Number(offset));
        if (word !== null && label !== null) found.set(word, { label });
      }
    }
  });
  // That page asked the sample in order, so its answers are the unbroken run at the start.
  for (const word of study?.oldSample.words ?? []) {
    if (!found.has(word)) break;
    found.get(word).draw = study.oldSample.draw;
  }
  return found;
}
