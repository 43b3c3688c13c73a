// The rate of metaphors, or of one mapping or domain, over time.

import { isModelOnly } from "../corpus/columns.js";
import { conditionsFor, itemName, kindName } from "../corpus/items.js";
import { rateOf, select } from "../corpus/selection.js";
import { periodsOf } from "../corpus/times.js";
import { study, texts } from "../corpus/words.js";
import { button, byId, choice, element, named } from "../ui/dom.js";
import { figure } from "../ui/figure.js";
import { capitalised, counted, number, periodName, pValue, range } from "../ui/format.js";
import { addressOf, change, isFiltered, state, studyLink } from "../ui/state.js";
import { intervalColumn, numberColumn, table, textColumn } from "../ui/table.js";
import { countColumn, countsColumn, RATE, unfilteredNote } from "./common.js";

const keyOf = ({ kind, item }) => `${kind}:${item}`;
const nameOf = (row) =>
  row.kind === "total"
    ? capitalised(row.item)
    : row.kind === "mapping"
      ? row.item
      : `${itemName(row)} (${kindName(row)})`;
const between = (from, to) => ({ times: `${from}_${to}` });

function captionOf(trend, hasLine) {
  const dots = "Each dot is a time, and leads to its lines. ";
  if (!trend.curve) return `${dots}There are too few texts for a trend.`;
  if (!hasLine)
    return `${dots}The trend is fitted to the study's own counts, so it is not drawn here.`;
  return (
    `${dots}The line is the trend, with its 95% interval. It ends at ${number(trend.ratio, 2)} times ` +
    `its first rate (${range(trend.ratio_low, trend.ratio_high, 2)}), ` +
    (trend.significant ? "a significant change." : "which may be chance.")
  );
}

function plot(trends) {
  const usual = trends.find((each) => each.significant && each.kind === "mapping") ?? trends[0];
  const trend = trends.find((each) => keyOf(each) === state.series) ?? usual;
  const only = conditionsFor(trend);
  const selection = select(state.filters, only);
  const point = ({ texts: members, from, to }) => {
    const { count, size, rate } = rateOf(members, selection);
    return {
      time: (from + to) / 2,
      rate,
      title: `${periodName(from, to)}: ${counted(count, "metaphor")} in ${counted(size, "word")}`,
      href: addressOf({ view: "search", only: { ...only, ...between(from, to) } }),
    };
  };
  const points = periodsOf(selection.texts)
    .map(point)
    .filter(({ rate }) => rate !== null);
  const hasLine = trend.curve && !isFiltered() && !isModelOnly();
  const curve = hasLine
    ? trend.curve.map(([time, rate, low, high]) => ({ time, rate, low, high, isTrend: true }))
    : [];
  const picker = choice(
    "series",
    trends.map((each) => [keyOf(each), nameOf(each)]),
    keyOf(trend),
    (series) => change({ series }),
  );
  picker.ariaLabel = "What to plot";
  return figure({
    id: "time",
    title: `Over time: ${nameOf(trend)}`,
    tools: picker,
    caption: captionOf(trend, hasLine),
    chart: {
      kind: "time",
      rows: [...points, ...curve].map((row) => ({ ...row, panel: "" })),
      along: study.timeColumn,
      unit: `Per 1,000 ${only.is_content ? "content " : ""}words`,
      height: 220,
    },
  });
}

function trendTable(trends) {
  const periods = periodsOf(texts);
  const dated = between(periods[0].from, periods.at(-1).to);
  const show = (row) => {
    change({ series: keyOf(row) });
    byId("series").focus();
  };
  const how = (row) => (row.survives === 0 ? ", through its two commonest lemmas" : "");
  const verdict = (row) =>
    row.significant ? (row.z > 0 ? "rises" : "falls") + how(row) : "not clear";
  const rows = trends.map((row) => ({
    ...row,
    name: nameOf(row),
    verdict: verdict(row),
    only: { ...conditionsFor(row), ...dated },
  }));
  return table({
    id: "trends",
    title: "Trends",
    caption: [
      `The fitted rates, ${RATE.toLowerCase()}, with p corrected for the number of tests. Choose a name to plot it.`,
      unfilteredNote(),
    ],
    first: 6,
    rows,
    columns: [
      textColumn("What", "name", {
        cell: (row) => button(null, named(row.name), () => show(row), { class: "name" }),
      }),
      textColumn("Trend", "verdict", {
        cell: (row) => element(row.significant ? "b" : "span", {}, row.verdict),
      }),
      countColumn("Metaphors", "metaphors", studyLink),
      numberColumn("First rate", "first_rate", 2),
      numberColumn("Last rate", "last_rate", 2),
      numberColumn("Ratio", "ratio", 2),
      intervalColumn("ratio_low", "ratio_high", 2),
      numberColumn("p", "p_adjusted", 3, { cell: (row) => pValue(row.p_adjusted) }),
      countsColumn("Commonest lemmas", "lemmas"),
    ],
  });
}

export function timeSection() {
  if (periodsOf(texts).length < 2) return null;
  const { trends } = study;
  return trends.length
    ? [plot(trends), trendTable(trends)]
    : plot([{ kind: "total", item: "all words" }]);
}
