// Choosing a word by mouse or keys. The words of a view are one tab stop, which follows the choice.
import { columnNamed, pointedAt } from "../corpus/columns.js";
import { textOf } from "../corpus/words.js";
import { visibleLabels } from "../labels/store.js";
import { byId } from "./dom.js";
import { answerOf, isShortcut, keyOf } from "./keys.js";
import { wordElement } from "./marks.js";
import { decide, drawPanel, extentOf, showOwnAnswer } from "./panel.js";
import { redraw, saveAddress, selected, state } from "./state.js";

const [main, aside, panel] = ["main", "aside", "#panel"].map((name) =>
  document.querySelector(name),
);
const TOPIC = columnNamed("topic");

export const shownWord = (word) => main.querySelector(`[data-word="${word}"]`);

function highlight() {
  for (const each of main.querySelectorAll(".chosen, .in-extent, .topic, [data-word][tabindex]")) {
    each.classList.remove("chosen", "in-extent", "topic");
    if (each.hasAttribute("tabindex")) each.tabIndex = -1;
  }
  const chosen = shownWord(state.word);
  (chosen ?? main.querySelector("[data-word]"))?.setAttribute("tabindex", 0);
  if (!chosen) return;
  chosen.classList.add("chosen");
  if (state.view !== "text") return;
  const [first, last] = extentOf(state.word);
  for (let word = first; word <= last; word++) shownWord(word)?.classList.add("in-extent");
  if (TOPIC) shownWord(pointedAt(TOPIC, state.word))?.classList.add("topic");
}

/** Bring the tab stop and the panel into line with the view, after that was drawn. */
export function showChoice() {
  highlight();
  if (state.word < 0) panel.hidden = true;
  if (!panel.hidden) drawPanel(state.word, closePanel);
}

export function choose(word, block = "nearest") {
  saveTyping();
  state.word = word;
  if (!shownWord(word)) redraw();
  panel.hidden = false;
  showChoice();
  aside.scrollTop = 0;
  shownWord(word)?.focus({ preventScroll: true });
  shownWord(word)?.scrollIntoView({ block });
  saveAddress();
}

// A field reports its change when it loses the focus.
function saveTyping() {
  if (document.activeElement.matches("aside :is(input, textarea)")) document.activeElement.blur();
}

function closePanel() {
  saveTyping();
  panel.hidden = true;
  shownWord(state.word)?.focus();
}

// In a list, every arrow goes to the next line. In a text, ↑ and ↓ go by marks, also across parts.
function neighbour(word, key) {
  const text = textOf(word);
  const vertical = key === "ArrowUp" || key === "ArrowDown";
  const forward = vertical ? key === "ArrowDown" : (key === "ArrowRight") === (text.dir === "ltr");
  const step = forward ? 1 : -1;
  if (state.view !== "text") {
    const all = Array.from(main.querySelectorAll("[data-word]"), (each) =>
      Number(each.dataset.word),
    );
    return all[all.indexOf(word) + step] ?? word;
  }
  const { marked } = selected();
  for (let next = word + step; next >= text.first && next < text.end; next += step) {
    if (!vertical || marked[next] || visibleLabels(next).length) return next;
  }
  return word;
}

function onKey(event) {
  const { key, target } = event;
  if (key === "Escape" && !panel.hidden && !target.closest("dialog")) return closePanel();
  const onWord = target.dataset.word !== undefined;
  if (!isShortcut(event) || !(onWord || (!panel.hidden && aside.contains(target)))) return;
  if (answerOf(event)) decide(state.word, answerOf(event).label);
  else if (keyOf(event) === "u") decide(state.word, null);
  else if (key.startsWith("Arrow")) choose(neighbour(state.word, key));
  else if (onWord && (key === "Enter" || key === " ")) {
    choose(state.word);
    byId("word-metaphor").focus();
  } else return;
  event.preventDefault();
}

// A field was filled in. Nothing is redrawn, since the click that ended the typing is on its way.
function onRelabel() {
  const shown = shownWord(state.word);
  if (shown) shown.className = wordElement(state.word, selected()).className;
  highlight();
  showOwnAnswer(state.word);
}

export function listenToReader() {
  const wordOf = (event) => Number(event.target.dataset.word ?? -1);
  main.addEventListener("click", (event) => {
    if (wordOf(event) >= 0 && getSelection().isCollapsed) choose(wordOf(event));
  });
  main.addEventListener("focusin", (event) => {
    if (wordOf(event) >= 0 && wordOf(event) !== state.word) choose(wordOf(event));
  });
  document.addEventListener("keydown", onKey);
  addEventListener("relabel", onRelabel);
  addEventListener("beforeunload", saveTyping);
  document.addEventListener("visibilitychange", () => document.hidden && saveTyping());
}
