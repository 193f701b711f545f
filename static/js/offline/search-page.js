// The search page with no signal: the situation that the words describe, and then the kept pages.

import { element } from "./elements.js";
import { showRendered } from "./forms.js";
import { askForPage, hasResolver } from "./resolver.js";
import { GameSearch } from "./search.js";
import { keptGames } from "./store.js";

const PAUSE_MS = 150;
const MOST_SHOWN = 40;

const form = document.querySelector("form.searching");
const [count, situation, results] = ["count", "situation", "results"].map((id) => document.getElementById(`search--${id}`));
const games = await keptGames.all();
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

async function search(note = "") {
  latest += 1;
  const own = latest;
  const text = form.elements.q.value;
  const game = games.find(({ slug }) => slug === form.elements.game.value);
  if (!searches.has(game)) searches.set(game, GameSearch.load(game));
  const hits = (await searches.get(game)).find(text);
  if (own !== latest) return;

  const found = hits.length ? `${hits.length} result${hits.length === 1 ? "" : "s"}` : "No page has these words";
  count.textContent = text.trim() ? `${note}${found} in ${game.name}.` : note;
  results.replaceChildren(...hits.slice(0, MOST_SHOWN).map(drawHit));
  // Only words with a number are likely enough to be a situation to hold a place for it.
  situation.replaceChildren(/\d/.test(text) && hasResolver(game) ? "Reading your words on this phone…" : "");
  if (!text.trim()) return;
  const { html } = await askForPage(game, { kind: "situation", query: location.search.slice(1) });
  if (own === latest) await showRendered((content) => situation.replaceChildren(content), html ?? "", game);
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
search(given.get("game") && !isKept ? "The game that you asked about is not kept on this phone. " : "");
