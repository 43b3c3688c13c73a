// Keeps labels in the browser, for a page that has no server.
import { study, texts } from "../corpus/words.js";
import { showProblem } from "../ui/dom.js";
import { storedUnder, withStorage } from "../ui/storage.js";
import { placeKey, textNamed, wordAt, wordAtOffset } from "./places.js";
import { onRecords, takeRecord } from "./store.js";

const PREFIX = "metaphor-label-v1 ";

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
const textsByName = new Map(texts.map((text) => [text.name, text]));

// All local pages may share one storage. A label is this page's if its text has the same name, which
// outlasts an edit, or the same content, which outlasts a move.
function takeStored(key, value) {
  const { text: id, ...label } = JSON.parse(value);
  const place = key.slice(PREFIX.length + JSON.stringify(label.coder).length);
  const [file, sentence, word_start, occurrence] = JSON.parse(place);
  const record = { file, sentence, word_start, occurrence, ...label };
  const text = textsByName.get(file) ?? textsById.get(id);
  if (text) takeRecord(record, wordAt(record, text));
}

/** Load the kept labels, and keep new ones. `onChange` hears of those made in another tab. */
export function keepInBrowser(onChange) {
  withStorage((storage) => {
    for (const key of storedUnder(storage, PREFIX)) takeStored(key, storage[key]);
  });
  onRecords(keep);
  addEventListener("storage", ({ key, newValue }) => {
    if (!key?.startsWith(PREFIX) || !newValue) return;
    takeStored(key, newValue);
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
