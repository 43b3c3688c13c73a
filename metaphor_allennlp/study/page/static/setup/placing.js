// Asks where dropped files belong, wherever a guess could count a text twice or overwrite one.
import { bar, button, byId, choice, element, field, heading, refill } from "../ui/dom.js";

const SHEET = /\.([ct]sv|xls[xmb]?|ods)$/i;
const topOf = (path) => path.slice(0, Math.max(0, path.indexOf("/")));
const folderOf = (path) => path.slice(0, path.lastIndexOf("/") + 1);

// Resolves to the chosen option's value, or to null.
function ask(title, options, usual = options[0][0]) {
  const dialog = byId("dialog");
  return new Promise((done) => {
    dialog.returnValue = "";
    dialog.onclose = () => done(dialog.returnValue ? byId("place").value : null);
    const buttons = bar(
      button("place-add", "Add", null, { type: "submit", value: "add", class: "primary" }),
      button("place-cancel", "Leave out", () => dialog.close()),
    );
    const question = field("Add as", choice("place", options, usual));
    refill(dialog, element("form", { method: "dialog" }, heading(title), question, buttons));
    dialog.showModal();
  });
}

async function placedFolder(files, taken) {
  const top = topOf(files[0][0]);
  const tops = new Set(taken.map(topOf));
  let free = top;
  for (let n = 2; tops.has(free); n++) free = `${top} ${n}`;
  const options = [
    [top, `a new version of “${top}”, whose files of the same name it replaces`],
    [free, `another folder, “${free}”`],
  ];
  const name = free === top ? top : await ask(`The study has a folder “${top}”`, options);
  return name === null ? [] : files.map(([path, file]) => [name + path.slice(top.length), file]);
}

async function placedSheet([path, file]) {
  const kind = await ask(`What does ${path} hold?`, [
    ["texts", "texts, one in each row"],
    ["metadata", "metadata, with a row for each file"],
    ["codebook", "a codebook"],
  ]);
  return kind === null ? [] : [[path, file, kind]];
}

// A file goes beside its namesake, unless the user chooses one folder for them all.
async function placedFiles(files, taken) {
  const folders = [...new Set(taken.map(folderOf))].filter(Boolean);
  if (!files.length || !folders.length) return files;
  const namesakes = ([name]) => taken.filter((path) => path === folderOf(path) + name);
  const areVersions = files.every((each) => namesakes(each).length === 1);
  const options = [
    ...folders.map((each) => [each, `texts of ${each}`]),
    ["", "texts in no folder"],
  ];
  if (areVersions) options.unshift(["/", "new versions of the files of the same name"]);
  const folder = await ask(`Where does ${files[0][0]} belong?`, options);
  const pathOf = (each) => (folder === "/" ? namesakes(each)[0] : folder + each[0]);
  return folder === null ? [] : files.map((each) => [pathOf(each), each[1]]);
}

/** Each item lists the paths and files of one thing that was dropped. `present` are the study's. */
export async function placed(items, present) {
  const found = [];
  const loose = [];
  for (const files of items.filter((each) => each.length)) {
    const taken = [...present, ...found.map(([path]) => path)];
    if (topOf(files[0][0])) found.push(...(await placedFolder(files, taken)));
    else if (SHEET.test(files[0][0])) found.push(...(await placedSheet(files[0])));
    else if (/\.zip$/i.test(files[0][0])) found.push(files[0]);
    else loose.push(files[0]);
  }
  return [...found, ...(await placedFiles(loose, present))];
}
