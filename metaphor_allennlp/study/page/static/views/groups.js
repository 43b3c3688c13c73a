// The groups: their rates and differences, the corrected rates, and what marks each out.

import { columnNamed, isModelOnly, SOURCE } from "../corpus/columns.js";
import { CONTENT, MAPPED } from "../corpus/items.js";
import { commonestCodes, partition, perThousand, rateOf, select } from "../corpus/selection.js";
import { groups, study } from "../corpus/words.js";
import { choice, element, field, heading, note } from "../ui/dom.js";
import { figure } from "../ui/figure.js";
import { counted, number, shownValue } from "../ui/format.js";
import { change, isFiltered, linesLink, link, state } from "../ui/state.js";
import { estimateColumn, intervalColumn, numberColumn, table, textColumn } from "../ui/table.js";
import { warningList } from "./about.js";
import { countColumn, NO_INTERVALS, RATE, unfilteredNote } from "./common.js";
import { keynessSection, referenceSection } from "./keyness.js";
import { hasMappings } from "./mappings.js";
import { timeSection } from "./time.js";

const [MOST_DOTS, MOST_DRAWN, SHOWN_WARNINGS] = [200, 100, 3];
const hasContent = Boolean(columnNamed("is_content"));
const amongContent = () => hasContent && state.among !== "all";

function rateRows(selection, isAsInStudy) {
  const prefix = amongContent() ? "content_" : "";
  const keys = ["rate_low", "rate_high", "difference", "difference_low", "difference_high"];
  const rowOf = ([n, members]) => ({
    ...rateOf(members, selection),
    ...Object.fromEntries(
      isAsInStudy ? keys.map((key) => [key, study.groups[n][prefix + key]]) : [],
    ),
    name: groups[n],
    texts: members.length,
    units: isAsInStudy ? study.groups[n].units : null,
    dots: members.length > MOST_DOTS ? [] : members.map((text) => rateOf([text], selection).rate),
    only: { group: groups[n], ...(prefix && CONTENT) },
  });
  return [...partition(selection.texts, (text) => text.group)].sort(([a], [b]) => a - b).map(rowOf);
}

// A row has a `name` and a `value`, and perhaps `low`, `high` and the `dots` of its texts.
function intervalChart(rows, unit) {
  const drawn = rows.slice(0, MOST_DRAWN); // A chart of more could not be read.
  const hasIntervals = drawn.some((row) => row.low != null);
  const series = hasIntervals ? "The rate, with its 95% interval" : "The rate";
  const points = ({ name, value, low, high, dots = [] }) => [
    { name, value, low, high, series, title: `${name}: ${number(value, 1)}` },
    ...dots.map((each) => ({ name, value: each, series: "One text", isText: true })),
  ];
  const subtitle =
    rows.length > MOST_DRAWN && `The first ${MOST_DRAWN} of ${number(rows.length)} groups`;
  const sizes = { step: 28, room: 0, beside: 200 };
  const all = drawn.flatMap(points);
  const key = [...new Set(all.map((point) => point.series))];
  return { kind: "intervals", rows: all, series: key, unit, subtitle, ...sizes };
}

function rates() {
  const isAsInStudy = !isFiltered() && !isModelOnly();
  const rows = rateRows(select(state.filters, amongContent() ? CONTENT : {}), isAsInStudy);
  const title = `Metaphors per 1,000 ${amongContent() ? "content " : ""}words`;
  const points = rows.map((row) => ({
    ...row,
    value: row.rate,
    low: row.rate_low,
    high: row.rate_high,
  }));
  const has = (key) => rows.some((row) => row[key] != null);
  const caption = isAsInStudy
    ? `The bar is the 95% interval, with each ${study.unit} taken as independent. It does not allow for the model's errors.`
    : NO_INTERVALS;
  const columns = [
    textColumn("Group", "name"),
    numberColumn("Texts", "texts"),
    rows.some((row) => row.units && row.units !== row.texts) && numberColumn("Units", "units"),
    numberColumn(amongContent() ? "Content words" : "Words", "size"),
    countColumn("Metaphors", "count"),
    numberColumn("Per 1,000", "rate", 1),
    has("rate_low") && intervalColumn("rate_low", "rate_high"),
    has("difference") && numberColumn("Difference from the others", "difference", 1),
    has("difference_low") &&
      intervalColumn("difference_low", "difference_high", 1, "Its 95% interval"),
  ].filter(Boolean);
  const chart = intervalChart(points, title);
  return [
    figure({
      id: "rates",
      title,
      caption: [caption, chart.subtitle && ` ${chart.subtitle} are drawn.`],
      chart,
    }),
    table({ id: "groups", title: "Rates and differences", columns, rows, first: MOST_DRAWN }),
  ];
}

