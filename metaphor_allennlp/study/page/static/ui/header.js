// The line that says who is coding, and whether their labels are saved and counted.
import { page } from "../corpus/words.js";
import { flush, unsentLabels } from "../labels/outbox.js";
import { session, uncountedLabels } from "../labels/store.js";
import { request, watchJob } from "../server.js";
import { askForCoder } from "./coder.js";
import { button, byId, element, named, refill, showProblem } from "./dom.js";
import { counted } from "./format.js";
import { link } from "./state.js";

let updating = false;

async function update() {
  updating = true;
  showLabelStatus();
  try {
    if (!(await flush())) return;
    await request("update", {});
    const job = await watchJob(() => {});
    if (job.error) throw new Error(job.error);
    await flush();
    location.reload();
  } catch (error) {
    showProblem(`The findings were not updated. ${error.message}`);
  } finally {
    updating = false;
    showLabelStatus();
  }
}

const updateButton = (id) =>
  button(id, updating ? "Updating…" : "Update findings", update, {
    class: uncountedLabels() > 0 && "primary",
    disabled: updating,
  });

export function showLabelStatus() {
  const count = uncountedLabels();
  const kept = page.server ? (unsentLabels() ? "being saved" : "saved") : "kept in this browser";
  const status = [
    `${counted(count, "new label")} ${kept}`,
    element("span", { class: "wide-only" }, ", not yet in the counts"),
  ];
  byId("label-status").replaceChildren(
    count > 0 ? link({ view: "labels" }, element("span", { id: "uncounted" }, status)) : "",
  );
  const coder = session.coder ? [named(session.coder), session.blind && " (blind)"] : "Your name";
  const key = JSON.stringify([session, updating, count > 0]);
  if (byId("coding").dataset.shown === key) return; // A click on one of them may be under way.
  byId("coding").dataset.shown = key;
  refill(
    byId("coding"),
    page.server && updateButton("update"),
    button("coder", coder, () => askForCoder(), { title: "Change the coder" }),
  );
}
