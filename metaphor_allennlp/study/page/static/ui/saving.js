// Saves and copies tables, and saves other files.
import { announce, button, element, showProblem } from "./dom.js";
import { counted, visible } from "./format.js";

export function saveFile(name, content) {
  const href = URL.createObjectURL(content);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

export const fileName = (title) =>
  title
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "")
    .slice(0, 80) || "table";

// An apostrophe stops a spreadsheet from reading a text as a formula.
function inert(value) {
  if (typeof value === "number") return String(Math.round(value * 1e6) / 1e6);
  const text = visible(String(value ?? ""));
  return /^\s*[=+@-]/.test(text) ? `'${text}` : text;
}

const quoted = (text) => (/[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

const delimited = (rows, separator) =>
  rows.map((row) => `${row.map(inert).map(quoted).join(separator)}\r\n`).join("");

// Without a byte-order mark, Excel does not take a table for UTF-8.
export const saveTable = (name, rows) =>
  saveFile(`${name}.csv`, new Blob(["\ufeff", delimited(rows, ",")], { type: "text/csv" }));

const htmlTable = (rows) => {
  const cellOf = (value, row) => element(row ? "td" : "th", {}, inert(value));
  const rowOf = (row, n) =>
    element(
      "tr",
      {},
      row.map((value) => cellOf(value, n)),
    );
  return element("table", {}, rows.map(rowOf)).outerHTML;
};

/** With `html`, a word processor pastes that in place of the text. */
export async function copyText(text, what, html) {
  const forms = Object.entries({ "text/plain": text, ...(html && { "text/html": html }) });
  const blobs = forms.map(([type, content]) => [type, new Blob([content], { type })]);
  try {
    await navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]);
    announce(`Copied ${what}.`);
  } catch {
    showProblem("This browser does not let the page copy. Save a file instead.");
  }
}

/** The buttons that take a whole table away. `rowsOf` gives its header and rows when asked. */
export function tableButtons(id, title, rowsOf) {
  const copy = () => {
    const rows = rowsOf();
    copyText(delimited(rows, "\t"), counted(rows.length - 1, "row"), htmlTable(rows));
  };
  return [
    button(`${id}-copy`, "Copy", copy, { class: "quiet", "aria-label": `Copy: ${title}` }),
    button(`${id}-save`, "Save CSV", () => saveTable(fileName(title), rowsOf()), {
      class: "quiet",
      "aria-label": `Save CSV: ${title}`,
    }),
  ];
}
