// The items of the study's tables, such as a lemma or a mapping, as conditions and as names.
import { shownValue } from "../ui/format.js";
import { columnNamed, SOURCE, TARGET } from "./columns.js";
import { page } from "./words.js";

export const MAPPED = { mapped: "1" };
export const CONTENT = { is_content: "1" };

export const mappingConditions = (target, source) => ({
  paired: "1",
  [TARGET.name]: target,
  [SOURCE.name]: source,
});

const names = new Map(page.mappingNames.map(([t, s, name]) => [JSON.stringify([t, s]), name]));
export const mappingName = (target, source) => names.get(JSON.stringify([target, source]));
const mappingNamed = (name) =>
  mappingConditions(...page.mappingNames.find((each) => each[2] === name));

/** The conditions that select exactly the marks which a row of the study's tables counted. */
export function conditionsFor({ kind, item, group }) {
  const ofGroup = group === undefined ? {} : { group };
  if (kind === "total") return { ...ofGroup, ...(item.startsWith("content") && CONTENT) };
  if (kind === "mapping") return { ...ofGroup, ...mappingNamed(item) };
  const isDomain = ["domain", SOURCE?.name, TARGET?.name].includes(kind);
  return { ...ofGroup, ...(isDomain && MAPPED), [kind]: item };
}

export const kindName = ({ kind, is_content }) =>
  is_content === 0 ? "function word" : (columnNamed(kind)?.title.toLowerCase() ?? kind);

export const itemName = ({ kind, item }) =>
  columnNamed(kind) ? shownValue(columnNamed(kind), item) : item;
