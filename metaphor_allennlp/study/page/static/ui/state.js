// The state of the page. It is kept in the address, so a reload, a bookmark and Back all work.
//
// `filters` are the reader's own, and hold in every view. `only` has the conditions that a count's
// link brings along. They end when the reader leaves its lines, so none stays on unseen.
import { conditionsOf } from "../corpus/conditions.js";
import { select } from "../corpus/selection.js";
import { element, named } from "./dom.js";
import { visible } from "./format.js";

const LASTING = { view: "", text: 0 };
const PASSING = {
  query: "",
  near: "",
  within: 5,
  topic: "",
  lines: "metaphors",
  order: "text",
  series: "",
  among: "content",
  part: 0,
  word: -1,
};
const DEFAULTS = { ...LASTING, ...PASSING };
const SETS = { filters: "filter.", only: "only." };

export const state = { ...DEFAULTS, filters: {}, only: {}, printing: false };

export const selected = () => select(state.filters);
export const isFiltered = () => Object.keys(state.filters).length > 0;

function encoded(values) {
  const plain = Object.keys(DEFAULTS).filter((name) => values[name] !== DEFAULTS[name]);
  const conditions = Object.entries(SETS).flatMap(([set, prefix]) =>
    Object.entries(values[set]).map(([key, value]) => [prefix + key, value]),
  );
  return `#${new URLSearchParams([...plain.map((name) => [name, values[name]]), ...conditions])}`;
}

export const addressOf = (changes) => encoded({ ...state, ...PASSING, only: {}, ...changes });

export function readAddress() {
  clearTimeout(saving);
  savedAddress = location.hash;
  const given = new URLSearchParams(location.hash.slice(1));
  for (const [name, usual] of Object.entries(DEFAULTS)) {
    const value = given.has(name) ? usual.constructor(given.get(name)) : usual;
    state[name] = typeof usual === "string" || Number.isInteger(value) ? value : usual;
  }
  for (const [set, prefix] of Object.entries(SETS)) {
    const own = [...given].filter(([name]) => name.startsWith(prefix));
    const values = Object.fromEntries(own.map(([name, each]) => [name.slice(prefix.length), each]));
    state[set] = Object.fromEntries(conditionsOf(values).map(({ key, value }) => [key, value]));
  }
}

// Browsers refuse to have the address set very often, so after a burst each save waits a little.
const BURST = { saves: 30, within: 10000, pause: 500 };
let savedAddress = null;
let saving = null;
let saves = [];

export function saveAddress() {
  const save = () => {
    if (location.hash !== savedAddress) return; // A link was followed, and its view is not yet open.
    saves.push(performance.now());
    history.replaceState({ scroll: scrollY }, "", encoded(state));
    savedAddress = location.hash;
  };
  clearTimeout(saving);
  saves = saves.filter((time) => time > performance.now() - BURST.within);
  if (saves.length < BURST.saves) save();
  else saving = setTimeout(save, BURST.pause);
}

export const redraw = () => dispatchEvent(new Event("redraw"));

export function change(changes) {
  Object.assign(state, changes);
  redraw();
  saveAddress();
}

/** Set one condition of `filters` or `only`, or take it away with null. */
export function setCondition(set, key, value) {
  const { [key]: _, ...others } = state[set];
  change({ [set]: value === null ? others : { ...others, [key]: value } });
}

export const link = (changes, ...children) => element("a", { href: addressOf(changes) }, children);

/** A link to the lines behind a count that the page made, under the reader's filters. */
export const linesLink = (only, content, more) => link({ view: "search", only, ...more }, content);

/** A link to the lines behind a count of the study's tables, to which no filter applied. */
export const studyLink = (only, content, more) =>
  linesLink(only, content, { filters: {}, ...more });

export const textLink = (text, word = -1) =>
  element(
    "a",
    { href: addressOf({ view: "text", text: text.number, word }), title: visible(text.name) },
    named(text.title),
  );
