// The views that count: the overview, and the domains.
import { selected, state } from "./app.js";
import { familyOf, groups, has, languagesWith, page, rateOf, study, texts, words } from "./data.js";
import {
  counted,
  element,
  heading,
  link,
  meaning,
  moreButton,
  named,
  note,
  number,
  plainName,
  plotColumn,
  range,
  shape,
  table,
  tagName,
  textLink,
  whatIsMissing,
} from "./parts.js";

const MOST_DOTS = 200;
const MOST_KEY_ITEMS = 10;

export function overview() {
  const rates = texts.map((_, text) => rateOf([text], selected()));
  const whole = rateOf([...texts.keys()], selected());
  const facts = `${counted(texts.length, "text")} and ${counted(whole.size, "word")}, marked by the model ${page.model}`;
  return [
    meaning(),
    note(
      `${facts}: ${number(whole.value, 1)} metaphors per 1,000 words. Rates follow the filters, and not your own labels.`,
    ),
    whatIsMissing(),
    study?.cautions.map((each) => note(each)),
    study && [groupRates(rates), checkedRates(), keyItems()],
    has("pos") && tagRates(),
    textRates(rates),
  ];
}

export const ranked = (items, value) =>
  [...items].sort((a, b) => (value(b) ?? -1) - (value(a) ?? -1));

function groupRates(ofTexts) {
  const rows = ranked(
    groups.map((group) => ({ group, ...rateOf(group.texts, selected()) })),
    (row) => row.value,
  );
  const dots = ({ texts: members }) =>
    members.length > MOST_DOTS ? [] : members.map((text) => ofTexts[text].value);
  const plot = plotColumn(
    rows.flatMap((row) => [row.value, row.low, row.high, ...dots(row.group)]),
  );
  const row = ({ group, ...rate }) => [
    named(group.name),
    number(rate.value, 1),
    rate.low == null ? "too few texts" : range(rate.low, rate.high),
    plot.cell(dots(group).map(plot.dot), plot.interval(rate)),
    number(group.texts.length),
    number(rate.size),
  ];
  const header = [
    "Group",
    "Metaphors per 1,000 words",
    "95% interval",
    plot.axis,
    "Texts",
    "Words",
  ];
  const caption =
    "A grey dot is one text. The interval allows for how much the texts differ, and not for the model's errors.";
  return [
    heading("Groups"),
    table(header, rows.slice(0, state.shown).map(row), caption),
    moreButton(rows.length, "more-groups"),
  ];
}

function checkedRates() {
  if (!study.checked.length) return null;
  const estimate = (group, name) => ({
    value: group[name],
    low: group[`${name}_low`],
    high: group[`${name}_high`],
  });
  const shown = ({ value, low, high }, digits) =>
    value == null ? "–" : `${number(value, digits)} (${range(low, high, digits)})`;
  const plot = plotColumn(
    groups.flatMap((group) => [group.rate, group.checked_rate_low, group.checked_rate_high]),
  );
  const row = (group) => [
    named(group.name),
    group.checked_rate == null
      ? "too few words checked"
      : shown(estimate(group, "checked_rate"), 1),
    plot.cell(plot.dot(group.rate), plot.interval(estimate(group, "checked_rate"), "checked")),
    number(group.checked_words),
    ...["precision", "recall"].map((name) => shown(estimate(group, name), 2)),
  ];
  const header = [
    "Group",
    "Per 1,000 words (95% interval)",
    plot.axis,
    "Words checked",
    "Model's precision",
    "Model's recall",
  ];
  const caption =
    "The rate in these texts, as the checked sample estimates it. A grey dot is the model's rate. Filters do not apply.";
  return [
    heading("Corrected rates"),
    table(header, ranked(groups, (group) => group.checked_rate).map(row), caption),
  ];
}

function keyItems() {
  if (!study.tested) return null;
  const target = ({ kind, item }) =>
    kind === "lemma"
      ? { query: item }
      : { query: "", domain: `${kind === "domain" ? kind : "family"}:${item}` };
  const item = (each) => [
    link(
      { view: "search", literal: 0, ...target(each) },
      named(each.kind === "lemma" ? each.item : plainName(each.item)),
    ),
    each.kind !== "lemma" && ` (${plainName(each.kind)})`,
  ];
  const row = (each) => [
    item(each),
    number(each.metaphors),
    number(each.log_ratio, 1),
    `${number(each.texts_with)} of ${number(each.texts)}`,
    each.p_adjusted < 0.001 ? "< 0.001" : number(each.p_adjusted, 3),
  ];
  const card = ({ name }) => {
    const own = study.key.filter((each) => each.group === name);
    const rest =
      own.length > MOST_KEY_ITEMS &&
      `${number(own.length - MOST_KEY_ITEMS)} more are in keyness.csv.`;
    const found = table(
      ["Uses more", "Marks", "Log ratio", "In texts", "p"],
      own.slice(0, MOST_KEY_ITEMS).map(row),
      rest,
    );
    return own.length > 0 && element("div", {}, element("h3", {}, named(name)), found);
  };
  const nearly = (each, n) => [n > 0 && ", ", item(each), " in ", named(each.group)];
  const scope = `Of ${number(study.tested)} lemmas and domains that were tested`;
  return [
    heading("What marks a group out"),
    note(
      study.key.length
        ? `${scope}, these pass, with p corrected for that. A log ratio of 1 is twice the rate of the other texts. Filters do not apply.`
        : [
            `${scope}, no group uses any significantly more than the others. The nearest, which may well be chance: `,
            study.nearest.map(nearly),
          ],
    ),
    element("div", { class: "cards" }, groups.map(card)),
  ];
}

