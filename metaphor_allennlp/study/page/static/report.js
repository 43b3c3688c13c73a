// Starts the page, and draws the view that the address names.
import { loadColumns } from "./corpus/columns.js";
import { loadWords, page, study, texts } from "./corpus/words.js";
import { keepInBrowser } from "./labels/browser.js";
import { keepOnServer } from "./labels/outbox.js";
import { loadStudyLabels } from "./labels/store.js";
import { request } from "./server.js";
import { choose, listenToReader, showChoice, shownWord } from "./ui/choosing.js";
import { loadCoder } from "./ui/coder.js";
import { byId, element, refill, showProblem } from "./ui/dom.js";
import { setUpFilters, showFilters } from "./ui/filters.js";
import { visible } from "./ui/format.js";
import { showLabelStatus } from "./ui/header.js";
import { addressOf, readAddress, saveAddress, state } from "./ui/state.js";
import { aboutView, noteCount } from "./views/about.js";
import { groupsView } from "./views/groups.js";
import { labelsView } from "./views/labels.js";
import { hasMappings, mappingsView } from "./views/mappings.js";
import { listenToSample, sampleView } from "./views/sample.js";
import { searchForm, searchView } from "./views/search.js";
import { textView } from "./views/text.js";
import { textsView } from "./views/texts.js";

// A view with a `form` keeps that while the rest is redrawn. One with a `panel` has words to choose.
const VIEWS = {
  ...(hasMappings && { mappings: { title: "Mappings", draw: mappingsView } }),
  ...(study && { groups: { title: "Groups", draw: groupsView } }),
  texts: { title: "Texts", draw: textsView },
  text: { title: "Text", draw: textView, panel: true, under: "texts" },
  search: { title: "Concordance", draw: searchView, form: searchForm, panel: true },
  ...(study && { sample: { title: "Sample", draw: sampleView } }),
  labels: { title: "Labels", draw: labelsView, panel: true },
  about: { title: "About", draw: aboutView, count: noteCount },
};
const FIRST_VIEW = texts.length === 1 && !study ? "text" : Object.keys(VIEWS)[0];

const [header, nav, main] = ["header", "nav", "main"].map((name) => document.querySelector(name));
const content = element("div", { id: "content" });

function draw() {
  const view = VIEWS[state.view];
  const wasOnWord = document.activeElement.dataset.word !== undefined;
  refill(content, view.draw());
  showChoice();
  if (wasOnWord) shownWord(state.word)?.focus({ preventScroll: true });
  for (const each of nav.querySelectorAll("[data-view]")) {
    each.href = addressOf({ view: each.dataset.view });
    each.ariaCurrent = each.dataset.view === (view.under ?? state.view) ? "page" : null;
  }
  showFilters();
  showLabelStatus();
}

function openAddress(event) {
  readAddress();
  if (!Object.hasOwn(VIEWS, state.view)) state.view = FIRST_VIEW;
  if (!texts[state.text]) state.text = 0;
  if (!(state.word < (texts.at(-1)?.end ?? 0))) state.word = -1;
  const view = VIEWS[state.view];
  const scrolled = history.state?.scroll;
  byId("panel").hidden = true;
  main.parentNode.classList.toggle("with-panel", Boolean(view.panel));
  content.replaceChildren();
  main.replaceChildren(view.form?.() ?? "", content);
  draw();
  const title = state.view === "text" ? texts[state.text]?.title : null;
  document.title = `${visible(title ?? view.title)} – Metaphor report`;
  if (shownWord(state.word)) choose(state.word, "center");
  else if (event) main.focus({ preventScroll: true });
  if (scrolled !== undefined || !shownWord(state.word)) scrollTo(0, scrolled ?? 0);
}

function setUpNavigation() {
  const tab = ([view, { title, count }]) =>
    element(
      "a",
      { "data-view": view },
      title,
      count > 0 && element("span", { class: "badge" }, `${count}`),
    );
  const setUp = page.server && element("a", { href: `/setup${location.search}` }, "Set up");
  refill(
    nav,
    Object.entries(VIEWS)
      .filter(([, view]) => !view.under)
      .map(tab),
    setUp,
  );
  const measure = () =>
    document.documentElement.style.setProperty("--top", `${header.offsetHeight}px`);
  new ResizeObserver(measure).observe(header);
  measure();
  history.scrollRestoration = "manual";
  addEventListener("hashchange", openAddress);
  addEventListener("scrollend", saveAddress);
}

function listenToWindow() {
  const print = (printing) => () => {
    state.printing = printing;
    draw();
    // Thousands of links make a browser very slow to print, and they lead nowhere on paper.
    if (printing) for (const link of content.querySelectorAll("a")) link.removeAttribute("href");
  };
  addEventListener("beforeprint", print(true));
  addEventListener("afterprint", print(false));
  addEventListener("redraw", draw);
  for (const name of ["relabel", "labels-sent"]) addEventListener(name, showLabelStatus);
  let width = innerWidth;
  addEventListener("resize", () => {
    if (state.printing) return;
    if (width !== innerWidth && content.querySelector("figure")) draw();
    width = innerWidth;
  });
}

async function start() {
  await Promise.all([loadWords(), loadColumns()]);
  loadStudyLabels();
  await (page.server ? keepOnServer : keepInBrowser)(draw);
  if (page.server) Object.assign(page.server, await request("results"));
  if (page.server?.isStale)
    showProblem(
      "These findings are out of date: the files have changed. Run the study again, under Set up.",
    );
  loadCoder();
  setUpFilters();
  setUpNavigation();
  listenToWindow();
  listenToReader();
  listenToSample();
  openAddress();
  main.ariaBusy = false;
}

start().catch((error) => {
  showProblem(`This page could not be opened (${error}). It needs a browser of 2023 or later.`);
  throw error;
});
