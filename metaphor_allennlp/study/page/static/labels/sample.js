// Which answers of the random sample count, and which word to ask next.
//
// Each stratum is in random order, and only its unbroken run of answers from the start is a random
// sample. An answer after a gap counts again once the gap is filled.
import { study } from "../corpus/words.js";
import { everyLabel, ownLabel } from "./store.js";

const { strata = [], words: asked = [], alsoCounted = [] } = study?.sample ?? {};
const inSample = new Set([...asked, ...strata.flat()]);

// What the study counts outside a run: a sample of release 0.2, or a stratum labelled in full.
const fixed = new Set(alsoCounted);
const isDrawn = (label, word) => Boolean(label && (label.draw || fixed.has(word)));
export const isAnswered = (word) => everyLabel(word).some((label) => isDrawn(label, word));
export const isOwn = (word) => isDrawn(ownLabel(word), word);

// The answers that count, those that wait behind gaps, and the gaps.
function stateOf(stratum, isDone) {
  const done = stratum.map(isDone);
  const run = done.includes(false) ? done.indexOf(false) : done.length;
  const later = stratum.slice(run).filter(isDone);
  const waiting = later.filter((word) => !fixed.has(word));
  const reach = stratum.slice(0, stratum.indexOf(waiting.at(-1)) + 1);
  return {
    counting: run + later.length - waiting.length,
    waiting: waiting.length,
    gaps: reach.filter((_, n) => !done[n]),
  };
}

/** `isDone` says whether a word needs no answer from this coder. */
export function progress(isDone) {
  const states = strata.map((stratum) => stateOf(stratum, isDone));
  const sum = (of) => states.reduce((total, each) => total + of(each), 0);
  // The gaps that bring back most for the least work come first.
  const [best] = states
    .filter(({ gaps }) => gaps.length)
    .sort((a, b) => b.waiting / b.gaps.length - a.waiting / a.gaps.length);
  return {
    size: asked.length,
    counting: sum((each) => each.counting),
    waiting: sum((each) => each.waiting),
    gaps: sum((each) => each.gaps.length),
    next: best?.gaps[0] ?? asked.find((word) => !isDone(word)),
  };
}

/** This coder's answers, the latest first. */
export const ownAnswers = () =>
  [...inSample]
    .filter(isOwn)
    .map((word) => [word, Date.parse(ownLabel(word).time) || 0])
    .reverse()
    .sort((a, b) => b[1] - a[1])
    .map(([word]) => word);
