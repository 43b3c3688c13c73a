// The page of `allennlp serve` on which a study is set up: its files, its settings and its run.
import { request, watchJob } from "./server.js";
import { filesSection, listenForDrops } from "./setup/files.js";
import { chosenSettings, settingsSection } from "./setup/settings.js";
import {
  bar,
  button,
  byId,
  element,
  heading,
  note,
  paragraph,
  refill,
  showProblem,
} from "./ui/dom.js";
import { percent } from "./ui/format.js";
import { withStorage } from "./ui/storage.js";

const main = document.querySelector("main");
const reportAddress = `/${location.search}`;

const reporting = (action) => async () => {
  showProblem();
  await action().catch((error) => showProblem(error.message));
};

function showProgress({ done, total, stage }) {
  const text = total ? `${stage}: ${percent(done / total)}` : `${stage}…`;
  if (total) Object.assign(byId("meter"), { max: total, value: done });
  else byId("meter").removeAttribute("value");
  if (byId("stage").textContent !== text) byId("stage").textContent = text;
}

async function watch(draft) {
  const stop = reporting(async () => {
    Object.assign(byId("stop"), { disabled: true, textContent: "Stopping…" });
    await request("stop", {});
  });
  refill(
    main,
    element(
      "div",
      { class: "card" },
      heading("The study is running"),
      element("p", { id: "stage", role: "status" }),
      element("progress", { id: "meter", "aria-labelledby": "stage" }),
      note(
        "You can stop and go on later: the texts that are marked by then are kept. Closing this tab stops nothing.",
      ),
      bar(button("stop", "Stop", stop)),
    ),
  );
  const job = await watchJob(showProgress);
  if (job.state !== "done") return showForm();
  if (draft) withStorage((storage) => storage.removeItem(draft));
  location.assign(reportAddress);
}

async function showForm(settings) {
  const folder = await request("folder");
  if (folder.job.state === "running") return watch();
  const hasJustOpened = folder.hasStudy && location.pathname === "/";
  if (hasJustOpened) return location.reload();
  if (folder.job.error && !settings) showProblem(folder.job.error);
  const back = folder.hasStudy && element("a", { href: reportAddress }, "Back to the findings");
  if (!folder.isEditable) {
    const how = [
      "This study was made from files outside its folder, which the server does not reach. To change its texts or settings, run ",
      element("code", {}, "allennlp study"),
      " on this folder again. Its labels are kept.",
    ];
    return refill(main, heading("Set up"), paragraph(how), back);
  }
  // Until a run ends, the folder has no settings. The browser keeps them, to go on after a restart.
  const draft = `metaphor-setup-v1 ${folder.id}`;
  const unfinished = withStorage((storage) => JSON.parse(storage[draft]));
  const run = reporting(async () => {
    withStorage((storage) => storage.setItem(draft, JSON.stringify(chosenSettings())));
    await request("run", chosenSettings());
    await watch(draft);
  });
  const refresh = () => showForm(chosenSettings());
  const title =
    folder.job.state === "stopped"
      ? "Go on"
      : folder.hasStudy
        ? "Run the study again"
        : "Start the study";
  listenForDrops(folder, refresh);
  refill(
    main,
    heading(folder.hasStudy ? "Change this study" : "A new study"),
    note(
      "Everything stays on this computer, in the folder ",
      element("code", {}, folder.name),
      ".",
    ),
    filesSection(folder, refresh),
    settingsSection(folder, settings ?? (unfinished || folder.settings)),
    bar(button("run", title, run, { class: "primary", disabled: !folder.texts.length }), back),
  );
}

reporting(showForm)().then(() => (main.ariaBusy = false));
