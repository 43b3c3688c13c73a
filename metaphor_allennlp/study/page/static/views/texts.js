// The list of texts.
import { rateOf } from "../corpus/selection.js";
import { groups, metadataNames, page, texts } from "../corpus/words.js";
import { heading, note } from "../ui/dom.js";
import { counted, number } from "../ui/format.js";
import { selected, textLink } from "../ui/state.js";
import { numberColumn, table, textColumn } from "../ui/table.js";
import { countColumn, RATE } from "./common.js";

const SHOWN_METADATA = 4;

export function textsView() {
  const selection = selected();
  const rows = selection.texts.map((text) => ({
    text,
    title: text.title,
    group: groups[text.group],
    only: { text: text.number },
    ...rateOf([text], selection),
  }));
  const whole = rateOf(texts, selection);
  const highest = rows.reduce((most, row) => Math.max(most, row.rate), 0);
  const lowest = rows.reduce((least, row) => Math.min(least, row.rate ?? least), highest);
  const metadata = (name, n) => ({
    title: name,
    value: (row) => row.text.metadata[name],
    hidden: n >= SHOWN_METADATA || rows.every((row) => row.text.metadata[name] === row.group),
  });
  const columns = [
    textColumn("Text", "title", { cell: (row) => textLink(row.text) }),
    numberColumn("Words", "size"),
    countColumn("Metaphors", "count"),
    numberColumn(RATE, "rate", 1, {
      shade: (row) => (0.5 * (row.rate - lowest)) / (highest - lowest),
    }),
    groups.length > 1 && textColumn("Group", "group"),
    ...metadataNames.map(metadata),
  ].filter(Boolean);
  return [
    heading("Texts"),
    note(
      `${counted(rows.length, "text")} of ${counted(whole.size, "word")}, marked by the model ${page.model}, `,
      `with ${number(whole.rate, 1)} metaphors per 1,000 words.`,
    ),
    table({ id: "texts", title: "Metaphors in each text", columns, rows, first: 100 }),
  ];
}
