// What this phone keeps, in the browser's Cache Storage. Pages and both workers read it.
//
// A kept game is its pack's index, as `wiki/views/offline.py` gives it, with its `slug` and
// `checkedAt`. Its files are stored by their digests, so games share them, and a new version replaces
// an old one in the single step of storing its index. Later releases must go on reading all this.
//
// Between finding a newer version and having it, a game also has:
// - `hasUpdate` and `sitesRulebook`, and `failure` if the download failed;
// - `isBehind`, if the release, the rulebook, a ruling or a profile differs, so that verdicts are in doubt;
// - a blank `version`, if withdrawn things have been cut out of it;
// - `newsAt` and `newsVersion`: when either of those was learnt, and of which version. A download
//   that began earlier, of another version, is not taken.

const FILES = "kept-files";
const GAMES = "kept-games";
const REPORTS = "kept-reports";

const listeners = new Set();
const channel = new BroadcastChannel("kept");
channel.onmessage = () => listeners.forEach((listener) => listener());

// Calls a function whenever a kept game or a report changes, here or in another page or worker.
export const onChange = (listener) => listeners.add(listener);

const keyOf = (name) => `/kept/${encodeURIComponent(name)}`;
const find = (cacheName, name) => caches.match(keyOf(name), { cacheName });

// A list of things as JSON, by name.
function shelf(cacheName) {
  function announce() {
    channel.postMessage("changed");
    channel.onmessage();
  }
  return {
    get: async (name) => (await find(cacheName, name))?.json(),
    async all() {
      const responses = await (await caches.open(cacheName)).matchAll();
      return Promise.all(responses.map((response) => response.json()));
    },
    async put(name, value) {
      await (await caches.open(cacheName)).put(keyOf(name), new Response(JSON.stringify(value)));
      announce();
    },
    async delete(name) {
      await (await caches.open(cacheName)).delete(keyOf(name));
      announce();
    },
  };
}

export const keptGames = shelf(GAMES);
export const reports = shelf(REPORTS);

// Whoever reads a kept game's index in order to change it holds this lock.
export const changing = (work) => navigator.locks.request("kept games", work);

// Files

export const readFile = (digest) => find(FILES, digest);
export const fileNamed = (game, name) => game.files.find((file) => file.name === name);
// The name under which a release's Python is kept once it has been compiled.
export const compiledName = (game) => `compiled ${game.release}`;

export async function writeFile(digest, response) {
  await (await caches.open(FILES)).put(keyOf(digest), response);
}

export async function deleteFile(digest) {
  await (await caches.open(FILES)).delete(keyOf(digest));
}

export async function deleteUnusedFiles() {
  const games = await keptGames.all();
  const used = games.flatMap((game) => [compiledName(game), ...game.files.map(({ digest }) => digest)]);
  const usedKeys = new Set(used.map(keyOf));
  const cache = await caches.open(FILES);
  for (const request of await cache.keys()) {
    if (!usedKeys.has(new URL(request.url).pathname)) await cache.delete(request);
  }
}

export async function digestOf(bytes) {
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(hash.slice(0, 16), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

// A file of records is a JSON list. It is kept compressed, since pages take a tenth of the room so.

export async function writeRecords(digest, blob) {
  await writeFile(digest, new Response(blob.stream().pipeThrough(new CompressionStream("gzip"))));
}

// The JSON, which is an empty list if the file has gone.
export async function readRecordsText(file) {
  const response = file && await readFile(file.digest);
  return response ? new Response(response.body.pipeThrough(new DecompressionStream("gzip"))).text() : "[]";
}

export const readRecords = async (file) => JSON.parse(await readRecordsText(file));

export function describeCheck(game) {
  const time = new Date(game.checkedAt);
  const style = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };
  if (time.getFullYear() !== new Date().getFullYear()) style.year = "numeric";
  return `last checked ${time.toLocaleString("en-GB", style)}`;
}
