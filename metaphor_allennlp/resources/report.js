"use strict";
const CLASSES = {
  visual: "visual (it occurs in image captions)",
  non_visual: "non-visual (in Brown, but in no caption)",
  stop: "stop word",
  unknown: "unknown (in neither the captions nor Brown)",
};
const byId = (id) => document.getElementById(id);
const slider = byId("threshold");
let threshold = Number(slider.dataset.start);
let chosen = null;

const isMetaphor = (word) => Number(word.dataset.score) >= threshold;
const number = (value, digits = 0) =>
  value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });

function mark() {
  byId("threshold-value").textContent = number(threshold, 2);
  for (const article of document.querySelectorAll("article")) {
    const words = article.querySelectorAll("span");
    let count = 0;
    for (const word of words) {
      if (word.classList.toggle("marked", isMetaphor(word))) {
        word.style.setProperty("--score", word.dataset.score);
        count += 1;
      }
    }
    article.querySelector(".rate").textContent = words.length
      ? `${number((1000 * count) / words.length, 1)} metaphors per 1,000 words ` +
        `(${number(count)} of ${number(words.length)})`
      : "No words";
  }
  if (chosen) describe(chosen);
}

function describe(word) {
  const { score, visibility, basic, contextual } = word.dataset;
  byId("word").textContent = word.textContent;
  byId("verdict").textContent =
    `${isMetaphor(word) ? "Metaphor" : "Not marked"}: score ${number(Number(score), 3)}`;
  byId("visibility").textContent = `Visibility: ${CLASSES[visibility]}`;
  const table = byId("values");
  table.hidden = !basic;
  if (!basic) return;
  table.tBodies[0].replaceChildren();
  table.dataset.dimensions.split(" ").forEach((name, place) => {
    const row = table.tBodies[0].insertRow();
    const heading = row.appendChild(document.createElement("th"));
    heading.scope = "row";
    heading.textContent = name.replace("_", "/");
    for (const values of [basic, contextual]) {
      const cell = row.insertCell();
      cell.textContent = values.split(" ")[place];
      cell.style.setProperty("--share", `${20 * cell.textContent}%`);
    }
  });
}

// Each document is one tab stop, which follows the chosen word.
function choose(word) {
  chosen?.classList.remove("chosen");
  chosen = word;
  word.classList.add("chosen");
  const stop = word.parentNode.querySelector("[tabindex]");
  word.tabIndex = 0;
  word.focus();
  if (stop !== word) stop.removeAttribute("tabindex");
  describe(word);
}

for (const text of document.querySelectorAll(".text")) {
  text.firstElementChild?.setAttribute("tabindex", "0");
  for (const type of ["click", "focusin"]) {
    text.addEventListener(type, ({ target }) => {
      if (target !== text && target !== chosen) choose(target);
    });
  }
  text.addEventListener("keydown", (event) => {
    if (!event.key.startsWith("Arrow") || event.altKey || event.metaKey) return;
    event.preventDefault();
    const step = /Left|Up/.test(event.key) ? "previousElementSibling" : "nextElementSibling";
    let word = event.target[step];
    while (word && /Up|Down/.test(event.key) && !isMetaphor(word)) word = word[step];
    if (word) choose(word);
  });
}
slider.addEventListener("input", () => {
  threshold = Number(slider.value);
  mark();
});
mark();
