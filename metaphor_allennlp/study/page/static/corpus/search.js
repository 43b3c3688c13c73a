// Finds words and phrases. Commas part alternatives, and * stands for any letters.
import { LEMMA, pointedAt } from "./columns.js";
import { endOf, firstWordFrom, offsetOfUnit, page, sentenceOf, texts, words } from "./words.js";

const QUOTES = /(?<![\p{L}\p{N}])['’]|['’](?![\p{L}\p{N}])|["“”„«»‹›‘‚「」『』]/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]/u;

const plain = (text) => text.normalize().toLowerCase().replaceAll("’", "'");

const phrasesOf = (query) =>
  plain(query.replace(QUOTES, " "))
    .split(/[|，、]|,(?!\d)/)
    .map((phrase) => phrase.split(/\s+/).filter(Boolean))
    .filter((terms) => terms.length);

// Without a regular expression, which many stars would make very slow.
function fits(form, parts) {
  if (parts.length === 1) return form === parts[0];
  if (!form.startsWith(parts[0])) return false;
  let place = 0;
  for (const part of parts.slice(0, -1)) {
    if (!form.includes(part, place)) return false;
    place = form.indexOf(part, place) + part.length;
  }
  return form.slice(place).endsWith(parts.at(-1));
}

let plainLemmas = null;

// A test of whether a word has the term as its form or lemma, or null if no word has.
function wordTest(term) {
  plainLemmas ??= LEMMA.values.map(plain);
  const parts = term.split("*");
  const [forms, lemmas] = [page.forms, plainLemmas].map((all) =>
    Uint8Array.from(all, (each) => fits(each, parts)),
  );
  const [{ form }, { data }] = [words, LEMMA];
  // A term that is no lemma is an inflected form, and stands for every form of its own lemma.
  if (parts.length === 1 && !lemmas.includes(1)) {
    for (let word = 0; word < form.length; word++) if (forms[form[word]]) lemmas[data[word]] = 1;
  }
  if (!forms.includes(1) && !lemmas.includes(1)) return null;
  return (word) => forms[form[word]] || lemmas[data[word]];
}

function findWords(tests, lengths) {
  const [first, ...rest] = tests;
  const goesOn = (word) =>
    rest.every((test, n) => test(word + n + 1)) &&
    sentenceOf(word) === sentenceOf(word + rest.length);
  for (const text of texts) {
    for (let word = text.first; word < text.end - rest.length; word++) {
      if (first(word) && (!rest.length || goesOn(word))) {
        lengths[word] = Math.max(lengths[word], tests.length);
      }
    }
  }
}

// For what is not cut into words as the user typed it: Chinese, "don't", or a phrase with a comma.
function findLetters(terms, lengths) {
  const escaped = (part) => part.replace(/[\\^$.+?()[\]{}|]/g, "\\$&").replaceAll("'", "['’]");
  const typed = terms.join(" ").replace(/^\*+|\*+$/g, "");
  const pattern = escaped(typed).replaceAll(" ", "\\s+").replace(/\*+/g, "\\p{L}{0,4}");
  const whole = UNSPACED.test(typed) ? pattern : `(?<!\\p{L})${pattern}(?!\\p{L})`;
  const wanted = new RegExp(whole, "giu");
  for (const text of texts) {
    for (const { index, 0: found } of text.text.matchAll(wanted)) {
      const [start, end] = [index, index + found.length].map((unit) => offsetOfUnit(text, unit));
      let first = firstWordFrom(text, start);
      if (first > text.first && endOf(first - 1) > start) first--;
      if (first < text.end)
        lengths[first] = Math.max(lengths[first], firstWordFrom(text, end) - first);
    }
  }
}

const found = new Map();

/** For each word, the length in words of the match that starts there. Null for an empty query. */
export function matchesOf(query) {
  const phrases = phrasesOf(query);
  if (!phrases.length) return null;
  if (found.has(query)) return found.get(query);
  const lengths = new Uint8Array(words.start.length);
  for (const terms of phrases) {
    const tests = terms.map(wordTest);
    const typed = terms.join("");
    if (tests.every(Boolean) && !UNSPACED.test(typed)) findWords(tests, lengths);
    else if (UNSPACED.test(typed) || /[^\p{L}\p{N}*]/u.test(typed)) findLetters(terms, lengths);
  }
  found.set(query, lengths);
  if (found.size > 3) found.delete(found.keys().next().value);
  return lengths;
}

/** A test of whether a match of the query lies within some words of another, in the same text. */
export function nearTest(query, within) {
  const lengths = matchesOf(query);
  if (!lengths) return null;
  const covered = coveredBy(lengths);
  return (first, last) => {
    const text = texts[words.text[first]];
    const end = Math.min(text.end - 1, last + within);
    for (let word = Math.max(text.first, first - within); word <= end; word++) {
      if (covered[word] && (word < first || word > last)) return true;
    }
    return false;
  };
}

/** A test of whether the word that a column points at is part of a match of the query. */
export function pointerTest(column, query) {
  const lengths = column && matchesOf(query);
  if (!lengths) return null;
  const covered = coveredBy(lengths);
  return (word) => covered[pointedAt(column, word)];
}

function coveredBy(lengths) {
  const covered = new Uint8Array(lengths.length);
  for (let word = 0; word < lengths.length; word++) {
    if (lengths[word]) covered.fill(1, word, word + lengths[word]);
  }
  return covered;
}
