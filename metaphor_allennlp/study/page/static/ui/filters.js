// The filters' controls, and the chips that show every condition that is on.
import { columnNamed, isModelOnly, LEMMA, plainColumns } from "../corpus/columns.js";
import { conditionsOf, metadataKey } from "../corpus/conditions.js";
import { groups, metadataNames, page, SCORE_STEPS, texts } from "../corpus/words.js";
import { button, byId, choice, element, field, named, refill, suggesting } from "./dom.js";
import { byName, capitalised, counted, number, shownValue } from "./format.js";
import { change, isFiltered, selected, setCondition, state } from "./state.js";

const MOST_OPTIONS = 300;
const [ANY, VALUE] = ["", "="]; // An option's value is prefixed, since "" stands for no value.
const set = (key, value) => setCondition("filters", key, value);
const idOf = (key) => `filter-${key}`;
const controls = new Map();

function typedFilter(key, title, control, more) {
  const input = control.at?.(0) ?? control;
  input.oninput = () => set(key, input.value.trim() || null);
  controls.set(key, (value) => {
    if ((input.value.trim() || undefined) !== value) input.value = value ?? "";
  });
  return field(title, control, more);
}

function listFilter(key, title, values, nameOf = (value) => value, more = {}) {
  if (values.length > MOST_OPTIONS) return typedFilter(key, title, suggesting(idOf(key), []), more);
  const options = values
    .map((value) => [VALUE + value, value === "" ? "(none)" : nameOf(value)])
    .sort((a, b) => byName(a[1], b[1]));
  const changed = (value) => set(key, value === ANY ? null : value.slice(VALUE.length));
  const control = choice(idOf(key), [[ANY, "any"], ...options], ANY, changed);
  controls.set(key, (value) => (control.value = value === undefined ? ANY : VALUE + value));
  return field(title, control, more);
}

const yesOrNo = (key, title, more) =>
  listFilter(key, title, ["1", "0"], (on) => (on === "1" ? "yes" : "no"), more);
const numberBox = (key, more) => element("input", { id: idOf(key), type: "number", ...more });

// An arrow steps from the model's threshold, and a score that cannot be is named as such.
function scoreFilter() {
  const usual = number(page.threshold / SCORE_STEPS, 2);
  const box = numberBox("score", {
    step: "any",
    inputmode: "decimal",
    class: "no-spinner",
    placeholder: usual,
  });
  const fault = element("small", { id: "score-fault", class: "caution", role: "alert" });
  const made = typedFilter("score", "Score from", [box, fault]);
  box.onkeydown = (event) => {
    const step = { ArrowUp: 0.05, ArrowDown: -0.05 }[event.key];
    if (!step) return;
    event.preventDefault();
    box.value = number(Math.min(1, Math.max(0.05, Number(box.value || usual) + step)), 2);
    box.oninput();
  };
  box.oninput = () => {
    const isPossible = box.value > 0 && box.value <= 1;
    fault.textContent = isPossible || !box.value ? "" : "A score is above 0, and at most 1.";
    if (isPossible || !box.value) set("score", box.value || null);
  };
  return made;
}

function columnFilter(column) {
  const { name, title, type, values, scale, description } = column;
  const more = { title: description };
  if (type === "text") {
    return listFilter(name, title, [...values, ""], (value) => shownValue(column, value), more);
  }
  if (type === "flag") return yesOrNo(name, title, more);
  if (type === "word") return typedFilter(name, title, suggesting(idOf(name), []), more);
  return typedFilter(
    name,
    `${title} from`,
    numberBox(name, { step: 0.05, placeholder: scale }),
    more,
  );
}

function metadataFilter(name) {
  const values = [...new Set(texts.map((text) => text.metadata[name] ?? ""))];
  return values.length > 1 && listFilter(metadataKey(name), capitalised(name), values);
}

export function setUpFilters() {
  const fieldset = (title, fields) =>
    fields.some(Boolean) && element("fieldset", {}, element("legend", {}, title), fields);
  const others = plainColumns.filter((column) => column !== LEMMA);
  refill(
    byId("filters"),
    fieldset("Texts", [
      groups.length > 1 && listFilter("group", "Group", groups),
      ...metadataNames.map(metadataFilter),
    ]),
    fieldset("Words", others.filter((column) => !column.ofMarks).map(columnFilter)),
    fieldset("Metaphors", [
      scoreFilter(),
      page.labels.length > 0 && yesOrNo("checked", "Checked by a coder"),
      ...others.filter((column) => column.ofMarks).map(columnFilter),
    ]),
  );
  byId("filters").onsubmit = (event) => event.preventDefault();
  byId("open-filters").onclick = () => {
    byId("filters").hidden = !byId("filters").hidden;
    byId("open-filters").ariaExpanded = !byId("filters").hidden;
  };
}

function conditionName({ key, title, shown, value, column }) {
  if (!shown) return title;
  const isBound = key === "score" || column?.type === "number";
  const text = column?.type === "text" && value ? shownValue(column, value) : shown;
  return `${title}${isBound ? "" : ":"} ${text}`;
}

export const filterNames = () => conditionsOf(state.filters).map(conditionName);

/** A chip for each condition of `filters` or `only`, which takes it away when pressed. */
export const chips = (set) =>
  conditionsOf(state[set]).map((each) =>
    button(
      `${set}-chip-${each.key}`,
      named(conditionName(each)),
      () => setCondition(set, each.key, null),
      {
        class: "chip",
        "aria-label": `Remove the filter ${conditionName(each)}`,
      },
    ),
  );

const clearButton = (id) =>
  button(id, "Clear filters", () => change({ filters: {} }), { class: "quiet" });

function lowerScoreNote() {
  const added = state.filters.score && selected().added;
  if (!added || !columnNamed("domain_family")) return null;
  const text =
    `The lower score adds ${counted(added, "word")} to rates, texts and lines. Only the model's own ` +
    "marks have a source, a target and a novelty, so mappings and filters on those gain none.";
  return element("span", { class: "note", id: "lowered" }, text);
}

export function showFilters() {
  for (const [key, show] of controls) show(state.filters[key]);
  refill(
    byId("chips"),
    chips("filters"),
    isModelOnly() &&
      element("span", { class: "note" }, "Working blind: the counts are the model's own."),
    isFiltered() && [clearButton("reset"), lowerScoreNote()],
  );
}
