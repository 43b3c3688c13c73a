// Names a word so that it can be found again after its text has changed, as `study/labels.py` does:
// by its file, its sentence, its place there, and which of the text's identical sentences that is.
import {
  endOf,
  firstWordFrom,
  sentenceOf,
  spelling,
  stretch,
  textOf,
  texts,
  words,
  wordsOfSentence,
} from "../corpus/words.js";
import { flat } from "../ui/format.js";

const indexes = new Map();

// A text's sentences on one line each, and the numbers of those that read the same.
function indexOf(text) {
  if (!indexes.has(text)) {
    const lines = Array.from(text.edges, (start, n) =>
      flat(stretch(text, start, text.edges[n + 1])),
    );
    const numbers = new Map(lines.map((line) => [line, []]));
    for (const [n, line] of lines.entries()) numbers.get(line).push(n);
    indexes.set(text, { lines, numbers });
  }
  return indexes.get(text);
}

const characters = (text) => [...flat(text)].length;

function startInSentence(word) {
  const text = textOf(word);
  const upToItsEnd = stretch(text, text.edges[sentenceOf(word)], endOf(word));
  return characters(upToItsEnd) - characters(spelling(word));
}

export function placeOf(word) {
  const { lines, numbers } = indexOf(textOf(word));
  const sentence = lines[sentenceOf(word)];
  return {
    file: textOf(word).name,
    sentence,
    word_start: startInSentence(word),
    word: flat(spelling(word)),
    occurrence: numbers.get(sentence).indexOf(sentenceOf(word)),
  };
}

export const placeKey = ({ file, sentence, word_start, occurrence }) =>
  JSON.stringify([file, sentence, word_start, occurrence ?? 0]);

const pathParts = (name) => name.split(/[\\/]/).reverse();
const textsByFile = new Map(texts.map((text) => [text.name, text]));

/** The text of that name or, since folders move, the one whose path ends most like it. */
export function textNamed(file) {
  if (!textsByFile.has(file)) {
    const wanted = pathParts(file);
    const likeness = ({ name }) => {
      const differs = pathParts(name).findIndex((part, n) => part !== wanted[n]);
      return differs < 0 ? pathParts(name).length : differs;
    };
    const scores = texts.map(likeness);
    const best = scores.reduce((a, b) => Math.max(a, b), 1);
    const alike = texts.filter((_, n) => scores[n] === best);
    textsByFile.set(file, alike.length === 1 ? alike[0] : null);
  }
  return textsByFile.get(file);
}

export function wordAtOffset(text, offset) {
  const word = firstWordFrom(text, offset);
  return word < text.end && words.start[word] === offset ? word : null;
}

// A file of release 0.2 gives no occurrence, and its offset tells identical sentences apart.
function sentenceAt({ sentence, occurrence, start, word_start }, text) {
  const same = indexOf(text).numbers.get(flat(sentence)) ?? [];
  const distance = (each) => Math.abs(text.edges[each] + word_start - (start ?? 0));
  return occurrence == null
    ? [...same].sort((a, b) => distance(a) - distance(b))[0]
    : same[occurrence];
}

/** The word that a label is about, or null if its sentence is not in the text any more. */
export function wordAt(place, text = textNamed(place.file)) {
  const sentence = text ? sentenceAt(place, text) : undefined;
  if (sentence === undefined) return null;
  const [first, end] = wordsOfSentence(text, sentence);
  for (let word = first; word < end; word++) {
    if (startInSentence(word) === place.word_start) return word;
  }
  return null;
}

/** The first and last word of the stretch that reads `wording` and holds the word, or null. */
export function stretchAround(word, wording) {
  const [first, end] = wordsOfSentence(textOf(word), sentenceOf(word));
  for (let from = word; from >= first; from--) {
    if (!wording.startsWith(flat(spelling(from, word)))) continue;
    for (let to = word; to < end; to++) if (flat(spelling(from, to)) === wording) return [from, to];
  }
  return null;
}
