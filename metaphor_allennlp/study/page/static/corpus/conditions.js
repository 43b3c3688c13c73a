// What each filter means. A condition is a key and a value, both strings, as in the address.
//
// Its test has one of three scopes. `texts` and `words` choose what is counted, and so change a
// rate's denominator. `marks` chooses among the metaphors only.
import { labelBy, session } from "../labels/store.js";
import { periodName } from "../ui/format.js";
import { columnNamed } from "./columns.js";
import { pointerTest } from "./search.js";
import { groups, metadataNames, page, texts, words } from "./words.js";

const FIXED = {
  // `select` applies the score itself, since a lower one adds marks.
  score: (value) => value > 0 && value <= 1 && { title: "Score from" },
  group: (value) => ({ title: "Group", texts: (text) => groups[text.group] === value }),
  text: (value) =>
    Object.hasOwn(texts, value) && {
      title: "Text",
      shown: texts[value].title,
      texts: (text) => text === texts[value],
    },
  times: (value) => {
    const [from, to] = value.split("_").map(Number);
    const shown = Math.abs(from) + Math.abs(to) < 1e5 && periodName(from, to);
    return (
      shown && {
        title: "Time",
        shown,
        texts: ({ time }) => time != null && time >= from && time <= to,
      }
    );
  },
  span: (value) => {
    const [first, last] = value.split("_").map(Number);
    return { title: "One passage", shown: "", marks: (word) => word >= first && word <= last };
  },
  mapped: () => ({
    title: page.minSalience === null ? "No function words or light words" : "Salient metaphors",
    shown: "",
    marks: (word) => words.mapped[word],
  }),
  paired: () => ({
    title: "Counted in a mapping",
    shown: "",
    marks: (word) => words.paired[word],
  }),
  judged: () => ({
    title: "Judged by the model",
    shown: "",
    words: (word) => words.score[word] >= 0,
  }),
  checked: (value) => ({
    title: "Checked by a coder",
    shown: value === "1" ? "yes" : "no",
    marks: (word) => (words.checked[word] !== 0) === (value === "1"),
  }),
  labelled: (value) => {
    const [, label, coder] = /^(\S+) (.+)$/.exec(value) ?? [];
    const mayBeSeen = !session.blind || coder === session.coder;
    const marks = (word) => mayBeSeen && String(labelBy(coder, word)?.label) === label;
    return (
      coder && {
        title: `Labelled by ${coder}`,
        shown: { 1: "metaphor", 0: "literal" }[label] ?? label,
        marks,
      }
    );
  },
};

const matches = (column, wanted) => {
  const code = wanted === "" ? column.missing : column.values.indexOf(wanted);
  return (word) => column.data[word] === code;
};

const OF_COLUMN = {
  text: (column, value) => ({ test: matches(column, value), shown: value || "none" }),
  flag: ({ data }, value) => ({
    test: (word) => (data[word] === 1) === (value === "1"),
    shown: value === "1" ? "yes" : "no",
  }),
  number: ({ data, digits, missing, title }, value) => {
    const least = Math.ceil(value * 10 ** digits - 1e-6);
    return {
      test: (word) => data[word] >= least && data[word] !== missing,
      title: `${title} from`,
    };
  },
  word: (column, value) => ({ test: pointerTest(column, value) ?? (() => true) }),
};

function ofColumn(column, value) {
  if (column.type === "number" && !Number.isFinite(Number.parseFloat(value))) return null;
  const { test, ...named } = OF_COLUMN[column.type](column, value);
  if (!column.ofMarks) return { title: column.title, words: test, ...named };
  const canHaveIt = (text) => column.languages.has(text.lang);
  return { title: column.title, marks: test, texts: canHaveIt, ...named };
}

export const metadataKey = (name) => `metadata.${name}`;

/** The condition with its title and tests, or null if the address holds a wrong one. */
export function condition(key, value) {
  const column = columnNamed(key);
  const name = metadataNames.find((each) => metadataKey(each) === key);
  let found = null;
  if (Object.hasOwn(FIXED, key)) found = FIXED[key](value);
  else if (column && column.type in OF_COLUMN) found = ofColumn(column, value);
  else if (name !== undefined) {
    const fits = (text) => (text.metadata[name] ?? "") === value;
    found = { title: name, shown: value || "none", texts: fits };
  }
  return found ? { key, value, column, ...found, shown: found.shown ?? value } : null;
}

export const conditionsOf = (values) =>
  Object.entries(values)
    .map(([key, value]) => condition(key, value))
    .filter(Boolean);
