// The form for a study's settings.
import { byId, choice, element, field, note, section, subheading, suggesting } from "../ui/dom.js";

const COLUMNS = {
  group_by: ["Groups", "one group", "“folder”, or a column of the metadata"],
  unit: [
    "Independent unit",
    "speaker, or else text",
    "What the tests resample, such as the author",
  ],
  time: ["Time", "none", "A column of years or dates, for trends"],
  text_column: ["Text column", "none", "If the texts are rows of a table"],
};
const touched = new Set();

export const chosenSettings = () =>
  Object.fromEntries(
    [...Object.keys(COLUMNS), "model", "topics"].map((name) => [name, byId(name).value.trim()]),
  );

export function settingsSection({ texts, columns, models, hasStudy }, settings) {
  const folders = new Set(texts.map((path) => path.split("/").slice(0, -1).join("/")));
  const isOpen = !hasStudy && !settings.group_by && !touched.has("group_by");
  const values = { ...settings, ...(isOpen && folders.size > 1 && { group_by: "folder" }) };
  const columnField = ([name, [title, placeholder, help]]) => {
    const more = { value: values[name] ?? "", placeholder, oninput: () => touched.add(name) };
    const known = name === "group_by" ? ["folder", ...columns] : columns;
    return field(title, [suggesting(name, known, more), element("small", {}, help)]);
  };
  const topics = element("textarea", {
    id: "topics",
    rows: 3,
    value: values.topics ?? "",
    placeholder: "economy = economy, inflation, trade",
  });
  return [
    section(
      subheading("2. What to compare"),
      element("div", { class: "fields" }, Object.entries(COLUMNS).map(columnField)),
    ),
    section(
      subheading("3. Model and topics"),
      field(
        "Model",
        choice("model", Object.entries(models), values.model ?? Object.keys(models)[0]),
      ),
      field("Your own topics (optional)", topics),
      note(
        "One topic on each line: its name, an equals sign, and its words. Metaphors about those words get it as their target.",
      ),
    ),
  ];
}
