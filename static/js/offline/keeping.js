// The page that keeps a game on this phone, and removes it.

import { bringUpToDate } from "./checking.js";
import { bytesOf, describeFailure, keep, missingFiles, prepare, remove } from "./downloading.js";
import "./notices.js";
import { forgetVerdicts } from "./past-verdicts.js";
import { ask, hasResolver } from "./resolver.js";
import { describeCheck, keptGames, onChange, reports } from "./store.js";

const slug = document.body.dataset.game;
const section = document.querySelector(".keeping");
const status = section.querySelector("[role=status]");
const progress = section.querySelector("progress");
const [keepButton, retryButton, backLink, removeButton] = section.querySelectorAll(".chips > *");
let isBusy = false;

const megabytes = (bytes) => `${Math.max(bytes / 1e6, 0.1).toFixed(1)} MB`;

function show(text, { controls = [], done = null } = {}) {
  if (status.textContent !== text) status.textContent = text;
  progress.hidden = done === null;
  progress.value = done ?? 0;
  for (const control of [keepButton, retryButton, backLink, removeButton]) control.hidden = !controls.includes(control);
}

// Does one thing at a time, and then shows where things stand. A failure offers the same thing again.
async function act(work) {
  if (isBusy) return;
  isBusy = true;
  try {
    await work();
    await showState();
  } catch (error) {
    show(describeFailure(error), { controls: [retryButton] });
    retryButton.onclick = () => act(work);
  } finally {
    isBusy = false;
  }
}

async function showState() {
  const game = await keptGames.get(slug);
  if (game) {
    const rulebook = game.rulebook ? ` It has rulebook ${game.rulebook}, and was` : " It was";
    let text = `This game is kept on this phone.${rulebook} ${describeCheck(game)}.`;
    if (game.failure) text += ` There is a newer version, which could not be downloaded. ${game.failure}`;
    else if (game.hasUpdate) text += " A newer version is on its way.";
    show(text, { controls: [backLink, removeButton, game.failure && retryButton] });
    retryButton.onclick = () => act(() => {
      show("Updating…");
      return bringUpToDate(game).catch(() => {}); // With no signal, the earlier failure stands.
    });
  } else if ("keptIn" in document.body.dataset) {
    show("This game is no longer on this phone. Keeping it again needs a signal.");
  } else {
    const index = await prepare(slug, (done) => show("Working out its size…", { done }));
    const missing = await missingFiles(index);
    const hasLeftovers = missing.length < index.files.length && !(await keptGames.all()).length;
    const text = `This game is not on this phone. It is a download of ${megabytes(bytesOf(missing))}.`;
    show(text, { controls: [keepButton, hasLeftovers && removeButton] });
  }
}

async function startServiceWorker() {
  const { serviceWorker } = navigator;
  const hasControl = new Promise((resolve) => { serviceWorker.addEventListener("controllerchange", resolve); });
  await serviceWorker.register(section.dataset.worker, { type: "module" }).catch((error) => {
    throw new Error(`This browser would not keep it: ${error.message}`);
  });
  if (serviceWorker.controller) return;
  (await serviceWorker.ready).active.postMessage("claim");
  await hasControl;
}

async function keepGame() {
  show("Downloading. Stay on this page until it is done.", { done: 0 });
  await keep(slug, { onProgress: (bytes, total) => { progress.value = bytes / total; } });
  await startServiceWorker().catch(async (error) => {
    await remove(slug);
    throw error;
  });
  navigator.storage?.persist?.(); // Or else the browser may clear it when it is short of room.
  const game = await keptGames.get(slug);
  if (!hasResolver(game)) return;
  show("Starting the resolver for the first time…", { done: 1 });
  if (!(await ask(game)).fault) return;
  throw new Error("The pages are kept, but the resolver would not start in this browser, so verdicts need a signal.");
}

async function removeGame() {
  await remove(slug);
  forgetVerdicts(slug);
  const hasReportsToSend = (await reports.all()).some(({ state }) => state === "waiting");
  if ((await keptGames.all()).length || hasReportsToSend) return;
  await (await navigator.serviceWorker.getRegistration())?.unregister();
}

keepButton.onclick = () => act(keepGame);
removeButton.onclick = () => act(removeGame);
onChange(() => backLink.hidden || act(() => {}));
show("Working out its size…", { done: 0 });
act(() => {});
