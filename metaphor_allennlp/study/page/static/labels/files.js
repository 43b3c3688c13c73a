// Saves labels as a table that `study --checked` reads, and loads such a table or labels.jsonl.
import { endOf, study, words } from "../corpus/words.js";
import { asTyped } from "../ui/format.js";
import { saveTable } from "../ui/saving.js";
import { placeKey } from "./places.js";
import { AGREED, allRecords, asCorrected, publish, takeRecord } from "./store.js";

const WITHDRAWN = "withdrawn";
const NO_CODE = "none";
const NEEDED = ["file", "sentence", "word_start", "label"];
const BUILT_IN_CODES = ["source", "target", "expression"];
// Any other column holds a code.
const NOT_CODES = [
  ...["file", "start", "end", "word", "label", "coder", "note", "time", "sentence", "word_start"],
  ...["occurrence", "draw", "in_context", "group", "reason", "from_file", ""],
];
// In a table of training data, which these labels also are, `target` is the word itself.
const columnOfCode = (name) => (name === "target" ? "target_domain" : name);
const CODE_OF_COLUMN = new Map([
  ["target_domain", "target"],
  ...["source_domain", "domain_family", "family"].map((name) => [name, "source"]),
]);
const codeNames = () => [...BUILT_IN_CODES, ...Object.keys(study?.categories ?? {})];

export function saveLabels() {
  const records = allRecords();
  const used = records.flatMap((record) => Object.keys(record.codes));
  const codes = [...new Set([...codeNames(), ...used])];
  const header = [
    "file",
    "start",
    "end",
    "word",
    "label",
    "coder",
    ...codes.map(columnOfCode),
    "note",
    "time",
  ];
  header.push("sentence", "word_start", "occurrence", "draw");
  const row = ({ number, codes: own, ...record }) => {
    const cells = {
      ...Object.fromEntries(
        Object.entries(own).map(([name, code]) => [columnOfCode(name), code || NO_CODE]),
      ),
      ...record,
      ...(number !== undefined && { start: words.start[number], end: endOf(number) }),
      label: record.label ?? WITHDRAWN,
    };
    return header.map((name) => cells[name]);
  };
  saveTable("labels", [header, ...records.map(row)]);
  window.onbeforeunload = null;
}

// The rows of a CSV file, each with the line on which it starts.
function* delimitedRows(content, separator) {
  const cell = new RegExp(
    `(?:"([^"]*(?:""[^"]*)*)"|([^${separator}\r\n]*))(${separator}|\r\n?|\n|$)`,
    "y",
  );
  for (let line = 1; cell.lastIndex < content.length; ) {
    const [cells, first] = [[], line];
    for (let end = separator; end === separator; ) {
      const [whole, quoted, bare, after] = cell.exec(content);
      cells.push(quoted?.replaceAll('""', '"') ?? bare);
      line += whole.split("\n").length - 1;
      end = after;
    }
    yield [first, cells];
  }
}

const columnName = (cell) =>
  cell
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, "_");
const isHeader = ([, cells]) => NEEDED.every((name) => cells.map(columnName).includes(name));

function tableRows(content) {
  for (const separator of [",", ";", "\t"]) {
    const rows = [...delimitedRows(content, separator)];
    const top = rows.findIndex(isHeader);
    if (top < 0) continue;
    const names = rows[top][1].map(columnName);
    const named = (cells) =>
      Object.fromEntries(names.map((name, n) => [name, asTyped(cells[n] ?? "")]));
    return rows.slice(top + 1).map(([line, cells]) => [line, named(cells)]);
  }
  throw new Error(`it is not a CSV file with the columns ${NEEDED.join(", ")}`);
}

const LABELS = new Map([
  ...["1", "1.0", "yes", "y", "true", "metaphor"].map((cell) => [cell, 1]),
  ...["0", "0.0", "no", "n", "false", "literal"].map((cell) => [cell, 0]),
  ...["unsure", "?", "not sure", "unclear", "widlii"].map((cell) => [cell, "unsure"]),
  [WITHDRAWN, null],
]);

function recordFromRow(row, coder) {
  const cell = row.label.trim().toLowerCase();
  if (!cell) return null;
  const isOldSample = "in_context" in row && row.draw?.startsWith("draw-");
  if ("score" in row || isOldSample) {
    throw new Error("this table came with the model's labels; give it to allennlp study --checked");
  }
  if (!LABELS.has(cell)) throw new Error(`the label is "${row.label}", and not 1, 0 or unsure`);
  const whole = (name) => (row[name]?.trim() ? Number(row[name]) : undefined);
  const codes = Object.entries(row)
    .filter(([name]) => !NOT_CODES.includes(name))
    .map(([name, code]) => [CODE_OF_COLUMN.get(name) ?? name, code.trim()])
    .filter(([, code]) => code)
    .map(([name, code]) => [name, code.toLowerCase() === NO_CODE ? "" : code]);
  const { file, sentence, word = "", note, time, draw } = row;
  return {
    ...{ file, sentence, word, note, time, draw },
    ...Object.fromEntries(["start", "word_start", "occurrence"].map((name) => [name, whole(name)])),
    coder: row.coder?.trim() || coder,
    label: LABELS.get(cell),
    codes: Object.fromEntries(codes),
  };
}

function checked(record) {
  const { file, sentence, word, coder, label, word_start, occurrence, start } = record;
  const optional = [record.note, record.time, record.draw, ...Object.values(record.codes ?? {})];
  const hasTexts = [file, sentence, word, coder, ...optional.map((each) => each ?? "")].every(
    (each) => typeof each === "string",
  );
  const hasPlaces = [word_start, occurrence ?? 0, start ?? 0].every(
    (each) => Number.isSafeInteger(each) && each >= 0,
  );
  if (!hasPlaces) throw new Error("word_start, start and occurrence must be whole numbers");
  if (!hasTexts || !coder || ![...LABELS.values()].includes(label)) {
    throw new Error(`it needs a coder, and each of ${NEEDED.join(", ")}`);
  }
  return { ...record, coder: coder.toLowerCase() === AGREED ? AGREED : coder };
}

function recordsIn(content, coder) {
  const isJson = content.trimStart().startsWith("{");
  const rows = isJson ? content.split("\n").map((line, n) => [n + 1, line]) : tableRows(content);
  const fromJson = (line) => {
    const found = line.trim() && JSON.parse(line);
    return found && "sentence" in found && found;
  };
  const earlier = new Map();
  return rows.flatMap(([line, row]) => {
    try {
      const found = isJson ? fromJson(row) : recordFromRow(row, coder);
      if (!found) return [];
      const record = checked(found);
      const key = [record.coder.toLowerCase(), placeKey(record), record.start, record.time].join();
      const [first, label] = earlier.get(key) ?? [line, record.label];
      if (label !== record.label) throw new Error(`line ${first} gives this word another label`);
      earlier.set(key, [first, label]);
      return [record];
    } catch (error) {
      throw new Error(`line ${line}: ${error.message}`);
    }
  });
}

/**
 * Load a file whole, or throw and load none of it. Rows with no coder get the file's name.
 * Returns how many labels it has, and how many of them were new.
 */
export async function loadLabels(file) {
  const records = recordsIn(decoded(await file.arrayBuffer()), file.name.replace(/\.[^.]*$/, ""));
  const taken = records.map((record) => takeRecord(asCorrected(record))).filter(Boolean);
  publish(taken);
  return { all: records.length, taken: taken.length };
}

function decoded(bytes) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("it is not UTF-8 text; in a spreadsheet, save it as CSV UTF-8");
  }
}
