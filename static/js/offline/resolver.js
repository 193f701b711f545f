// A page's connection to the resolver of a kept game.

import { fileNamed } from "./store.js";

const workers = new Map();
const awaited = new Map();
let lastId = 0;

function settle({ id, ...reply }) {
  awaited.get(id)?.(reply);
  awaited.delete(id);
}

// Starting takes seconds. A shared worker, where there are such, lives on from one page to the next.
function startWorker(game) {
  const options = { type: "module", name: game.release, extendedLifetime: true };
  const worker = window.SharedWorker ? new SharedWorker(game.worker, options) : new Worker(game.worker, options);
  const port = worker.port ?? worker;
  port.onmessage = ({ data }) => settle(data);
  worker.onerror = () => {
    workers.delete(game.release);
    for (const id of [...awaited.keys()]) settle({ id, fault: "The worker did not start." });
  };
  return port;
}

// Whether a game has a resolver, and one of the same release as this page.
export function hasResolver(game) {
  return Boolean(game && fileNamed(game, "rules")) && game.code === document.body.dataset.code;
}

// Gives what `KeptGame.answer` does: the `html`, or an `error` for the player. Or else a `fault`.
export async function ask(game, request = null) {
  if (!workers.has(game.release)) workers.set(game.release, startWorker(game));
  lastId += 1;
  const reply = new Promise((resolve) => { awaited.set(lastId, resolve); });
  // The worker needs only the files that have names, and an index may list thousands of images.
  const files = game.files.filter(({ name }) => name && !/^(pages|words) /.test(name));
  const { slug, release } = game;
  workers.get(release).postMessage({ id: lastId, game: { slug, release, files }, request });
  const { fault } = await reply;
  if (fault) console.error(fault);
  return reply;
}

// As `ask`, but whatever goes wrong is an `error` for the player.
export async function askForPage(game, request) {
  if (!hasResolver(game)) return { error: "This phone has the game’s pages, but needs a signal for its verdicts." };
  const reply = await ask(game, request);
  return reply.fault ? { error: "This phone could not work it out. It needs a signal." } : reply;
}
