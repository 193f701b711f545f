// Runs wiki/offline/phone.py. One worker serves one release, and any of the games kept with it.
// A message has an `id`, a kept `game` and perhaps a `request`. With none, it only gets the game ready.

import { keepCompiled, startPython } from "./python.js";
import { fileNamed, readRecordsText } from "./store.js";

const OPEN_GAME = `
from jinja2 import FileSystemBytecodeCache
from wiki.offline.phone import KeptGame

lambda rules: KeptGame(rules, "/app/templates", FileSystemBytecodeCache("/compiled"))
`;

let starting = null;
const loaded = new Map();

async function load(game, rules) {
  starting ??= startPython(game);
  const python = await starting.catch((error) => {
    starting = null;
    throw error;
  });
  const resolver = python.runPython(OPEN_GAME)(await readRecordsText(rules));
  resolver.warm_up();
  // It can wait until whoever is asking has their answer.
  setTimeout(() => keepCompiled(python, game).catch(() => {}), 500);
  return resolver;
}

function resolverOf(game) {
  const rules = fileNamed(game, "rules");
  const earlier = loaded.get(game.slug);
  if (earlier?.digest !== rules.digest) {
    loaded.set(game.slug, { digest: rules.digest, resolver: load(game, rules) });
    earlier?.resolver.then((resolver) => setTimeout(() => resolver.destroy()), () => {});
  }
  return loaded.get(game.slug).resolver;
}

async function answer({ game, request }) {
  const resolver = await resolverOf(game).catch((error) => {
    loaded.delete(game.slug);
    throw error;
  });
  if (!request) return {};
  const today = new Date().toISOString().slice(0, 10);
  return JSON.parse(resolver.answer(JSON.stringify({ ...request, today })));
}

function listenTo(port) {
  port.onmessage = async ({ data }) => {
    const reply = await answer(data).catch((error) => ({ fault: String(error) }));
    port.postMessage({ id: data.id, ...reply });
  };
}

if ("onconnect" in self) self.onconnect = ({ ports: [port] }) => listenTo(port);
else listenTo(self);
