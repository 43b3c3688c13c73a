// The texts and their words, held by column. A word is known by its number in the whole corpus.
export const page = JSON.parse(document.getElementById("data").textContent);
export const { texts, study } = page;
export const groups = study?.groupNames ?? ["All texts"];
export const SCORE_STEPS = 10000;

/** An array for each property of the words. `word_data.py` describes them. */
export const words = {};

export async function unpack([width, content]) {
  const characters = atob(content);
  const packed = new Uint8Array(characters.length);
  for (let n = 0; n < packed.length; n++) packed[n] = characters.charCodeAt(n);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  const bytes = width === 1 ? planes : interleaved(planes, width);
  return new { 1: Int8Array, 2: Int16Array, 4: Int32Array }[width](bytes.buffer);
}

function interleaved(planes, width) {
  const bytes = new Uint8Array(planes.length);
  for (let plane = 0, from = 0; plane < width; plane++) {
    for (let to = plane; to < bytes.length; to += width) bytes[to] = planes[from++];
  }
  return bytes;
}

export async function loadWords() {
  const load = async ([name, packed]) => (words[name] = await unpack(packed));
  await Promise.all(Object.entries(page.arrays).map(load));
  words.start = new Int32Array(words.gap.length);
  words.text = new Int32Array(words.gap.length);
  let [first, sentences] = [0, 0];
  for (const [number, text] of texts.entries()) {
    Object.assign(text, { number, first, end: first + text.words, units: unitsOf(text.text) });
    placeWords(text);
    text.edges = Int32Array.from(words.sentence.subarray(sentences, sentences + text.sentences));
    for (let n = 1; n < text.edges.length; n++) text.edges[n] += text.edges[n - 1];
    [first, sentences] = [text.end, sentences + text.sentences];
  }
}

function placeWords({ number, first, end }) {
  const { gap, length, start } = words;
  for (let word = first, place = 0; word < end; word++) {
    start[word] = place + gap[word];
    place = start[word] + length[word];
  }
  words.text.fill(number, first, end);
}

// Offsets count characters, as Python does. JavaScript counts two units for an emoji.
function unitsOf(text) {
  if (!/[\ud800-\udbff][\udc00-\udfff]/.test(text)) return null;
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);
  return units;
}

export const offsetOfUnit = (text, unit) => (text.units ? rank(text.units, unit) - 1 : unit);

export function stretch(text, from, to = Infinity) {
  const unit = (place) => (text.units ? (text.units[place] ?? Infinity) : place);
  return text.text.slice(unit(from), unit(to));
}

/** How many of the sorted values are at most `value`. */
export function rank(sorted, value) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const textOf = (word) => texts[words.text[word]];
export const endOf = (word) => words.start[word] + words.length[word];
export const spelling = (first, last = first) =>
  stretch(textOf(first), words.start[first], endOf(last));
export const firstWordFrom = (text, offset) =>
  text.first + rank(words.start.subarray(text.first, text.end), offset - 1);

/** The number of a word's sentence within its text. */
export const sentenceOf = (word) => rank(textOf(word).edges, words.start[word]) - 1;

/** The first word of a sentence, and the word after its last. */
export const wordsOfSentence = (text, sentence) =>
  [sentence, sentence + 1].map((each) => firstWordFrom(text, text.edges[each] ?? Infinity));

/** What stands before and after some words in their sentence. */
export function sentenceAround(first, last = first) {
  const text = textOf(first);
  return [
    stretch(text, text.edges[sentenceOf(first)], words.start[first]),
    stretch(text, endOf(last), text.edges[sentenceOf(last) + 1]),
  ];
}

/** The first and last word of the expression that a word is part of, or null. */
export function expressionOf(word) {
  const { inExpression } = words;
  if (!inExpression[word]) return null;
  let last = word;
  while (inExpression[last + 1] > inExpression[last]) last++;
  return [word - inExpression[word] + 1, last];
}

export const metadataNames = [...new Set(texts.flatMap((text) => Object.keys(text.metadata)))];
