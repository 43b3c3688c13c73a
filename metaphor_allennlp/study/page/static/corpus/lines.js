// The lines of a concordance: which words a search finds among those that the filters leave.
import { columnNamed } from "./columns.js";
import { matchesOf, nearTest, pointerTest } from "./search.js";
import { expressionOf, page, textOf, words } from "./words.js";

export const TOPIC = columnNamed("topic");

/**
 * `lines` has the word of each line, and `extentOf(word)` the first and last word that it shows as
 * found. `uses` counts the matches that the filters leave, and `everywhere` all of them.
 */
export function concordance({ query, near, within, topic, lines: kind }, selection) {
  const { counted, marked, list, ofMarks } = selection;
  const lengths = matchesOf(query);
  const isNear = nearTest(near, within);
  const isAbout = pointerTest(TOPIC, topic);
  const fits = (word, first = word, last = word) =>
    (!isNear || isNear(first, last)) && (!isAbout || isAbout(word));
  const [metaphors, uses, phrases] = [[], [], new Map()];
  let everywhere = 0;
  if (lengths) {
    for (let first = 0; first < lengths.length; first++) {
      if (!lengths[first]) continue;
      const last = first + lengths[first] - 1;
      // A phrase is one line, which stands for its first marked word.
      const word =
        last > first ? first + Math.max(0, marked.subarray(first, last + 1).indexOf(1)) : first;
      everywhere++;
      if (!counted[word] || !fits(word, first, last) || phrases.has(word)) continue;
      if (last > first) phrases.set(word, [first, last]);
      if (marked[word]) metaphors.push(word);
      if (!ofMarks || ofMarks(word)) uses.push(word);
    }
  } else {
    for (const word of list) if (fits(word)) metaphors.push(word);
    for (let word = 0; kind === "uses" && word < counted.length; word++) {
      if (counted[word] && (!ofMarks || ofMarks(word)) && fits(word)) uses.push(word);
    }
  }
  const found = {
    metaphors,
    uses,
    everywhere,
    hasQuery: Boolean(lengths),
    hasPhrases: phrases.size > 0,
  };
  if (kind === "expressions") {
    const extentOf = (word) => expressionOf(word) ?? [word, word];
    const startsOne = (word, n) => !n || extentOf(metaphors[n - 1])[0] !== extentOf(word)[0];
    return { ...found, lines: metaphors.filter(startsOne), extentOf };
  }
  const extentOf = (word) => phrases.get(word) ?? [word, word];
  return { ...found, lines: kind === "uses" ? uses : metaphors, extentOf };
}

const ranks = new Map();

// For each of some names, its place in the alphabet.
function alphabetical(names) {
  if (!ranks.has(names)) {
    const { compare } = new Intl.Collator();
    const order = [...names.keys()].sort((a, b) => compare(names[a], names[b]));
    const places = new Int32Array(names.length);
    for (const [place, code] of order.entries()) places[code] = place;
    ranks.set(names, places);
  }
  return ranks.get(names);
}

function sortKey(order, extentOf) {
  const formAt = (word, beside) =>
    words.text[beside] === words.text[word] ? alphabetical(page.forms)[words.form[beside]] : -1;
  const column = columnNamed(order);
  if (order === "left") return (word) => formAt(word, extentOf(word)[0] - 1);
  if (order === "right") return (word) => formAt(word, extentOf(word)[1] + 1);
  if (order === "score") return (word) => -words.score[word];
  if (order === "group") return (word) => textOf(word).group;
  if (column?.type === "number") return (word) => -column.data[word];
  if (column?.type !== "text") return null;
  return (word) => alphabetical(column.values)[column.data[word]] ?? column.values.length;
}

/** The lines by the word to their left or right, by score or group, or by a column's name. */
export function inOrder({ lines, extentOf }, order) {
  const keyOf = sortKey(order, extentOf);
  if (!keyOf) return lines;
  // Key and word go into one number, since numbers sort several times faster than pairs.
  const size = words.start.length;
  const packed = new Float64Array(lines.length);
  for (let n = 0; n < lines.length; n++) packed[n] = keyOf(lines[n]) * size + lines[n];
  return packed.sort().map((each) => each - Math.floor(each / size) * size);
}