function correctedRates() {
  const rows = study.groups;
  if (isModelOnly() || !rows.some((row) => row.checked_words)) return null;
  const points = rows
    .filter((row) => row.checked_rate != null)
    .map((row) => ({
      name: row.group,
      value: row.checked_rate,
      low: row.checked_rate_low,
      high: row.checked_rate_high,
    }));
  const title = "Corrected metaphors per 1,000 words";
  return [
    table({
      id: "corrected",
      title: "Corrected rates",
      caption: [
        "The true rate among all words of these texts, as the checked sample estimates it, with 95% intervals. A dash means too few answers.",
        unfilteredNote(),
      ],
      rows,
      first: MOST_DRAWN,
      columns: [
        textColumn("Group", "group"),
        estimateColumn(RATE, "checked_rate", 1),
        groups.length === 2 && estimateColumn("Difference", "checked_difference", 1),
        numberColumn("Answers that count", "checked_words"),
        estimateColumn("Model's precision", "precision", 2),
        estimateColumn("Model's recall", "recall", 2),
      ].filter(Boolean),
    }),
    points.length > 0 &&
      !isFiltered() &&
      figure({ id: "corrected-chart", title, chart: intervalChart(points, title) }),
  ];
}

// A row for each value of a column, and a rate for each group.
function ratesBy(column, title, base, caption) {
  const selection = select(state.filters, base);
  const members = [
    ...partition(
      selection.texts.filter((text) => column.languages.has(text.lang)),
      (text) => text.group,
    ),
  ];
  const counts = (flags, own) => {
    const found = new Int32Array(column.values.length);
    for (const { first, end } of own) {
      for (let word = first; word < end; word++)
        if (flags[word] && column.data[word] >= 0) found[column.data[word]]++;
    }
    return found;
  };
  const columnOf = ([n, own]) => {
    const marks = counts(selection.marked, own);
    const sizes = column.ofMarks
      ? new Int32Array(marks.length).fill(rateOf(own, selection).size)
      : counts(selection.counted, own);
    const value = ({ code }) => perThousand(marks[code], sizes[code]);
    const cell = (row) => {
      if (!marks[row.code]) return number(value(row), 1);
      const made = linesLink(
        { ...base, group: groups[n], [column.name]: column.values[row.code] },
        number(value(row), 1),
      );
      made.title = counted(marks[row.code], "metaphor");
      return made;
    };
    return {
      title: groups[n],
      digits: 1,
      value,
      cell,
      shade: (row) => (0.4 * value(row)) / highest,
    };
  };
  const rows = commonestCodes(selection.list, column).map(([code]) => ({
    code,
    name: shownValue(column, column.values[code]),
  }));
  const columns = members
    .sort(([a], [b]) => a - b)
    .slice(0, MOST_DRAWN)
    .map(columnOf);
  const highest = Math.max(...columns.flatMap((each) => rows.map(each.value)));
  const cut =
    members.length > MOST_DRAWN &&
    ` These are the first ${MOST_DRAWN} of ${number(members.length)} groups, and rates.csv has them all.`;
  return table({
    id: `by-${column.name}`,
    title,
    caption: [caption, cut],
    rows,
    first: 10,
    columns: [textColumn(column.title, "name"), ...columns],
  });
}

// The last ones are about the findings, and the first about reading the files.
function warnings() {
  const more = study.warnings.length - SHOWN_WARNINGS;
  return (
    study.warnings.length > 0 && [
      warningList(study.warnings.slice(-SHOWN_WARNINGS)),
      more > 0 && note(link({ view: "about" }, counted(more, "more warning"))),
    ]
  );
}

export function groupsView() {
  const kinds = [
    ["content", "content words"],
    ["all", "all words"],
  ];
  const among = choice("among", kinds, amongContent() ? "content" : "all", (value) =>
    change({ among: value }),
  );
  const pos = columnNamed("pos");
  return [
    element(
      "div",
      { class: "title-line" },
      heading("Groups"),
      hasContent && field("Among", among, { class: "field inline" }),
    ),
    warnings(),
    rates(),
    correctedRates(),
    keynessSection(),
    referenceSection(),
    !hasMappings && timeSection(),
    SOURCE &&
      groups.length > 1 &&
      ratesBy(SOURCE, "Sources in each group", MAPPED, "Metaphors per 1,000 words."),
    pos && ratesBy(pos, "Parts of speech", {}, "Metaphors per 1,000 words of that kind."),
  ];
}
