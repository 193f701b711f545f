// Reports that wait for a signal. One is `waiting`, then `sent` with its own page's address, or `refused`.

import { reports } from "./store.js";

const TOKEN = /name="csrfmiddlewaretoken" value="(\w+)"/;
const GIVE_UP_MS = 30000;

// A `token` says that the site may have had this already. The same form twice is acted on once.
export async function queueReport(url, body, token) {
  const id = `${url} ${body}`; // A double tap makes one report.
  if (!await reports.get(id)) await reports.put(id, { id, url, body, token, state: "waiting" });
}

export function sendWaitingReports() {
  return navigator.locks.request("kept reports", async () => {
    for (const report of await reports.all()) {
      if (report.state === "waiting") await send(report);
    }
  });
}

async function send(report) {
  const signal = AbortSignal.timeout(GIVE_UP_MS);
  // It may be discarded at any moment, and must then not come back.
  async function save(changes) {
    if (await reports.get(report.id)) await reports.put(report.id, Object.assign(report, changes));
  }
  const isFinal = ({ status }) => status < 500 && status !== 408 && status !== 429;

  if (!report.token) {
    const form = await fetch(report.url, { signal });
    const token = (await form.text()).match(TOKEN)?.[1];
    if (!form.ok && isFinal(form)) await save({ state: "refused" });
    if (!form.ok || !token) return;
    await save({ token });
    if (!report.token) return; // It has been discarded.
  }
  const body = new URLSearchParams({ csrfmiddlewaretoken: report.token, body: report.body });
  const response = await fetch(report.url, { method: "POST", body, signal });
  if (response.redirected) await save({ state: "sent", answerUrl: response.url });
  else if (response.status === 403 || response.status === 429) await save({ token: "" });
  else if (isFinal(response)) await save({ state: "refused" });
}
