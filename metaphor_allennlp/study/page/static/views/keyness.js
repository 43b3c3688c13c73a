// What each group uses more and less than the other texts, or than a reference corpus.
import { conditionsFor, itemName, kindName } from "../corpus/items.js";
import { partition } from "../corpus/selection.js";
import { groups, study } from "../corpus/words.js";
import { element, joined, named, section, subheading } from "../ui/dom.js";
import { counted, listed, number, percent, pValue } from "../ui/format.js";
import { studyLink } from "../ui/state.js";
import { numberColumn, table, textColumn } from "../ui/table.js";
import { countColumn, countLinks, countsColumn, RATE, unfilteredNote } from "./common.js";

const MOST_NAMED = 12;
const DIFFERS = {
  frequency: "how often it is used",
  share: "how often it is a metaphor",
  both: "use and in share",
};

const withLines = (row) => ({
  ...row,
  name: itemName(row),
  type: kindName(row),
  only: conditionsFor(row),
});
const pColumn = numberColumn("p", "p_adjusted", 3, { cell: (row) => pValue(row.p_adjusted) });
const hidden = (title, key) => textColumn(title, key, { hidden: true });

// What makes up a domain or, for a lemma, whether the word or its metaphorical share differs.
function detail(row) {
  const ofTarget =
    row.share_of_target != null &&
    `. ${percent(row.share_of_target)} of its target (elsewhere ${percent(row.other_share_of_target)})`;
  const resting = row.survives === 0 && ". Not significant without its two commonest lemmas";
  if (row.uses == null) return [countLinks(row, "lemmas"), ofTarget, resting];
  const uses = row.uses
    ? studyLink({ ...row.only, judged: "1" }, counted(row.uses, "use"), { lines: "uses" })
    : "no uses";
  const shares = `, ${percent(row.metaphorical_share)} marked (elsewhere ${percent(row.other_metaphorical_share)})`;
  return [uses, row.uses > 0 && shares, row.differs && `. Differs in ${DIFFERS[row.differs]}`];
}

function findings(rows) {
  const direction = (row) => (row.z > 0 ? "more" : "less");
  return table({
    id: "keyness",
    title: "What marks a group out",
    caption: [
      `Of ${number(study.tested.items)} mappings, domains and lemmas that were tested, these pass, with p corrected for that. `,
      "A log ratio of 1 is twice the rate of the other texts, and −1 is half.",
      unfilteredNote(),
    ],
    first: 25,
    rows: rows.map(withLines),
    columns: [
      textColumn("Item", "name"),
      textColumn("Kind", "type"),
      textColumn("Group", "group"),
      {
        title: "Uses it",
        value: direction,
        cell: (row) => element("b", { class: direction(row) }, direction(row)),
      },
      countColumn("Metaphors", "metaphors", studyLink),
      numberColumn(RATE, "rate", 2),
      numberColumn("In the others", "other_rate", 2),
      numberColumn("Log ratio", "log_ratio", 1),
      pColumn,
      textColumn("What it rests on", "lemmas", {
        cell: (row) => element("small", { class: "detail" }, detail(row)),
      }),
      ...[
        "log_likelihood",
        "texts_with",
        "texts",
        "dispersion",
        "uses",
        "metaphorical_share",
        "other_metaphorical_share",
        "differs",
      ].map((key) => hidden(key, key)),
    ],
  });
}

const someOf = (names) =>
  names.length > MOST_NAMED
    ? `${names.slice(0, MOST_NAMED).join(", ")} and ${number(names.length - MOST_NAMED)} more`
    : listed(names);

function withoutFindings() {
  const nearest = partition(study.nearest.map(withLines), (row) => row.group);
  const item = (row) => [
    studyLink(row.only, named(row.name)),
    ` (p\u00a0${pValue(row.p_adjusted)})`,
  ];
  const line = ([group, rows]) =>
    element(
      "li",
      {},
      element("b", {}, named(group)),
      " uses nothing significantly more or less. Nearest, and maybe chance: ",
      joined(rows.map(item), ", "),
    );
  const tested = new Set(study.tested.groups);
  const untested = groups.filter((name) => !tested.has(name));
  return (
    (nearest.size > 0 || untested.length > 0) &&
    section(
      subheading("Groups with no finding"),
      element(
        "ul",
        { id: "no-finding" },
        [...nearest].map(line),
        untested.length > 0 && element("li", {}, `Too small to test: ${someOf(untested)}.`),
      ),
    )
  );
}

export const keynessSection = () =>
  groups.length > 1 && [study.keyness.length > 0 && findings(study.keyness), withoutFindings()];

export const referenceSection = () =>
  study.reference.length > 0 &&
  table({
    id: "reference",
    title: "Against the reference corpus",
    caption: [
      "The percentile is the share of the reference's texts that have a lower rate. Only a group of three independent units or more gets a p.",
      unfilteredNote(),
    ],
    rows: study.reference.map(withLines),
    columns: [
      textColumn("Item", "name"),
      textColumn("Kind", "type"),
      groups.length > 1 && textColumn("Group", "group"),
      countColumn("Metaphors", "metaphors", studyLink),
      numberColumn(RATE, "rate", 2),
      numberColumn("In the reference", "reference_rate", 2),
      numberColumn("Percentile", "percentile"),
      numberColumn("Log ratio", "log_ratio", 1),
      numberColumn("Log-likelihood", "log_likelihood", 1),
      pColumn,
      countsColumn("Commonest lemmas", "lemmas"),
    ].filter(Boolean),
  });
