// The codes that a coder can give a metaphor: its source, its target and the codebook's categories.
import { SOURCE, TARGET } from "../corpus/columns.js";
import { study } from "../corpus/words.js";
import { labelledWords, ownLabel, session } from "../labels/store.js";
import { choice, field, suggesting } from "./dom.js";
import { byName, capitalised } from "./format.js";

const NONE = "none";

const domain = (name, column) => ({
  name,
  column,
  values: [...new Set([...(column?.values ?? []), ...(study?.domains[name] ?? [])])].sort(byName),
});

export const CODES = [
  domain("source", SOURCE),
  domain("target", TARGET),
  ...Object.entries(study?.categories ?? {}).map(([name, values]) => ({
    name,
    values,
    isClosed: values.length > 0,
  })),
];

// A blind coder is offered the study's own names and theirs, and none that others made up.
function withoutOthers(name, values) {
  const own = labelledWords().map((word) => ownLabel(word).codes[name]);
  const known = new Set([...(study?.domains[name] ?? values), ...own]);
  return values.filter((each) => known.has(each));
}

/** A field for one code. `onChange` gets the code: "" for none, or null if the field is emptied. */
export function codeField(prefix, { name, values: all, isClosed }, given, usual, onChange) {
  const values = session.blind ? withoutOthers(name, all) : all;
  const id = `${prefix}-code-${CODES.findIndex((code) => code.name === name)}`;
  const value = given === "" ? NONE : (given ?? "");
  const changed = (typed) => {
    const wanted = typed.trim().toLowerCase();
    const known = values.find((each) => each.toLowerCase() === wanted);
    onChange(wanted ? (known ?? (wanted === NONE ? "" : typed.trim())) : null);
  };
  const options = [...new Set([...values, value])].filter(Boolean).map((each) => [each, each]);
  const control = isClosed
    ? choice(id, [["", usual ?? ""], ...options], value, changed)
    : suggesting(id, [...values, NONE], {
        value,
        placeholder: usual,
        onchange: (event) => changed(event.target.value),
      });
  return field(capitalised(name), control);
}

export const codesInWords = ({ codes, note }) =>
  [...Object.entries(codes).map(([name, code]) => `${name}: ${code || NONE}`), note && `“${note}”`]
    .filter(Boolean)
    .join(", ");
