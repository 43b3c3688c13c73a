// How the marks and findings were made, what to be wary of, and what was left out.
import { columns } from "../corpus/columns.js";
import { page, study, texts } from "../corpus/words.js";
import { button, element, heading, paragraph, section, subheading } from "../ui/dom.js";
import { listed } from "../ui/format.js";
import { update } from "../ui/header.js";
import { copyText } from "../ui/saving.js";
import { table, textColumn, titleLine } from "../ui/table.js";

function missingValues() {
  const languages = [...new Set(texts.filter((text) => text.words).map((text) => text.lang))];
  const gaps = columns.flatMap(({ title, languages: having }) => {
    const without = languages.filter((code) => !having.has(code));
    return having.size && without.length
      ? [`${title.toLowerCase()} (for ${without.join(", ")})`]
      : [];
  });
  gaps.push(...page.absent.map((title) => title.toLowerCase()));
  return (
    gaps.length > 0 &&
    paragraph(
      `The model gave no ${listed(gaps, "disjunction")}, so what rests on that is left out.`,
    )
  );
}

const warnings = study?.warnings ?? [];
const leftOut = study?.leftOut ?? [];
export const noteCount = warnings.length + leftOut.length;

export const warningList = (some) =>
  element(
    "ul",
    { class: "warnings" },
    some.map((each) => element("li", {}, each)),
  );

function downloads({ files }) {
  const address = (name) => `/results/${name}${location.search}`;
  const item = (name) => element("li", {}, element("a", { href: address(name) }, name));
  return section(
    subheading("Downloads"),
    paragraph("report.html is this page as one file, for sending to others."),
    element("ul", { id: "downloads" }, files.map(item)),
    !files.includes("report.html") &&
      button("export", "Write it, and the tables of words", () => update({ export: true })),
  );
}

export function aboutView() {
  const copy = () => copyText(study.methods, "the methods");
  return [
    heading("About this report"),
    paragraph(
      `The words were marked by the model ${page.model}. A mark says that the model takes a word to be used as a metaphor here, `,
      "which may be a worn one that no reader would notice. Its score, from 0 to 1, is how sure the model is, and not how strong or novel the metaphor is. ",
      "Sources, topics and targets are the model's guesses too: read the lines before you report a count.",
    ),
    missingValues(),
    warnings.length > 0 && section(subheading("Warnings"), warningList(warnings)),
    leftOut.length > 0 &&
      table({
        id: "left-out",
        title: "Left out",
        columns: [textColumn("What", "file"), textColumn("Why", "reason")],
        rows: leftOut,
      }),
    page.server && downloads(page.server),
    study?.methods &&
      section(
        titleLine("Methods", button("methods-copy", "Copy", copy, { class: "quiet" })),
        element("p", { class: "methods" }, study.methods),
      ),
    table({
      id: "columns",
      title: "What each value means",
      columns: [
        textColumn("Value", "title"),
        textColumn("Meaning", "description"),
        textColumn("Column in the tables", "name"),
      ],
      rows: columns,
      first: columns.length,
    }),
  ];
}
