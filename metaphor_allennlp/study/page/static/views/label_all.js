// Gives one decision to every line of a concordance.
import { edit, ownLabel } from "../labels/store.js";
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

function ask(lines) {
  const dialog = byId("dialog");
  const codes = {};
  const done = lines.filter(ownLabel).length;
  const submit = (event) => {
    event.preventDefault();
    const chosen =
      done && byId("all-keep").checked ? lines.filter((word) => !ownLabel(word)) : lines;
    const text = byId("all-note").value.trim();
    const { label } = ANSWERS.find(({ id }) => id === byId("all-label").value);
    const given = Object.fromEntries(Object.entries(codes).filter(([, code]) => code !== null));
    last = {
      count: chosen.length,
      undo: edit(chosen, { label, codes: given, ...(text && { note: text }) }),
    };
    dialog.close();
    redraw();
    announce(`Labelled ${counted(chosen.length, "line")}.`);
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
          ANSWERS.map(({ id, title }) => [id, title]),
          "metaphor",
        ),
      ),
      CODES.map(fieldOf),
      field("Note", element("input", { id: "all-note", dir: "auto" })),
      done > 0 &&
        checkbox("all-keep", `Leave the ${number(done)} that I have labelled already`, true),
      bar(
        button("all-apply", "Apply", null, { type: "submit", class: "primary" }),
        button("all-cancel", "Cancel", () => dialog.close()),
      ),
    ),
  );
  dialog.showModal();
}

export function labelAllButton(lines) {
  const open = () =>
    lines.length > MOST_LINES
      ? announce(`At most ${number(MOST_LINES)} lines can be labelled at once. Narrow the search.`)
      : asCoder(() => ask([...lines]));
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
