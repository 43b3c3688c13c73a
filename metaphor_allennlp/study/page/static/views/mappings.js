// Which source is mapped onto which target: a map, the list of mappings, and each side alone.

import { columnNamed, isModelOnly, SOURCE, TARGET, valueIn } from "../corpus/columns.js";
import { MAPPED, mappingConditions, mappingName } from "../corpus/items.js";
import { partition, perThousand, rateOf, select, splitByCode } from "../corpus/selection.js";
import { groups, page, study, textOf, words } from "../corpus/words.js";
import { choice, element, field, heading, named, note } from "../ui/dom.js";
import { imageButtons } from "../ui/figure.js";
import { counted, number, percent, shownValue } from "../ui/format.js";
import { linesLink, link, setCondition, state } from "../ui/state.js";
import { estimateColumn, intervalColumn, numberColumn, table, textColumn } from "../ui/table.js";
import { noteCount } from "./about.js";
import { countColumn, lemmasColumn, NO_INTERVALS, RATE, unfilteredNote } from "./common.js";
import { timeSection } from "./time.js";

export const hasMappings = Boolean(SOURCE);
const SALIENT = page.minSalience === null ? "" : `with a salience from ${page.minSalience}, and `;
const COUNTED = `${SALIENT}without function words or light ones like “make”`;
const SURE =
  page.minMappingScore === null ? "" : `, with a mapping score from ${page.minMappingScore}`;
const FIRST_TARGETS = 12;
const DISPERSION =
  "Dispersion (DP) runs from 0, if a mapping is spread evenly over the texts, to 1.";

function splitBy(list, column) {
  const { data, values } = column;
  const parts = splitByCode(list, values.length + 1, (word) => Math.max(0, data[word] + 1));
  return parts.map((part) => [valueIn(column, part[0]), part]);
}

function expressionsIn(list) {
  const opening = (word) => word - Math.max(0, words.inExpression[word] - 1);
  let count = 1;
  for (let n = 1; n < list.length; n++) count += opening(list[n]) !== opening(list[n - 1]);
  return count;
}

// The words over which a rate of sources is taken: those in languages that the model has them for.
const wordsIn = (members, selection) =>
  rateOf(
    members.filter((text) => SOURCE.languages.has(text.lang)),
    selection,
  ).size;

function map(complete) {
  const sources = splitBy(complete, SOURCE).map(([source]) => source);
  const rows = splitBy(complete, TARGET).map(([target, list]) => ({
    target,
    counts: new Map(splitBy(list, SOURCE).map(([source, own]) => [source, own.length])),
  }));
  const highest = Math.max(...rows.flatMap((row) => [...row.counts.values()]));
  const shadeOf = (count) => Math.sqrt(count / highest);
  const countOf = (row, source) => row.counts.get(source) ?? 0;
  const columnOf = (source) => ({
    title: source,
    digits: 0,
    value: (row) => countOf(row, source),
    shade: (row) => shadeOf(countOf(row, source)),
    cell(row) {
      if (!countOf(row, source)) return "";
      const made = linesLink(mappingConditions(row.target, source), number(countOf(row, source)));
      made.title = mappingName(row.target, source);
      return made;
    },
  });
  const cells = ({ target, counts }) =>
    Array.from(counts, ([source, count]) => ({ target, source, count }));
  const chart = {
    kind: "matrix",
    rows: rows.flatMap(cells),
    sources,
    subtitle: `Metaphors ${COUNTED}${SURE}`,
  };
  const title = "Targets by sources";
  return table({
    id: "map",
    kind: "matrix",
    title,
    tools: imageButtons("map", title, chart),
    columns: [textColumn("Target", "target"), ...sources.map(columnOf)],
    rows,
    first: FIRST_TARGETS,
  });
}

const keyOf = (...names) => JSON.stringify(names);
const studyRows = new Map(
  study?.mappings.map((row) => [keyOf(row.group, row.target, row.source), row]),
);

