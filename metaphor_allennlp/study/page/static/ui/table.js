// A table that sorts, and can be copied or saved whole.
//
// A column has a `title` and a `value(row)`, by which it is sorted and saved. It may also have:
//   cell(row)    what is shown in place of the value
//   digits       for a number; a column without it holds text
//   shade(row)   from 0 to 1, how dark the cell is
//   parts        the columns that are saved in its place, such as the two ends of an interval
//   hidden       true if it is saved but not shown
import { button, element, named, note, refill } from "./dom.js";
import { byName, capitalised, number, range } from "./format.js";
import { oneTabStop } from "./grid.js";
import { paged } from "./paging.js";
import { tableButtons } from "./saving.js";
import { state } from "./state.js";

const FIRST_ROWS = 15;
const PRINTED_COLUMNS = { plain: 8, matrix: 18 };
const sortOf = new Map();

export const textColumn = (title, key, more) => ({ title, value: (row) => row[key], ...more });
export const numberColumn = (title, key, digits = 0, more = {}) =>
  textColumn(title, key, { digits, ...more });

export const intervalColumn = (low, high, digits = 1, title = "95% interval") =>
  numberColumn(title, low, digits, {
    cell: (row) => range(row[low], row[high], digits),
    parts: [textColumn(`${title}, from`, low), textColumn(`${title}, to`, high)],
  });

/** A value that has its interval in `KEY_low` and `KEY_high`. */
export function estimateColumn(title, key, digits) {
  const interval = intervalColumn(`${key}_low`, `${key}_high`, digits, title);
  return numberColumn(title, key, digits, {
    cell: (row) => (row[key] == null ? "–" : `${number(row[key], digits)} (${interval.cell(row)})`),
    parts: [textColumn(title, key), ...interval.parts],
  });
}

/** Columns for rows of which the page knows nothing but their keys. */
export function columnsOf(rows) {
  return Object.keys(rows[0] ?? {}).map((key) => {
    const values = rows.map((row) => row[key]).filter((value) => value != null);
    const title = capitalised(key.replaceAll("_", " "));
    if (!values.every((value) => typeof value === "number")) return textColumn(title, key);
    return numberColumn(title, key, values.every(Number.isInteger) ? 0 : 2);
  });
}

function sorted(rows, column, descending) {
  const compare = column.digits === undefined ? byName : (a, b) => a - b;
  const [known, unknown] = [true, false].map((wanted) =>
    rows.filter((row) => (column.value(row) != null) === wanted),
  );
  known.sort((a, b) => (descending ? -1 : 1) * compare(column.value(a), column.value(b)));
  return [...known, ...unknown];
}

const isShort = (value) => String(value ?? "").length <= 14;

function cellOf(column, row, isFirst) {
  const value = column.value(row);
  const isText = column.digits === undefined;
  const plain = () => (isText ? named(String(value ?? "")) : number(value, column.digits));
  const shade = column.shade?.(row);
  return element(
    isFirst ? "th" : "td",
    {
      scope: isFirst && "row",
      class: isText ? `words ${isShort(value) ? "short" : ""}` : shade > 0.8 && "dark",
      style: shade > 0 && `--shade-share: ${Math.round(100 * shade)}%`,
    },
    column.cell ? column.cell(row) : plain(),
  );
}

// Paper does not scroll, so a wide table is printed in parts, each with the rows' names and groups.
function columnSets(columns, kind) {
  const names = columns.filter((column, n) => n === 0 || column.title === "Group");
  const others = columns.filter((column) => !names.includes(column));
  if (!state.printing) return [columns];
  const most = PRINTED_COLUMNS[kind] + 1 - names.length;
  const count = Math.max(1, Math.ceil(others.length / most));
  const size = Math.ceil(others.length / count);
  return Array.from({ length: count }, (_, n) => [
    ...names,
    ...others.slice(n * size, (n + 1) * size),
  ]);
}

/** `tools` are further controls for the table's title line. `kind` is "plain" or "matrix". */
export function table({ id, title, columns, rows, caption, tools, first, kind = "plain" }) {
  const isNarrow =
    columns.length <= 5 && columns.slice(1).every((each) => each.digits !== undefined);
  const holder = element("div", { id, class: `table ${kind} ${isNarrow ? "narrow" : ""}` });
  const ordered = () => {
    const column = columns.find((each) => each.title === sortOf.get(id)?.title);
    return column ? sorted(rows, column, sortOf.get(id).descending) : rows;
  };
  const whole = () => {
    const saved = columns.flatMap((column) => column.parts ?? column);
    const cells = (row) => saved.map((column) => column.value(row));
    return [saved.map((column) => column.title), ...ordered().map(cells)];
  };
  const header = (column) => {
    const now = sortOf.get(id)?.title === column.title && sortOf.get(id);
    const sort = () => {
      const descending = now ? !now.descending : column.digits !== undefined;
      sortOf.set(id, { title: column.title, descending });
      draw();
    };
    return element(
      "th",
      {
        scope: "col",
        class: column.digits === undefined && "words",
        title: column.description,
        "aria-sort": now && (now.descending ? "descending" : "ascending"),
      },
      state.printing
        ? element("span", {}, named(column.title))
        : button(`${id}-sort-${columns.indexOf(column)}`, named(column.title), sort),
    );
  };
  const part = (shown) => {
    const body = element("tbody");
    const more = paged({
      id,
      holder: body,
      items: ordered(),
      first: first ?? FIRST_ROWS,
      draw: (row) =>
        element(
          "tr",
          {},
          shown.map((column, n) => cellOf(column, row, n === 0)),
        ),
    });
    const head = element("thead", {}, element("tr", {}, shown.map(header)));
    const made = element("table", { "aria-label": title }, head, body);
    return [element("div", { class: "scroll" }, oneTabStop(made)), more];
  };
  const draw = () =>
    refill(
      holder,
      titleLine(title, tools, tableButtons(id, title, whole)),
      caption && note(caption),
      columnSets(
        columns.filter((column) => !column.hidden),
        kind,
      ).map(part),
    );
  draw();
  return holder;
}

export const titleLine = (title, ...tools) =>
  element(
    "div",
    { class: "title-line" },
    element("h3", {}, title),
    element("div", { class: "bar tools" }, tools),
  );
