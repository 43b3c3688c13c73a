// The state of the page. It is kept in the address, so that a reload, a bookmark and Back all work.

import { familyOf, has, loadWords, page, STEPS, select, study, texts } from "./data.js";
import { download, labels, loadLabels, visible } from "./labels.js";
import { freshView, sampleView, searchForm, searchView } from "./lists.js";
import { domainsView, overview } from "./overview.js";
import { byId, counted, element, filled, number, plainName, tagName } from "./parts.js";
import {
  choose,
  describe,
  listenToReader,
  main,
  panel,
  placeTabStop,
  shownWord,
  textView,
} from "./reading.js";

const VIEWS = {
  overview: { title: "Overview", draw: overview, wide: true },
  fresh: { title: "Freshest", draw: freshView },
  domains: { title: "Domains", draw: domainsView, wide: true },
  search: { title: "Search", draw: searchView, form: searchForm },
  text: { title: "Text", draw: textView },
  ...(study && { sample: { title: "Sample", draw: sampleView, wide: true } }),
};
const FILTERS = { threshold: page.threshold / STEPS, novelty: -1, pos: "", domain: "" };
const PASSING = { part: 0, word: -1, item: -1, shown: 50 }; // A link starts these afresh.
export const DEFAULTS = {
  view: texts.length === 1 && !study ? "text" : "overview",
  text: 0,
  query: "",
  literal: 0,
  ...FILTERS,
  ...PASSING,
};
export const state = { ...DEFAULTS };
const content = element("div");

export function addressOf(changes, fresh = PASSING) {
  const all = Object.entries({ ...state, ...fresh, ...changes });
  return `#${new URLSearchParams(all.filter(([name, value]) => name === "view" || value !== DEFAULTS[name]))}`;
}

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const among = (id) => (value) => [...byId(id).options].some((option) => option.value === value);
  const fits = {
    view: (value) => Object.hasOwn(VIEWS, value),
    text: (value) => value in texts,
    threshold: (value) => value > 0 && value <= 1,
    novelty: (value) => has("novelty") && Math.abs(value) <= 1,
    pos: among("pos"),
    domain: among("domain"),
    query: () => true,
  };
  for (const [name, usual] of Object.entries(DEFAULTS)) {
    const value = given.has(name) ? usual.constructor(given.get(name)) : usual;
    state[name] = (fits[name] ?? Number.isInteger)(value) ? value : usual;
  }
}

// Browsers refuse to have the address set very often, so after a burst each save waits a little.
const BURST = { saves: 30, within: 10000, pause: 500 };
let address = null;
let saving = null;
let saves = [];
export function saveSoon() {
  const save = () => {
    if (location.hash !== address) return; // A link was followed, and its view is not yet open.
    saves.push(performance.now());
    history.replaceState({ scroll: scrollY, open: !panel.hidden }, "", addressOf({}, {}));
    address = location.hash;
  };
  clearTimeout(saving);
  saves = saves.filter((time) => time > performance.now() - BURST.within);
  if (saves.length < BURST.saves) save();
  else saving = setTimeout(save, BURST.pause);
}

let selection = null;
export function selected() {
  const key = JSON.stringify(Object.keys(FILTERS).map((name) => state[name]));
  if (selection?.key !== key) selection = { key, ...select(state) };
  return selection;
}

export const announce = (text) => (byId("status").textContent = visible(text));

export function change(changes) {
  Object.assign(state, changes);
  draw();
  saveSoon();
}

export function draw(...options) {
  const focused = content.contains(document.activeElement) && document.activeElement;
  content.replaceChildren(element("div", {}, VIEWS[state.view].draw(...options)));
  placeTabStop();
  if (focused)
    (byId(focused.id) ?? shownWord(focused.dataset.word) ?? main).focus({ preventScroll: true });
  if (!panel.hidden) describe(state.word);
  for (const each of document.querySelectorAll("nav a")) {
    each.href = addressOf({ view: each.dataset.view });
    each.ariaCurrent = each.dataset.view === state.view ? "page" : null;
  }
  showFilters();
  showLabelCount();
}

