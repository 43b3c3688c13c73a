// Asks about the words of the random sample, one at a time and with the model's marks hidden.
import { page, sentenceAround, spelling, study, textOf } from "../corpus/words.js";
import { saveLabels } from "../labels/files.js";
import { isAnswered, isOwn, ownAnswers, progress } from "../labels/sample.js";
import { edit, ownLabel } from "../labels/store.js";
import { asCoder } from "../ui/coder.js";
import {
  button,
  checkbox,
  element,
  heading,
  inLanguage,
  named,
  note,
  subheading,
} from "../ui/dom.js";
import { counted, number } from "../ui/format.js";
import { answerButtons, answerOf, isShortcut, keyCap, keyOf, once } from "../ui/keys.js";
import { context } from "../ui/marks.js";
import { redraw, state } from "../ui/state.js";

const RECENT = 5;
let sharing = false; // Whether this coder goes on from where the others stopped.
let undone = null;
const undoers = new Map();

const ownProgress = () => progress(sharing ? isAnswered : isOwn);
const nextWord = () => undone ?? ownProgress().next;

function answer(word, label) {
  if (word === undefined) return;
  asCoder(() => {
    // The name that was just given may have answered this word already.
    if (word !== nextWord()) return;
    undoers.set(word, edit([word], { label, draw: study.sample.draw }));
    undone = null;
    redraw();
  });
}

function undo() {
  const last = ownAnswers().find((word) => word !== undone);
  if (last === undefined) return;
  undoers.get(last)?.();
  // A label with codes or a note is not taken away. Its word is only asked again.
  const { codes = {}, note: text } = ownLabel(last) ?? {};
  if (ownLabel(last) && !text && !Object.keys(codes).length) edit([last], { label: null });
  undone = last;
  redraw();
}

export function listenToSample() {
  document.addEventListener("keydown", (event) => {
    if (state.view !== "sample" || event.repeat || !isShortcut(event)) return;
    if (answerOf(event)) answer(nextWord(), answerOf(event).label);
    else if (keyOf(event) === "u" || event.key === "ArrowLeft") undo();
    else return;
    event.preventDefault();
  });
}

function progressLines() {
  const own = ownProgress();
  const all = progress(isAnswered);
  const answered = own.counting + own.waiting;
  const total = Math.max(own.size, answered + own.gaps);
  const hasOthers = all.counting + all.waiting > ownAnswers().length;
  const share = (on) => {
    sharing = on;
    redraw();
  };
  return [
    element(
      "p",
      { id: "progress" },
      element("progress", { max: total, value: own.counting, "aria-hidden": true }),
      ` ${number(answered)} of ${number(total)} answered, and `,
      element("b", {}, `${number(own.counting)} ${own.counting === 1 ? "counts" : "count"}`),
      " for the corrected rates",
      hasOthers && !sharing && ` (${number(all.counting)} with the other coders')`,
    ),
    own.waiting > 0 &&
      element(
        "p",
        { class: "caution", id: "gaps" },
        `Only an unbroken run of answers is a random sample. ${counted(own.gaps, "word")} in it ` +
          `${own.gaps === 1 ? "has" : "have"} no answer, and will be asked first. ` +
          `That brings back ${counted(own.waiting, "answer")}.`,
      ),
    hasOthers &&
      checkbox("sharing", "Skip the words that other coders have answered", sharing, share),
  ];
}

function question(word) {
  const [before, after] = sentenceAround(word);
  return element(
    "blockquote",
    { id: "question", "aria-live": "polite", ...inLanguage(textOf(word)) },
    before,
    element("strong", {}, spelling(word)),
    after,
  );
}

function recentAnswer(word, n) {
  const [before, after] = context(word, word, 45);
  const correct = (label) => {
    edit([word], { label });
    redraw();
  };
  return element(
    "li",
    {},
    element(
      "span",
      { class: "quotation", ...inLanguage(textOf(word)) },
      before,
      element("strong", {}, spelling(word)),
      after,
    ),
    element(
      "span",
      { class: "bar" },
      answerButtons(`recent-${n}`, ownLabel(word).label, correct, false),
    ),
  );
}

const whatNext = () =>
  page.server
    ? "Stop when you like. “Update findings” gives the corrected rates."
    : [
        "Stop when you like. For corrected rates, ",
        button("save-sample", "save your labels", saveLabels, { class: "quiet" }),
        " and give that file to ",
        element("code", {}, "allennlp study --checked"),
        ".",
      ];

export function sampleView() {
  const word = nextWord();
  const recent = ownAnswers().slice(0, RECENT);
  const back = button("sample-undo", ["Undo", keyCap("u")], once(undo), {
    disabled: !recent.length,
    "aria-keyshortcuts": "u",
  });
  const isOpen = word !== undefined;
  return [
    heading("Check the sample"),
    note(
      "These words were drawn at random. The model's marks and other coders' answers are hidden, so that they do not sway you. ",
      whatNext(),
    ),
    progressLines(),
    element(
      "div",
      { class: "card" },
      isOpen
        ? subheading("Is “", named(spelling(word)), "” a metaphor here?")
        : subheading("The sample is done."),
      element(
        "div",
        { class: "bar answers" },
        isOpen && answerButtons("sample", null, (label) => answer(word, label)),
        back,
      ),
      isOpen && question(word),
    ),
    recent.length > 0 && [
      subheading("Your last answers"),
      element("ol", { id: "recent", class: "recent" }, recent.map(recentAnswer)),
    ],
  ];
}
