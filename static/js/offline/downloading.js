// Downloads a game, or its newer version, and removes it.

import {
  changing, deleteFile, deleteUnusedFiles, digestOf, keptGames, readFile, writeFile, writeRecords,
} from "./store.js";

const FORMAT = 1; // As in wiki/views/offline.py.
const SILENCE_MS = 30000;
const POLLING_PAUSE_MS = 250;
const SMALL_DOWNLOADS_AT_ONCE = 4;
const LARGE_BYTES = 500000;
// A file may be missing because the game changed meanwhile, or because another server was asked.
const MOST_ATTEMPTS = 4;

const pause = (ms) => new Promise((resolve) => { setTimeout(resolve, ms); });

export async function fetchIndex(slug, parameters) {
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
    // An error's page, or another version's file. It stays missing, and `keep` starts over.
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
  const large = files.filter((file) => file.download > LARGE_BYTES);
  const small = files.filter((file) => file.download <= LARGE_BYTES);
  let bytes = 0;
  async function work(queue) {
    while (queue.length) await download(queue.shift(), (more) => onProgress(bytes += more, bytesOf(files)));
  }
  // Large files come one at a time, so that a cut loses only one of them.
  const queues = [large, ...Array(SMALL_DOWNLOADS_AT_ONCE).fill(small)];
  const outcomes = await Promise.allSettled(queues.map(work));
  const failure = outcomes.find(({ status }) => status === "rejected");
  if (failure) throw failure.reason;
}

// Downloads what is missing, and only then takes the new version in place of the old.
export async function keep(slug, { onProgress = () => {}, isAnUpdate = false } = {}) {
  const fetched = [];
  try {
    await navigator.locks.request("kept files", { mode: "shared" }, async () => {
      for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt += 1) {
        const index = await prepare(slug);
        const checkedAt = Date.now();
        const missing = await missingFiles(index);
        fetched.push(...missing);
        await downloadAll(missing, onProgress);
        if (await changing(() => takeIfWhole({ ...index, slug, checkedAt }, isAnUpdate))) return;
      }
      throw new Error("Some files did not arrive as the site listed them.");
    });
  } catch (error) {
    // What has arrived stays for the next try. But nothing checks a game that is not kept, so
    // its pages and images must go, or they could outlive their deletion.
    if (!await keptGames.get(slug)) {
      for (const file of fetched) if (isAnUpdate || file.hasRecords || file.sources) await deleteFile(file.digest);
    }
    throw error;
  }
  await tidyUp();
}

export function describeFailure(error) {
  if (error.name === "QuotaExceededError") return "This phone has no room for it. Free some, and try again.";
  return error.name === "Error" ? error.message : "The connection to the site failed.";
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
export function tidyUp() {
  return navigator.locks.request("kept files", { ifAvailable: true }, (lock) => lock && deleteUnusedFiles());
}

export async function remove(slug) {
  await changing(() => keptGames.delete(slug));
  await tidyUp();
}
