// Answers from the kept games when the site does not. It is registered when a game is first kept.
// It stores nothing that passes through it, so no private page is ever kept.

import { bringUpToDate } from "./checking.js";
import { REPORT, SHARE, keptPage, notKeptPage, slugIn } from "./pages.js";
import { queueReport, sendWaitingReports } from "./reports.js";
import { keptGames, readFile } from "./store.js";

// How long the site has to answer before a kept copy is shown, and how long if it has just failed to.
const PATIENCE_MS = 3000;
const SHORT_PATIENCE_MS = 600;
const KEPT_FILE = /^\/(static|runtime|uploads)\//;

let hasJustFailed = false;
let hasJustPosted = false;

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("sync", (event) => event.waitUntil(sendWaitingReports()));
addEventListener("message", (event) => event.waitUntil(event.data === "claim" ? clients.claim() : catchUp()));

addEventListener("fetch", (event) => {
  const { method, mode, headers, cache } = event.request;
  const url = new URL(event.request.url);
  if (url.origin !== location.origin) return;
  if (method === "POST") {
    if (mode !== "navigate") return;
    if (REPORT.test(url.pathname)) event.respondWith(postReport(event, url));
    else if (SHARE.test(url.pathname)) event.respondWith(postShare(event, url));
    else hasJustPosted = true;
  } else if (mode === "navigate") {
    event.respondWith(getPage(event, url));
  } else if (KEPT_FILE.test(url.pathname) && cache !== "no-store") {
    event.respondWith(getFile(event, url));
  } else if (url.pathname === "/search" && headers.has("HX-Request")) {
    event.respondWith(getSearchResults(event));
  }
});

// Contact with the site

async function catchUp() {
  await Promise.allSettled([sendWaitingReports(), ...(await keptGames.all()).map(bringUpToDate)]);
}

// The site's response. It fails if a proxy answers that the site is down.
function askSite(event) {
  const reply = fetch(event.request).then((response) => {
    if (response.status >= 502) throw response;
    hasJustFailed = false;
    return response;
  });
  event.waitUntil(reply.then(catchUp, () => { hasJustFailed = true; }));
  return reply;
}

// The reply, or null if it fails or is late.
function inTime(reply) {
  const late = new Promise((resolve) => { setTimeout(resolve, hasJustFailed ? SHORT_PATIENCE_MS : PATIENCE_MS); });
  return Promise.race([reply.catch(() => null), late]).then((response) => {
    hasJustFailed = !response;
    return response ?? null;
  });
}

// Requests

async function getPage(event, url) {
  const reply = askSite(event);
  // After a form is saved, a kept copy would look as if the change had been lost.
  const awaited = hasJustPosted ? reply.catch(() => null) : inTime(reply);
  hasJustPosted = false;
  const page = await awaited ?? await keptPage(url);
  return page ?? reply.catch((failure) => (failure instanceof Response ? failure : notKeptPage(url)));
}

async function getFile({ request }, url) {
  const file = (await keptGames.all()).flatMap((game) => game.files).find((each) => each.url === url.pathname);
  // The browser's own cache may still have an image that has been removed.
  const options = url.pathname.startsWith("/uploads/") ? { cache: "no-store" } : {};
  return (file && await readFile(file.digest)) ?? fetch(request, options);
}

// The search page was opened with a signal. Loading it again gives the one that needs none.
async function getSearchResults(event) {
  const reply = askSite(event);
  const response = await inTime(reply);
  if (response || !(await keptGames.all()).length) return reply;
  return new Response("", { headers: { "HX-Refresh": "true" } });
}

// A long situation is posted, for a short link. With no signal it is shared in full.
async function postShare(event, url) {
  const form = await event.request.clone().formData();
  const reply = askSite(event);
  if (await inTime(reply) || !await keptGames.get(slugIn(url))) return reply;
  return Response.redirect(`${url.pathname}?${form.get("situation")}`, 303);
}

async function postReport(event, url) {
  const game = await keptGames.get(slugIn(url));
  if (!game) return fetch(event.request);
  const form = await event.request.clone().formData();
  const token = form.get("csrfmiddlewaretoken"); // The kept form has none.
  const verdictUrl = url.pathname.replace(/\/report$/, "") + url.search;
  if (token) {
    const response = await inTime(askSite(event));
    if (response) return response;
  } else {
    // So that moderators see the verdict that the player saw, whenever this is sent.
    const pins = { _rulebook: game.rulebook, _as_of: new Date().toISOString().slice(0, 10) };
    for (const [name, value] of Object.entries(pins)) {
      if (!url.searchParams.has(name)) url.searchParams.append(name, value);
    }
  }
  await queueReport(url.pathname + url.search, form.get("body"), token);
  event.waitUntil(Promise.allSettled([sendWaitingReports(), registration.sync?.register("reports")]));
  return Response.redirect(verdictUrl, 303);
}
