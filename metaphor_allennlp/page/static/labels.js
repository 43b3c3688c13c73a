import {
  endOf,
  firstWordFrom,
  sentenceAround,
  spelling,
  study,
  textOf,
  texts,
  words,
} from "./data.js";
import { byId, element } from "./parts.js";

export const labels = new Map();
const checkedBefore = new Map(study?.checked);
const textsByKey = new Map();
const copies = new Map();
for (const text of texts) {
  copies.set(text.id, (copies.get(text.id) ?? 0) + 1);
  text.key = `metaphor-labels ${text.id} ${copies.get(text.id)}`;
  textsByKey.set(text.key, text);
}

export function loadLabels() {
  labels.clear();
  for (const [word, label] of checkedBefore) labels.set(word, label);
  withStorage(() => {
    for (const key of Object.keys(localStorage).filter((each) => textsByKey.has(each))) {
      for (const [start, label] of Object.entries(JSON.parse(localStorage[key]))) {
        const text = textsByKey.get(key);
        const word = firstWordFrom(text, Number(start));
        if (word < text.end && words.start[word] === Number(start)) keepLabel(word, label);
      }
    }
  });
}

const keepLabel = (word, label) => (label === null ? labels.delete(word) : labels.set(word, label));

// `label` is 1, 0, or null to take one back.
export function setLabel(word, label) {
  keepLabel(word, label);
  const { key } = textOf(word);
  withStorage(() => {
    localStorage[key] = JSON.stringify({
      ...JSON.parse(localStorage[key] ?? "{}"),
      [words.start[word]]: label,
    });
  });
}

function withStorage(action) {
  try {
    action();
  } catch {
    byId("problem").textContent =
      "This browser does not keep your labels. Download them before you leave the page.";
    window.onbeforeunload = (event) => void (labels.size && event.preventDefault());
  }
}

// As in safe_text.py and the package's own tables.
export const visible = (text) =>
  text.replace(
    /[\0-\b\v\x0e-\x1f\x7f-\x9f]/g,
    (c) => `\\x${c.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
const flat = (text) => visible(text.replace(/[\s\x1c-\x1f\x85]+/g, " ").trim());
const cell = (text) => `"${/^\s*[=+@-]/.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;

// Only a word that was reached in the sample's own order has its `draw`: the reader chose the others.
function labelsAsCsv() {
  const drawn = new Set(study?.counted);
  for (const word of study?.sample ?? []) {
    if (!labels.has(word)) break;
    drawn.add(word);
  }
  const rows = [...labels]
    .sort(([a], [b]) => a - b)
    .map(([word, label]) => {
      const [before, after] = sentenceAround(word);
      const itself = spelling(word);
      const place = [...flat(before + itself)].length - [...flat(itself)].length;
      const named = [
        cell(visible(textOf(word).name)),
        words.start[word],
        endOf(word),
        cell(flat(itself)),
      ];
      return [
        ...named,
        label,
        cell(flat(before + itself + after)),
        place,
        drawn.has(word) ? study.draw : "",
      ];
    });
  return `\ufeff${["file,start,end,word,label,sentence,word_start,draw", ...rows].join("\r\n")}\r\n`;
}

export function download() {
  const href = URL.createObjectURL(new Blob([labelsAsCsv()], { type: "text/csv" }));
  element("a", { href, download: "checked.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
