// How far a kept game can be trusted, and what its verdicts say of that.

import { element } from "./elements.js";
import { describeCheck } from "./store.js";

// The versions of kept games that the site has been seen to answer differently from.
const overruled = new Set();

export const isBehind = (game) => Boolean(game.isBehind) || overruled.has(game.slug + game.version);
export const contactSite = () => navigator.serviceWorker.controller?.postMessage("check");

export function noteOverruled(game) {
  overruled.add(game.slug + game.version);
  contactSite();
}

export const BEHIND = "The site has changed since this phone’s copy, so this may be out of date.";

export function noteAge(root, game) {
  const text = `From this phone: rulebook ${game.rulebook}, ${describeCheck(game)}.`;
  const note = element("p", { className: "scope kept-note" }, text);
  note.dataset.key = "kept";
  root.querySelector(".why").prepend(note);
  if (!isBehind(game)) return;
  const answer = root.querySelector(".answer");
  answer.className = "answer open"; // It loses its colour, as one that leaves something out does.
  answer.querySelector(".headline").after(element("p", { className: "answer-note" }, BEHIND));
}
