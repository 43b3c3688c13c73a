// Sends labels to the server as they are made. Until it has written them, the browser holds them.
import { page } from "../corpus/words.js";
import { request } from "../server.js";
import { showProblem } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { storedUnder, withStorage } from "../ui/storage.js";
import { onRecords, takeRecord } from "./store.js";

const [BATCH, RETRY_AFTER] = [1000, 2000];
const PREFIX = `metaphor-outbox-v1 ${page.server?.id} `;
const waiting = new Map();
let sending = null;
let retrying = null;

export const unsentLabels = () => waiting.size;

async function sendAll() {
  while (waiting.size) {
    const batch = [...waiting].slice(0, BATCH);
    await request("labels", { labels: batch.map(([, record]) => record) });
    for (const [key] of batch) {
      waiting.delete(key);
      withStorage((storage) => storage.removeItem(key));
    }
  }
}

/** Resolves to whether the server has every label. */
export function flush() {
  sending ??= sendAll()
    .then(() => {
      if (retrying) showProblem();
      retrying = null;
      return true;
    })
    .catch((error) => {
      showProblem(
        `${counted(waiting.size, "label")} could not be written to the study's folder yet, ` +
          `and this browser holds on to them. ${error.message}`,
      );
      clearTimeout(retrying);
      retrying = setTimeout(flush, RETRY_AFTER);
      return false;
    })
    .finally(() => {
      sending = null;
      dispatchEvent(new Event("labels-sent"));
    });
  return sending;
}

function send(records) {
  for (const record of records) {
    const key = PREFIX + crypto.randomUUID();
    waiting.set(key, record);
    withStorage((storage) => storage.setItem(key, JSON.stringify(record)));
  }
  flush();
}

/** Load the labels that are newer than the study, and send new ones. */
export async function keepOnServer(onChange) {
  const fetchNew = async () => {
    const { labels } = await request("labels");
    return labels.filter((record) => takeRecord(record)).length > 0;
  };
  await fetchNew();
  withStorage((storage) => {
    const left = storedUnder(storage, PREFIX).map((key) => [key, JSON.parse(storage[key])]);
    left.sort(([, a], [, b]) => Date.parse(a.time) - Date.parse(b.time));
    for (const [key, record] of left) {
      if (takeRecord(record)) waiting.set(key, record);
      else storage.removeItem(key);
    }
  });
  if (waiting.size) flush();
  onRecords(send);
  const otherTabs = new BroadcastChannel(PREFIX);
  onRecords((records) => otherTabs.postMessage(records));
  otherTabs.onmessage = ({ data }) => data.filter((each) => takeRecord(each)).length && onChange();
  addEventListener("beforeunload", (event) => waiting.size && event.preventDefault());
  // Another browser may have added labels. If the server has gone, the next label will say so.
  addEventListener("focus", async () => (await fetchNew().catch(() => false)) && onChange());
}
