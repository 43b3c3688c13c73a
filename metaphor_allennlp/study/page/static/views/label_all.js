// Gives one decision to every line of a concordance.
import { columnNamed, valueIn } from "../corpus/columns.js";
import { words } from "../corpus/words.js";
import { edit, ownLabel, verdictOf, visibleLabels } from "../labels/store.js";
import { asCoder } from "../ui/coder.js";
import { CODES, codeField } from "../ui/codes.js";
import {
  announce,
  bar,
  button,
  byId,
  checkbox,
  choice,
  element,
  field,
  heading,
  note,
  refill,
} from "../ui/dom.js";
import { counted, number } from "../ui/format.js";
import { ANSWERS } from "../ui/keys.js";
import { redraw } from "../ui/state.js";

const MOST_LINES = 10000;
let last = null;

const CONTENT = columnNamed("is_content");
const isMetaphor = (word) =>
  (ownLabel(word)?.label ?? verdictOf(visibleLabels(word)) ?? words.marked[word]) === 1;

// A line stands for its own word, and for the other marks of its expression or phrase.
function wordsOf(line, extentOf) {
  const [first, last] = extentOf(line);
  const all = Array.from({ length: last - first + 1 }, (_, n) => first + n);
  return all.filter((word) => word === line || words.marked[word]);
}

function apply(lines, extentOf, label, codes, text) {
  const own = new Set(lines);
  const all = [...new Set(lines.flatMap((line) => wordsOf(line, extentOf)))];
  const chosen = label === undefined ? all.filter(isMetaphor) : all;
  const takesCodes = (word) => own.has(word) || !CONTENT || valueIn(CONTENT, word);
  const wanted = { label: label ?? 1, ...(text && { note: text }) };
  const undoers = [
    edit(chosen.filter(takesCodes), { ...wanted, codes }),
    edit(label === undefined ? [] : chosen.filter((word) => !takesCodes(word)), wanted),
  ];
  const count = chosen.filter((word) => own.has(word)).length;
  return { count, undo: () => undoers.map((undo) => undo()) };
}

function ask(lines, extentOf) {
  const dialog = byId("dialog");
  const codes = {};
  const done = lines.filter(ownLabel).length;
  const submit = (event) => {
    event.preventDefault();
    const label = ANSWERS.find(({ id }) => id === byId("all-label").value)?.label;
    const spares = label !== undefined && done && byId("all-keep").checked;
    const chosen = spares ? lines.filter((word) => !ownLabel(word)) : lines;
    const given = Object.fromEntries(Object.entries(codes).filter(([, code]) => code !== null));
    last = apply(chosen, extentOf, label, given, byId("all-note").value.trim());
    dialog.close();
    redraw();
    announce(`Labelled ${counted(last.count, "line")}.`);
  };
  const fieldOf = (code) =>
    codeField("all", code, null, "leave as it is", (value) => (codes[code.name] = value));
  refill(
    dialog,
    element(
      "form",
      { onsubmit: submit },
      heading(`Label all ${counted(lines.length, "line")}`),
      note("This goes for the lines that are not shown yet too. You can undo it."),
      field(
        "Label",
        choice(
          "all-label",
          [["", "as it is: only metaphors change"], ...ANSWERS.map(({ id, title }) => [id, title])],
          "",
        ),
      ),
      CODES.map(fieldOf),
      field("Note", element("input", { id: "all-note", dir: "auto" })),
      done > 0 && checkbox("all-keep", `Keep my ${number(done)} earlier answers`, true),
      bar(
        button("all-apply", "Apply", null, { type: "submit", class: "primary" }),
        button("all-cancel", "Cancel", () => dialog.close()),
      ),
    ),
  );
  dialog.showModal();
}

export function labelAllButton(lines, extentOf) {
  const open = () =>
    lines.length > MOST_LINES
      ? announce(`At most ${number(MOST_LINES)} lines can be labelled at once. Narrow the search.`)
      : asCoder(() => ask([...lines], extentOf));
  const undo = () => {
    last.undo();
    announce(`Undid ${counted(last.count, "label")}.`);
    last = null;
    redraw();
  };
  return [
    last && button("undo-all", `Undo ${counted(last.count, "label")}`, undo, { class: "quiet" }),
    button("label-all", "Label all…", open, { class: "quiet" }),
  ];
}
