// Takes the files and folders that the user drops or picks, and lists those that the study has.
import { request } from "../server.js";
import {
  bar,
  button,
  byId,
  element,
  named,
  note,
  section,
  showProblem,
  subheading,
} from "../ui/dom.js";
import { counted, number } from "../ui/format.js";
import { placed } from "./placing.js";

const LISTED = 200;
const TABLES = {
  metadata: [
    "Metadata",
    "a table with a row for each file, and columns such as party, speaker or year",
  ],
  codebook: ["Codebook", "your own sources, targets and categories"],
};

const promised = (start) => new Promise(start);

// Pairs of a path and a file, for a dropped file or everything in a dropped folder.
async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await promised(entry.file.bind(entry))]];
  const reader = entry.createReader();
  const found = [];
  for (;;) {
    const some = await promised(reader.readEntries.bind(reader));
    if (!some.length) return found;
    for (const each of some) found.push(...(await filesIn(each)));
  }
}

async function upload(files, onDone) {
  const faults = [];
  const replaced = [];
  byId("run").disabled = true;
  for (const [n, [path, file, kind = "texts"]] of files.entries()) {
    byId("copying").textContent = `Copying ${number(n + 1)} of ${counted(files.length, "file")}…`;
    try {
      if (file.size > limit) throw new Error(`It is over ${number(limit / 1e6)} MB.`);
      const answer = await request(`files?${new URLSearchParams({ kind, path })}`, file);
      if (answer.replaced) replaced.push(answer.replaced);
    } catch (error) {
      faults.push(`${path} was not added. ${error.message}`);
    }
  }
  await onDone();
  const others = replaced.length > 3 ? ` and ${number(replaced.length - 3)} more` : "";
  const what = ` They replaced ${replaced.slice(0, 3).join(", ")}${others}, now kept in removed/.`;
  const added = `Added ${counted(files.length - faults.length, "file")}.`;
  if (byId("copying")) byId("copying").textContent = added + (replaced.length ? what : "");
  const more = faults.length > 3 ? ` Nor were ${number(faults.length - 3)} more.` : "";
  showProblem(faults.slice(0, 3).join(" ") + more);
}

let limit = Infinity;

let present = [];

export function listenForDrops({ largestFile, texts }, onDone) {
  [limit, present] = [largestFile, texts];
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = async (event) => {
    event.preventDefault();
    if (!byId("drop")) return;
    const filesOf = (item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry ? filesIn(entry) : file ? [[file.name, file]] : [];
    };
    try {
      const found = await Promise.all(Array.from(event.dataTransfer.items, filesOf));
      await upload(await placed(found, present), onDone);
    } catch (error) {
      showProblem(`The dropped files could not be read. ${error.message}`);
    }
  };
}

function picker(id, title, kind, more, onDone) {
  const onchange = async () => {
    const files = Array.from(input.files, (file) => [
      file.webkitRelativePath || file.name,
      file,
      kind,
    ]);
    const items = more.webkitdirectory ? [files] : files.map((each) => [each]);
    upload(kind === "texts" ? await placed(items, present) : files, onDone);
  };
  const input = element("input", { id, type: "file", hidden: true, onchange, ...more });
  return [button(`${id}-button`, title, () => input.click()), input];
}

function removable(kind, path, title, onDone) {
  const remove = () =>
    request("remove", { kind, path }).then(onDone, (error) => showProblem(error.message));
  return [
    named(title),
    " ",
    button(null, "Remove", remove, { class: "quiet", "aria-label": `Remove ${path}` }),
  ];
}

function textList(paths, onDone) {
  const folders = new Map();
  for (const path of paths) {
    const folder = path.slice(0, Math.max(0, path.lastIndexOf("/")));
    if (!folders.has(folder)) folders.set(folder, []);
    folders.get(folder).push(path);
  }
  const item = (path) =>
    element("li", {}, removable("texts", path, path.split("/").at(-1), onDone));
  const group = ([folder, own]) =>
    element(
      "details",
      {},
      element("summary", {}, folder && [named(folder), ": "], counted(own.length, "file")),
      element(
        "ul",
        {},
        own.slice(0, LISTED).map(item),
        own.length > LISTED && note(`and ${number(own.length - LISTED)} more`),
      ),
      folder && note(removable("texts", folder, "The whole folder", onDone)),
    );
  return element("div", { id: "texts" }, [...folders].map(group));
}

export function filesSection(folder, onDone) {
  const tableLine = ([kind, [title, what]]) =>
    bar(
      element("span", {}, element("b", {}, title), ` (optional): ${what}.`),
      folder[kind]
        ? element("span", {}, removable(kind, folder[kind], folder[kind], onDone))
        : picker(`pick-${kind}`, "Choose…", kind, {}, onDone),
    );
  return section(
    subheading("1. Texts"),
    element(
      "div",
      { id: "drop", class: "drop" },
      element("p", {}, "Drop files or folders here"),
      note(
        "Plain text, Word, PDF, web pages, subtitles, tables or a zip. To compare groups, drop a folder for each.",
      ),
      bar(
        picker("pick-files", "Choose files…", "texts", { multiple: true }, onDone),
        picker("pick-folder", "Choose a folder…", "texts", { webkitdirectory: true }, onDone),
      ),
      element("p", { id: "copying", role: "status" }),
    ),
    textList(folder.texts, onDone),
    Object.entries(TABLES).map(tableLine),
  );
}
