// The verdicts that this phone has lately given, and whether a newer rulebook gives others.

import { parse } from "./elements.js";
import { keptGames } from "./store.js";

const MOST_REMEMBERED = 10;
// A verdict that gives way to another so soon was only a step in typing or dragging.
const PASSING_MS = 2000;
const STORAGE_KEY = "kept verdicts";

// The latest first. A browser may refuse storage.
export function readVerdicts() {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? [];
  } catch {
    return [];
  }
}

function writeVerdicts(verdicts) {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(verdicts.slice(0, MOST_REMEMBERED)));
  } catch {
    // Then a new rulebook is only named.
  }
}

// A verdict has its game's `slug`, its `rulebook`, `question`, `headline` and `permalink`.
export function rememberVerdict(verdict) {
  const isPassing = ({ question, at }) => question === verdict.question && Date.now() - at < PASSING_MS;
  const others = readVerdicts().filter((each) => each.permalink !== verdict.permalink && !isPassing(each));
  writeVerdicts([{ ...verdict, at: Date.now() }, ...others]);
}

export const forgetVerdicts = (slug) => writeVerdicts(readVerdicts().filter((each) => each.slug !== slug));

export function replaceVerdict({ permalink }, replacements) {
  writeVerdicts(readVerdicts().flatMap((each) => (each.permalink === permalink ? replacements : [each])));
}

// The site compares a permalink's verdict with today's. One that is the same is forgotten.
export async function compareWithNewRules() {
  for (const verdict of readVerdicts()) {
    const game = await keptGames.get(verdict.slug);
    if (!game || verdict.todays || (game.rulebook === verdict.rulebook && !game.isBehind)) continue;
    const response = await fetch(verdict.permalink, { headers: { "HX-Request": "true" } });
    const reply = parse(await response.text());
    const newest = Number(reply.querySelector(".widget-body")?.dataset.newest);
    const todays = reply.querySelector(".todays")?.lastChild.textContent.trim();
    if (todays) replaceVerdict(verdict, [{ ...verdict, todays, newest }]);
    else if (newest > verdict.rulebook || response.status === 404) replaceVerdict(verdict, []);
  }
}
