// Keeps a game, brings it up to date, and removes it.

import {
  deleteFile, deleteUnusedFiles, digestOf, keptGames, readFile, readRecords, writeFile, writeRecords,
} from "./store.js";

const FORMAT = 1; // As in wiki/views/offline.py.
const SILENCE_MS = 30000;
const POLLING_PAUSE_MS = 250;
const DOWNLOADS_AT_ONCE = 5;
// A file may be missing because the game changed meanwhile, or because another server was asked.
const MOST_ATTEMPTS = 4;

const pause = (ms) => new Promise((resolve) => { setTimeout(resolve, ms); });
// Whoever changes a kept game's index holds this, briefly.
const changing = (work) => navigator.locks.request("kept games", work);

async function fetchIndex(slug, parameters) {
  const url = `/games/${slug}/pack?${new URLSearchParams(parameters)}`;
  const response = await fetch(url, { signal: AbortSignal.timeout(SILENCE_MS) });
  const index = await response.json().catch(() => ({}));
  if (!index.format) throw new Error(`The site answered with an error (${response.status}).`);
  if (index.format !== FORMAT) throw new Error("The site has been upgraded. Reload this page.");
  if (index.error) throw new Error(index.error);
  return index;
}

// The index of a whole pack. It waits while the site builds that.
export async function prepare(slug, onProgress = () => {}) {
  let index = await fetchIndex(slug, {});
  while (!index.files) {
    if (index.isGone) throw new Error("The site no longer has this game.");
    onProgress(index.prepared);
    await pause(POLLING_PAUSE_MS);
    index = await fetchIndex(slug, { begun: index.version });
  }
  return index;
}

export const bytesOf = (files) => files.reduce((total, file) => total + file.download, 0);

export async function missingFiles({ files }) {
  const stored = await Promise.all(files.map((file) => readFile(file.digest)));
  return files.filter((_, position) => !stored[position]);
}

// Downloading

// Gives up only when nothing has come for a while, however slow the network is.
async function download(file, onBytes) {
  const stop = new AbortController();
  let timer = setTimeout(() => stop.abort(), SILENCE_MS);
  const watch = new TransformStream({
    transform(chunk, stream) {
      clearTimeout(timer);
      timer = setTimeout(() => stop.abort(), SILENCE_MS);
      onBytes(chunk.length * file.download / file.size);
      stream.enqueue(chunk);
    },
  });
  try {
    // The browser's own cache would hold a second copy, and go on holding a removed image.
    const response = await fetch(file.url, { signal: stop.signal, cache: "no-store" });
    const blob = await new Response(response.body.pipeThrough(watch)).blob();
    if (await digestOf(await blob.arrayBuffer()) !== file.digest) return;
    if (file.hasRecords) await writeRecords(file.digest, blob);
    else await writeFile(file.digest, new Response(blob, { headers: keptHeaders(response) }));
  } finally {
    clearTimeout(timer);
  }
}

function keptHeaders({ headers }) {
  return [...headers].filter(([name]) => name === "content-type" || name === "content-security-policy");
}

async function downloadAll(files, onProgress) {
  const waiting = [...files];
  let bytes = 0;
  async function work() {
    while (waiting.length) await download(waiting.shift(), (more) => onProgress(bytes += more, bytesOf(files)));
  }
  const outcomes = await Promise.allSettled(Array.from({ length: DOWNLOADS_AT_ONCE }, work));
  const failure = outcomes.find(({ status }) => status === "rejected");
  if (failure) throw failure.reason;
}

// Downloads what is missing, and only then takes the new version in place of the old.
// What has arrived stays if it fails, so the next try goes on from there.
export async function keep(slug, { onProgress = () => {}, isAnUpdate = false } = {}) {
  await navigator.locks.request("kept files", { mode: "shared" }, async () => {
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt += 1) {
      const index = await prepare(slug);
      const checkedAt = Date.now();
      await downloadAll(await missingFiles(index), onProgress);
      if (await changing(() => takeIfWhole({ ...index, slug, checkedAt }, isAnUpdate))) return;
    }
    throw new Error("Some files did not arrive as the site listed them.");
  });
  await tidyUp();
}

async function takeIfWhole(game, isAnUpdate) {
  const kept = await keptGames.get(game.slug);
  if (isAnUpdate && !kept) return true; // It was removed meanwhile.
  if ((await missingFiles(game)).length) return false;
  // A check during the download may have learnt of something that this version still has.
  const lacksNews = kept?.newsAt > game.checkedAt && kept.newsVersion !== game.version;
  if (lacksNews) return false;
  await keptGames.put(game.slug, game);
  return true;
}

// A download that is under way tidies up when it ends.
function tidyUp() {
  return navigator.locks.request("kept files", { ifAvailable: true }, (lock) => lock && deleteUnusedFiles());
}

export async function remove(slug) {
  await changing(() => keptGames.delete(slug));
  await tidyUp();
}

// Checking

// Asks the site whether a kept game has changed, and at once drops whatever has been withdrawn.
// It says whether there is a newer version to download.
export async function check({ slug, version }) {
  const index = await fetchIndex(slug, { have: version, brief: "" });
  if (index.isGone) {
    await remove(slug);
    return false;
  }
  const isCurrent = index.version === version;
  await changing(async () => {
    const kept = await keptGames.get(slug);
    if (kept?.version !== version) return;
    if (isCurrent) await keptGames.put(slug, { ...kept, checkedAt: Date.now(), isBehind: false });
    else await takeNews(kept, index);
  });
  return !isCurrent;
}

async function takeNews(kept, index) {
  const isNew = (source) => index.withdrawals[source]?.some((each) => !kept.withdrawals[source]?.includes(each));
  const withdrawn = new Set(Object.keys(index.withdrawals).filter(isNew));
  const isBehind = index.release !== kept.release || index.rulebook !== kept.rulebook;
  const game = { ...kept, isBehind };
  if (withdrawn.size) {
    const files = await Promise.all(kept.files.map((file) => without(withdrawn, file)));
    // With no version, it is brought up to date even if all this is put back.
    Object.assign(game, { files: files.filter(Boolean), withdrawals: index.withdrawals, version: "" });
  }
  if (withdrawn.size || isBehind) Object.assign(game, { newsAt: Date.now(), newsVersion: index.version });
  await keptGames.put(kept.slug, game);
  if (withdrawn.size) await tidyUp();
}

// The file without what comes from the withdrawn sources, or null if that is all of it.
async function without(withdrawn, file) {
  const isWithdrawn = ({ sources = [] }) => sources.some((source) => withdrawn.has(source));
  if (!file.hasRecords) {
    if (isWithdrawn(file)) await deleteFile(file.digest);
    return isWithdrawn(file) ? null : file;
  }
  const records = await readRecords(file);
  if (!records.some(isWithdrawn)) return file;
  const left = records.filter((record) => !isWithdrawn(record));
  await deleteFile(file.digest);
  // Profiles are of no use without the rulebook that they are kept with.
  if (file.name === "rules" && left[0]?.kind !== "rulebook") return null;
  const blob = new Blob([JSON.stringify(left)]);
  const digest = await digestOf(await blob.arrayBuffer());
  await writeRecords(digest, blob);
  return { ...file, digest };
}
