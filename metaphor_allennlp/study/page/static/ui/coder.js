// Asks who is coding, and whether they work blind.
import { showModelOnly } from "../corpus/columns.js";
import { labelsOfOldPage } from "../labels/browser.js";
import {
  AGREED,
  coderNames,
  publish,
  recordOf,
  session,
  takeRecord,
  usualSpelling,
} from "../labels/store.js";
import {
  bar,
  button,
  byId,
  checkbox,
  element,
  field,
  heading,
  note,
  refill,
  suggesting,
} from "./dom.js";
import { counted } from "./format.js";
import { redraw } from "./state.js";
import { withStorage } from "./storage.js";

const [SESSION, OLD_PAGE_CODER] = ["metaphor-coder", "metaphor-first-coder"];

// The labels of release 0.2 have no coder. They go to the first one who is named in this browser.
const oldPageCoder = () => withStorage((storage) => storage[OLD_PAGE_CODER]);

function takeOldLabels(coder) {
  const taken = [...labelsOfOldPage()].map(([word, label]) =>
    takeRecord(recordOf(word, { ...label, coder }), word),
  );
  publish(taken.filter(Boolean));
}

function begin({ coder, blind }) {
  Object.assign(session, { coder: usualSpelling(coder), blind });
  showModelOnly(blind);
  if (coder) takeOldLabels(oldPageCoder() ?? coder);
}

export function loadCoder() {
  // A tab keeps its own coder through a reload, and a new tab starts with the last one named.
  const kept = withStorage((storage) => sessionStorage[SESSION] ?? storage[SESSION]);
  if (kept) withStorage(() => sessionStorage.setItem(SESSION, kept));
  begin(kept ? JSON.parse(kept) : session);
  if (!session.coder && labelsOfOldPage().size) askForCoder();
}

/** Do something that needs a coder's name, after asking for it if need be. */
export const asCoder = (action) => (session.coder ? action() : askForCoder(action));

export function askForCoder(then) {
  const dialog = byId("dialog");
  const old = oldPageCoder() ? 0 : labelsOfOldPage().size;
  const submit = (event) => {
    event.preventDefault();
    const typed = byId("coder-name").value.trim().replace(/\s+/g, " ");
    if (typed.toLowerCase() === AGREED) {
      byId("coder-name").setCustomValidity(
        "This name is kept for the labels that settle conflicts.",
      );
      return byId("coder-name").reportValidity();
    }
    const chosen = { coder: usualSpelling(typed), blind: byId("blind").checked };
    withStorage((storage) => {
      storage[SESSION] = sessionStorage[SESSION] = JSON.stringify(chosen);
      storage[OLD_PAGE_CODER] ??= chosen.coder;
    });
    begin(chosen);
    dialog.close();
    redraw();
    then?.();
  };
  const name = suggesting("coder-name", coderNames(), {
    value: session.coder,
    required: true,
    pattern: ".*\\S.*",
    maxlength: 80,
    oninput: (event) => event.target.setCustomValidity(""),
  });
  refill(
    dialog,
    element(
      "form",
      { onsubmit: submit },
      heading("Who is coding?"),
      note("Each label is kept with its coder's name, so nobody's work replaces another's."),
      old > 0 &&
        note(`This browser holds ${counted(old, "earlier label")}, which will get this name.`),
      field("Your name", name),
      checkbox("blind", "Work blind: hide the other coders' labels", session.blind),
      bar(
        button("coder-done", "Start", null, { type: "submit", class: "primary" }),
        button("coder-cancel", "Cancel", () => dialog.close()),
      ),
    ),
  );
  dialog.showModal();
}