function showFilters() {
  const shown = {
    threshold: number(state.threshold, selected().level % 100 ? 4 : 2),
    novelty: state.novelty > -1 ? number(state.novelty, 2) : "any",
  };
  for (const name of Object.keys(FILTERS)) byId(name).value = state[name];
  for (const [name, text] of Object.entries(shown))
    byId(`${name}-value`).textContent = byId(name).ariaValueText = text;
  const chosen = ["pos", "domain"].map((name) => state[name] && byId(name).selectedOptions[0].text);
  const summary = [
    `score from ${shown.threshold}`,
    state.novelty > -1 && `novelty from ${shown.novelty}`,
    ...chosen,
  ];
  byId("filtered").textContent = `: ${summary.filter(Boolean).join(", ")}`;
}

export function showLabelCount() {
  byId("download").disabled = !labels.size;
  byId("download").textContent = labels.size
    ? `Download ${counted(labels.size, "label")}`
    : "Download labels";
}

function openAddress(event) {
  clearTimeout(saving);
  address = location.hash;
  readAddress();
  const view = VIEWS[state.view];
  const before = history.state;
  panel.hidden = true;
  main.parentNode.classList.toggle("wide", Boolean(view.wide));
  main.replaceChildren(element("div", {}, view.form?.()), content);
  draw();
  document.title = `${state.view === "text" ? visible(texts[state.text]?.title ?? "Text") : view.title} – Metaphor report`;
  if (shownWord(state.word)) choose(state.word, "center");
  else if (event)
    (state.view === "search" && !state.query && !state.domain ? byId("query") : main).focus({
      preventScroll: true,
    });
  if (before && !before.open) panel.hidden = true;
  if (before || !shownWord(state.word)) scrollTo(0, before?.scroll ?? 0);
  if (before) saveSoon();
}

function setUpFilters() {
  const sorted = (names) => [...new Set(names)].filter(Boolean).sort();
  const options = (names, prefix, shown) =>
    sorted(names).map((name) => element("option", { value: prefix + name }, shown(name)));
  const all = () => element("option", { value: "" }, "all");
  const kind = (label, prefix, names) =>
    names.some(Boolean) && element("optgroup", { label }, options(names, prefix, plainName));
  filled(byId("pos"), {}, [
    all(),
    has("pos") && element("option", { value: "content" }, "content words"),
    options(page.tags, "", tagName),
  ]);
  filled(byId("domain"), {}, [
    all(),
    page.domains.some(([, family]) => family) &&
      kind("Families", "family:", page.domains.map(familyOf)),
    kind(
      "Domains",
      "domain:",
      page.domains.map(([domain]) => domain),
    ),
  ]);
  for (const [name, usual] of Object.entries(FILTERS)) {
    byId(name).disabled = name !== "threshold" && !has(name);
    if (byId(name).disabled) byId(name).parentNode.title = "The model gave none for these texts.";
    byId(name).oninput = () => change({ [name]: usual.constructor(byId(name).value) });
  }
  byId("reset").onclick = () => change(FILTERS);
  const narrow = matchMedia("screen and (max-width: 56rem)");
  (narrow.onchange = () => (byId("filters").open = !narrow.matches))();
}

async function start() {
  await loadWords();
  loadLabels();
  setUpFilters();
  listenToReader();
  const [header, nav] = ["header", "nav"].map((name) => document.querySelector(name));
  nav.append(
    ...Object.entries(VIEWS).map(([view, { title }]) => element("a", { "data-view": view }, title)),
  );
  const measure = () =>
    document.documentElement.style.setProperty("--top", `${header.offsetHeight}px`);
  new ResizeObserver(measure).observe(header);
  measure();
  byId("download").onclick = download;
  history.scrollRestoration = "manual";
  addEventListener("hashchange", openAddress);
  addEventListener("scrollend", saveSoon);
  addEventListener("storage", () => {
    loadLabels();
    draw();
  });
  addEventListener("beforeprint", () => state.view === "text" && draw(true));
  addEventListener("afterprint", () => draw());
  openAddress();
  main.ariaBusy = false;
}

start().catch((error) => {
  byId("problem").textContent =
    `This page could not be opened (${error}). It needs a browser of 2023 or later.`;
});