// How many marks, or counted words, each group has for each code of a column.
function tally(column, size, flags) {
  const counts = groups.map(() => new Int32Array(size));
  for (const { first, end, group } of texts) {
    const own = counts[group];
    for (let word = first; word < end; word++) own[column[word]] += flags[word];
  }
  return counts;
}

// Rows of a name and a rate for each group, on one scale.
function rateTable(title, rows, caption) {
  const highest = rows.reduce(
    (most, [, rates]) => rates.reduce((a, b) => Math.max(a, b ?? 0), most),
    1e-9,
  );
  const bar = (rate) =>
    shape(
      "svg",
      { "aria-hidden": true },
      shape("rect", {
        x: `${100 - (100 * rate) / highest}%`,
        width: `${(100 * rate) / highest}%`,
        height: "60%",
      }),
    );
  const cells = (rates) =>
    rates
      .slice(0, state.shown)
      .map((rate) => element("td", { class: "cell" }, number(rate, 1), rate > 0 && bar(rate)));
  const header = [title, ...groups.slice(0, state.shown).map((group) => named(group.name))];
  return table(
    header,
    rows.map(([name, rates]) => [name, ...cells(rates)]),
    caption,
  );
}

function tagRates() {
  const [marks, sizes] = ["marked", "counted"].map((flags) =>
    tally(words.tag, page.tags.length, selected()[flags]),
  );
  const total = (code) => marks.reduce((sum, own) => sum + own[code], 0);
  const codes = ranked(
    [...page.tags.keys()].filter((code) => page.tags[code] && total(code)),
    total,
  );
  const rates = (code) =>
    sizes.map((own, group) => (own[code] ? (1000 * marks[group][code]) / own[code] : null));
  const rows = codes.map((code) => [tagName(page.tags[code]), rates(code)]);
  return [
    heading("Parts of speech"),
    element(
      "div",
      { class: groups.length <= 4 && "narrow" },
      rateTable("Part of speech", rows, "Metaphors per 1,000 words of that kind."),
    ),
  ];
}

function textRates(rates) {
  const order = ranked(texts, (text) => rates[text.number].value).slice(0, state.shown);
  const plot = plotColumn(
    order.map((text) => rates[text.number].value),
    true,
  );
  const group = (tag, name) =>
    groups.length > 1 ? [element(tag, { class: "words" }, named(name))] : [];
  const row = (text) => {
    const { value, size } = rates[text.number];
    return [
      textLink(text),
      number(value, 1),
      plot.cell(plot.bar(value)),
      ...group("td", groups[text.group].name),
      number(size),
    ];
  };
  const header = ["Text", "Metaphors per 1,000 words", plot.axis, ...group("th", "Group"), "Words"];
  return [heading("Texts"), table(header, order.map(row)), moreButton(texts.length)];
}

export function domainsView() {
  if (!has("domain"))
    return [heading("Domains"), note("The model gave no domains for these texts.")];
  const marks = tally(words.domain, page.domains.length, selected().marked);
  const known = (text) => languagesWith.domain.has(texts[text].lang);
  const sizes = groups.map((group) => rateOf(group.texts.filter(known), selected()).size);
  const section = (title, kind, nameOf) => {
    const counts = new Map();
    page.domains.forEach((each, code) => {
      const sums = counts.get(nameOf(each)) ?? groups.map(() => 0);
      if (nameOf(each))
        counts.set(
          nameOf(each),
          sums.map((sum, group) => sum + marks[group][code]),
        );
    });
    const total = ([, sums]) => sums.reduce((a, b) => a + b);
    const rows = ranked([...counts].filter(total), total).map(([name, sums]) => [
      link({ view: "search", query: "", literal: 0, domain: `${kind}:${name}` }, plainName(name)),
      sums.map((sum, group) => (sizes[group] ? (1000 * sum) / sizes[group] : null)),
    ]);
    return element("div", {}, rateTable(title, rows));
  };
  const families =
    page.domains.some(([, family]) => family) && section("Family", "family", familyOf);
  return [
    heading("Domains"),
    note(
      "Where the metaphors are drawn from, by the model's guess, per 1,000 words. Choose one to read its metaphors.",
    ),
    element(
      "div",
      { class: groups.length <= 3 && "cards" },
      families,
      section("Domain", "domain", ([domain]) => domain),
    ),
  ];
}
