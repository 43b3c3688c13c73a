// Talks to `allennlp serve`. Its token is in the page's address.
const token = new URLSearchParams(location.search).get("token");

/** GET without a body, POST with one. A file is sent as it is, and anything else as JSON. */
export async function request(path, body) {
  const isFile = body instanceof Blob;
  const type = isFile ? "application/octet-stream" : "application/json";
  const response = await fetch(`/api/${path}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": type },
    body: isFile ? body : JSON.stringify(body),
  }).catch(() => {
    throw new Error("The server does not answer. Start allennlp serve again, and open its link.");
  });
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

const POLL = 300;

/** Report the server's job until it ends, and return how it ended. */
export async function watchJob(report) {
  for (;;) {
    const job = await request("job");
    report(job);
    if (job.state !== "running") return job;
    await new Promise((done) => setTimeout(done, POLL));
  }
}