function mappingTable(complete, selection) {
  const isAsInStudy = !isModelOnly() && Object.keys(state.filters).every((key) => key === "group");
  const members = partition(selection.texts, (text) => text.group);
  const sizes = groups.map((_, n) => wordsIn(members.get(n) ?? [], selection));
  const [targets, sources] = [TARGET, SOURCE].map((column) => column.values.length);
  const codeOf = (word) =>
    (textOf(word).group * targets + TARGET.data[word]) * sources + SOURCE.data[word];
  const rowOf = (list) => {
    const [target, source] = [TARGET, SOURCE].map((column) => valueIn(column, list[0]));
    const { group: n } = textOf(list[0]);
    const {
      rate_low: low,
      rate_high: high,
      dispersion,
      checked_metaphors: checked,
    } = (isAsInStudy && studyRows.get(keyOf(groups[n], target, source))) || {};
    return {
      ...{ target, source, list, low, high, dispersion, checked },
      name: mappingName(target, source),
      group: groups[n],
      count: list.length,
      expressions: expressionsIn(list),
      rate: perThousand(list.length, sizes[n]),
      only: {
        ...mappingConditions(target, source),
        ...(groups.length > 1 && { group: groups[n] }),
      },
    };
  };
  const rows = splitByCode(complete, groups.length * targets * sources, codeOf).map(rowOf);
  const has = (key) => rows.some((row) => row[key]);
  const columns = [
    textColumn("Mapping", "name", {
      cell: (row) => element("span", { class: "mapping" }, named(row.name)),
      parts: [textColumn("Target", "target"), textColumn("Source", "source")],
    }),
    groups.length > 1 && textColumn("Group", "group"),
    countColumn("Metaphors", "count"),
    rows.some((row) => row.expressions < row.count) &&
      countColumn("Expressions", "expressions", linesLink, { lines: "expressions" }),
    numberColumn(RATE, "rate", 2),
    has("high") && intervalColumn("low", "high", 2),
    has("dispersion") && numberColumn("Dispersion", "dispersion", 2),
    has("checked") &&
      countColumn("Checked", "checked", (only, text) => linesLink({ ...only, checked: "1" }, text)),
    lemmasColumn(),
  ].filter(Boolean);
  const title = groups.length > 1 ? "Mappings in each group" : "Mappings, the commonest first";
  const caption = study && (isAsInStudy ? has("dispersion") && DISPERSION : NO_INTERVALS);
  return table({ id: "mappings", title, columns, rows, caption, first: 10 });
}

function checkedTable() {
  const rows = study?.checkedMappings ?? [];
  if (!rows.length || isModelOnly()) return null;
  return table({
    id: "checked-mappings",
    title: "Checked mappings",
    caption: [
      "From a random sample of each mapping's lines, with 95% intervals. Metaphors that the model missed are not added.",
      unfilteredNote(),
    ],
    rows,
    columns: [
      textColumn("Mapping", "mapping"),
      groups.length > 1 && textColumn("Group", "group"),
      numberColumn("Lines", "lines"),
      numberColumn("Checked", "checked_lines"),
      estimateColumn("Precision", "precision", 2),
      estimateColumn("Corrected count", "count", 0),
      groups.length > 1 && estimateColumn("Difference, per 1,000 words", "difference", 2),
    ].filter(Boolean),
  });
}

function sideTable([column, title, base = MAPPED]) {
  const selection = select(state.filters, base);
  const size = wordsIn(selection.texts, selection);
  const rows = splitBy(selection.list, column).map(([value, list]) => ({
    name: shownValue(column, value) ?? "(none)",
    list,
    count: list.length,
    share: list.length / selection.list.length,
    rate: perThousand(list.length, size),
    only: { ...base, [column.name]: value ?? "" },
  }));
  const columns = [
    textColumn(column.title, "name"),
    countColumn("Metaphors", "count"),
    numberColumn("Share", "share", 2, { cell: (row) => percent(row.share) }),
    numberColumn(RATE, "rate", 2),
    lemmasColumn(),
  ];
  return table({ id: `side-${column.name}`, title, columns, rows, first: 6 });
}

function groupChoice() {
  const options = [["", "all groups"], ...groups.map((name) => [name, name])];
  const changed = (group) => setCondition("filters", "group", group || null);
  return field("Group", choice("map-group", options, state.filters.group ?? "", changed), {
    class: "field inline",
  });
}

export function mappingsView() {
  const selection = select(state.filters, MAPPED);
  const complete = selection.list.filter((word) => words.paired[word]);
  const categories = Object.keys(study?.categories ?? {}).map((name) => [
    columnNamed(name),
    `By ${name}`,
    {},
  ]);
  const sides = [
    [SOURCE, "Sources"],
    [TARGET, "Targets"],
    [columnNamed("domain"), "Sources in finer domains"],
    ...categories,
  ];
  return [
    element(
      "div",
      { class: "title-line" },
      heading("Mappings"),
      groups.length > 1 && groupChoice(),
    ),
    note(
      "A mapping says what is spoken of (the target) in terms of what (the source). Of ",
      linesLink(MAPPED, counted(selection.list.length, "metaphor")),
      ` (${COUNTED}), ${percent(complete.length / (selection.list.length || 1))} have both${SURE}. `,
      "Every count leads to its lines. ",
      noteCount > 0 && link({ view: "about" }, `The study has ${counted(noteCount, "warning")}.`),
    ),
    complete.length > 0 && map(complete),
    timeSection(),
    complete.length > 0 && mappingTable(complete, selection),
    checkedTable(),
    selection.list.length > 0 && sides.filter(([column]) => column).map(sideTable),
  ];
}
