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

export async function update(settings = {}) {
  updating = true;
  showLabelStatus();
  try {
    if (!(await flush())) return;
    await request("update", settings);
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

// These are made once, since a click on one may be under way when a typed code is taken in.
const updateButton = button("update", "", () => update());
const coderButton = button("coder", "", () => askForCoder(), { title: "Change the coder" });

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
  if (!coderButton.isConnected) refill(byId("coding"), page.server && updateButton, coderButton);
  const title = updating ? "Updating…" : "Update findings";
  if (updateButton.textContent !== title) updateButton.textContent = title;
  updateButton.disabled = updating;
  updateButton.classList.toggle("primary", count > 0);
  if (coderButton.dataset.shown !== JSON.stringify(session)) refill(coderButton, coder);
  coderButton.dataset.shown = JSON.stringify(session);
}
