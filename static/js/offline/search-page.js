// The search page with no signal: the situation that the words describe, and then the kept pages.

import { element, parse } from "./elements.js";
import { showRendered } from "./forms.js";
import { askForPage, hasResolver } from "./resolver.js";
import { GameSearch } from "./search.js";
import { keptGames } from "./store.js";

const PAUSE_MS = 150;
const MOST_SHOWN = 40;

const form = document.querySelector("form.searching");
const count = document.getElementById("search--count");
const situation = document.getElementById("search--situation");
const results = document.getElementById("search--results");
const games = (await keptGames.all()).sort((one, other) => one.name.localeCompare(other.name));
const searches = new Map();
let timer = 0;
let latest = 0;

function drawHit(hit) {
  const { anchor, snippet } = hit.passage();
  const item = element("li");
  item.append(
    element("a", { href: anchor ? `${hit.url}#${anchor}` : hit.url, text: hit.title }),
    " ",
    element("span", {
      className: `badge ${hit.authority} ${hit.isSuperseded ? "superseded" : ""}`,
      textContent: hit.isSuperseded ? `${hit.label} (superseded)` : hit.label,
    }),
    element("small", { textContent: snippet }),
  );
  return item;
}

const chosenGame = () => games.find(({ slug }) => slug === form.elements.game.value);

async function showPages(text, note) {
  const own = latest;
  const game = chosenGame();
  if (!searches.has(game)) searches.set(game, GameSearch.load(game));
  const hits = (await searches.get(game)).find(text);
  if (own !== latest) return;
  const found = hits.length ? `${hits.length} result${hits.length === 1 ? "" : "s"}` : "No page has these words";
  count.textContent = text.trim() ? `${note}${found} in ${game.name}.` : note;
  results.replaceChildren(...hits.slice(0, MOST_SHOWN).map(drawHit));
}

// The parts that a reading understood, less the words that it left out, such as another game's name.
function scoreOf(html) {
  const reading = parse(html);
  const leftOut = reading.querySelector("[data-left-out]")?.dataset.leftOut.split(/\s+/) ?? [];
  return reading.querySelectorAll(".understood .chip").length - leftOut.length;
}

// The best of the games' readings. The first wins a tie.
async function readIn(candidates) {
  let best = { html: "", score: -Infinity };
  for (const game of candidates) {
    const { html } = await askForPage(game, { kind: "situation", query: location.search.slice(1) });
    if (html && scoreOf(html) > best.score) best = { html, score: scoreOf(html), game };
  }
  return best;
}

// The words are read as a situation in each of `candidates`.
async function search({ candidates = [chosenGame()], note = "" } = {}) {
  latest += 1;
  const own = latest;
  const text = form.elements.q.value;
  // Only words with a number are likely enough to be a situation to hold a place for it.
  const mayBeASituation = /\d/.test(text) && candidates.some(hasResolver);
  situation.replaceChildren(mayBeASituation ? "Reading your words on this phone…" : "");
  await showPages(text, note);
  if (!text.trim()) return;
  const { html, game } = await readIn(candidates);
  if (own !== latest) return;
  if (game && game !== chosenGame()) {
    form.elements.game.value = game.slug;
    showPages(text, note);
  }
  await showRendered((content) => situation.replaceChildren(content), html, game);
}

function searchSoon(event) {
  event.preventDefault();
  latest += 1;
  situation.replaceChildren(); // Its verdict is for the earlier words.
  history.replaceState(history.state, "", `?${new URLSearchParams(new FormData(form))}`);
  clearTimeout(timer);
  timer = setTimeout(search, PAUSE_MS);
}

const given = new URLSearchParams(location.search);
const wanted = given.get("game") || document.cookie.match(/(?:^|; )game=([\w-]+)/)?.[1];
const isKept = games.some(({ slug }) => slug === wanted);
form.elements.game.append(...games.map(({ slug, name }) => new Option(name, slug)));
form.elements.game.value = isKept ? wanted : document.body.dataset.keptIn;
form.elements.q.value ||= given.get("q") ?? "";
if (!form.elements.q.value) form.elements.q.focus();
form.addEventListener("input", searchSoon);
form.addEventListener("submit", searchSoon);
if (!given.get("game")) search({ candidates: [...new Set([chosenGame(), ...games])] });
else if (isKept) search();
else search({ candidates: [], note: "The game that you asked about is not kept on this phone. " });
