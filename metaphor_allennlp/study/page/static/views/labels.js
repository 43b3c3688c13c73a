// The coders' labels: whose they are, where they conflict, and which have lost their word.
import { partition } from "../corpus/selection.js";
import { page, study, textOf } from "../corpus/words.js";
import { loadLabels, saveLabels } from "../labels/files.js";
import {
  isInConflict,
  labelledWords,
  session,
  uncountedLabels,
  unplacedRecords,
  visibleLabels,
} from "../labels/store.js";
import { codesInWords } from "../ui/codes.js";
import {
  announce,
  bar,
  button,
  element,
  heading,
  note,
  section,
  showProblem,
  subheading,
} from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { ANSWERS, answerName } from "../ui/keys.js";
import { quotation } from "../ui/marks.js";
import { paged } from "../ui/paging.js";
import { labelList } from "../ui/panel.js";
import { redraw, selected, studyLink, textLink } from "../ui/state.js";
import { columnsOf, table, textColumn } from "../ui/table.js";
import { unfilteredNote } from "./common.js";

async function load(files) {
  showProblem();
  for (const file of files) {
    try {
      const lost = unplacedRecords().length;
      const { all, taken } = await loadLabels(file);
      const unplaced = unplacedRecords().length - lost;
      announce(
        `${file.name} has ${counted(all, "label")}: ${taken} new` +
          (unplaced > 0 ? `, of which ${unplaced} fit no word here.` : "."),
      );
    } catch (error) {
      showProblem(`${file.name} was not loaded: ${error.message}.`);
    }
  }
  redraw();
}

function files(any) {
  const picker = element("input", {
    id: "labels-file",
    type: "file",
    accept: ".csv,.tsv,.jsonl,.txt",
    multiple: true,
    hidden: true,
    onchange: () => load([...picker.files]),
  });
  return bar(
    button("save-labels", "Save labels", saveLabels, {
      disabled: !any,
      class: !page.server && "primary",
    }),
    button("load-labels", "Load labels…", () => picker.click()),
    picker,
  );
}

function whereTheyAre() {
  const count = uncountedLabels();
  const fresh =
    count > 0 &&
    `${counted(count, "new label")} ${count === 1 ? "is" : "are"} not in the counts yet`;
  if (page.server)
    return [
      "Labels are written to the study's folder as they are made. ",
      fresh && `${fresh}: press “Update findings”.`,
    ];
  return [
    "Labels are kept in this browser, and not in the page's file. Save them to keep them safe or pass them on. ",
    fresh && [
      `${fresh}: give the saved file to `,
      element("code", {}, "allennlp study --checked"),
      ".",
    ],
  ];
}

function coders(labelled) {
  const byCoder = partition(labelled.flatMap(visibleLabels), (label) => label.coder);
  const answers = ANSWERS.map(({ label, title }) => {
    const count = (row) => row.labels.filter((each) => each.label === label).length;
    const lines = (row) =>
      studyLink({ labelled: `${label} ${row.coder}` }, `${count(row)}`, { lines: "uses" });
    return { title, digits: 0, value: count, cell: (row) => (count(row) ? lines(row) : "0") };
  });
  return table({
    id: "coders",
    title: "Coders",
    caption: [
      session.blind && "You are working blind, so only your own labels are shown.",
      unfilteredNote(),
    ],
    columns: [textColumn("Coder", "coder"), ...answers],
    rows: [...byCoder].map(([coder, labels]) => ({ coder, labels })),
  });
}

function conflicts(disputed) {
  const holder = element("ol", { id: "conflicts", class: "conflicts" });
  const item = (word) =>
    element(
      "li",
      {},
      quotation(word, selected()),
      labelList(word, `conflict-${word}`),
      note(textLink(textOf(word), word)),
    );
  return section(
    subheading(`${counted(disputed.length, "conflict")} to settle`),
    note(
      "Until a conflict is settled, the model's mark or value stands. Agreeing adds a label, and keeps each coder's own.",
    ),
    holder,
    paged({ id: "conflicts", holder, items: disputed, draw: item, first: 20 }),
  );
}

const unplacedTable = (rows) =>
  table({
    id: "unplaced",
    title: "Labels that fit no word now",
    caption:
      "Their sentence was changed, or their text is not in this study. They are kept, and count again if it comes back.",
    rows,
    columns: [
      textColumn("Word", "word"),
      { title: "Label", value: (row) => answerName(row.label) },
      textColumn("Coder", "coder"),
      textColumn("Sentence", "sentence"),
      { title: "Codes", value: codesInWords },
      textColumn("File", "file"),
      textColumn("Why", "reason"),
    ],
  });

export function labelsView() {
  const labelled = labelledWords();
  const disputed = labelled.filter(isInConflict);
  const unplaced = unplacedRecords();
  const agreement = session.blind ? [] : (study?.agreement ?? []);
  return [
    heading("Labels"),
    note(whereTheyAre()),
    files(labelled.length + unplaced.length + uncountedLabels() > 0),
    labelled.length > 0
      ? coders(labelled)
      : note("There are no labels yet. Click a word in a text or a concordance to give one."),
    agreement.length > 0 &&
      table({
        id: "agreement",
        title: "Agreement between coders",
        caption: "On the words that they share, as of the study's last update.",
        columns: columnsOf(agreement),
        rows: agreement,
      }),
    disputed.length > 0 && conflicts(disputed),
    unplaced.length > 0 && unplacedTable(unplaced),
  ];
}
