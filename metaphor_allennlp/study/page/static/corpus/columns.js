// The declared columns of the words. Panels, filters and tables are all made from this list.
import { page, spelling, texts, unpack, words } from "./words.js";

export const { columns } = page;
export const columnNamed = (name) => columns.find((column) => column.name === name);
export const [LEMMA, SOURCE, TARGET] = ["lemma", "domain_family", "target_domain"].map(columnNamed);

/** The columns that have one value for a word, and so fit in a cell or a filter. */
export const plainColumns = columns.filter((column) => column.type !== "profile");

export async function loadColumns() {
  const load = async (column) => {
    column.data = await unpack(column.packed);
    column.missing = -(2 ** (8 * column.data.BYTES_PER_ELEMENT - 1));
    if (column.type === "profile") column.rows = await unpack(column.packedRows);
    const given = texts.filter((text) => text.has.includes(column.name));
    column.languages = new Set(given.map((text) => text.lang));
  };
  await Promise.all(columns.map(load));
}

/** The word that a column of the type "word" points at, or null. */
export const pointedAt = (column, word) =>
  column.data[word] === column.missing ? null : word + column.data[word];

/** A word's value as the study's tables hold it, or null. */
export function valueIn(column, word) {
  const stored = column.data[word];
  if (stored === column.missing) return null;
  if (column.type === "text") return column.values[stored];
  if (column.type === "number") return stored / 10 ** column.digits;
  if (column.type === "word") return spelling(word + stored);
  return column.type === "flag" ? stored : profileOf(column, word);
}

// Few words may have a profile, so `data` flags them and `rows` holds their values in order.
function profileOf(column, word) {
  const size = page.dimensions.length;
  const row = column.data.subarray(0, word).reduce((sum, flag) => sum + (flag === 1), 0);
  return Array.from(column.rows.subarray(size * row, size * (row + 1)), (value) => value / 10);
}

export const lemmaOf = (word) => valueIn(LEMMA, word);

let showingModel = false;

/** Put the model's own marks and values in the place of those that labels changed, or back. */
export function showModelOnly(wanted) {
  if (wanted === showingModel) return;
  showingModel = wanted;
  const arrays = [
    ...Object.entries(page.beforeLabels.arrays).map(([name, swap]) => [words[name], swap]),
    ...Object.entries(page.beforeLabels.columns).map(([name, swap]) => [
      columnNamed(name).data,
      swap,
    ]),
  ];
  for (const [array, [changed, values]] of arrays) {
    for (const [n, word] of changed.entries()) [array[word], values[n]] = [values[n], array[word]];
  }
}

/** A word's value in a column of names, as it was before anybody's labels. */
export function modelValueIn(column, word) {
  const [changed, values] = page.beforeLabels.columns[column.name];
  column.swapped ??= new Map(changed.map((each, n) => [each, n]));
  const n = showingModel ? undefined : column.swapped.get(word);
  return column.values[n === undefined ? column.data[word] : values[n]] ?? null;
}

/** Whether the counts leave out labels that the study's tables took in. */
export const isModelOnly = () => showingModel && page.labels.length > 0;
