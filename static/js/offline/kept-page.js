// Finishes a page that came from this phone: says how old it is, and applies the query in its address.

import { BEHIND, noteAge } from "./age.js";
import { element } from "./elements.js";
import { showRendered } from "./forms.js";
import { askForPage } from "./resolver.js";
import { describeCheck, keptGames } from "./store.js";

const game = await keptGames.get(document.body.dataset.keptIn);
const banner = document.querySelector(".kept-copy");
const widgets = [...document.querySelectorAll("form.widget")];
const query = location.search.slice(1);
const questionOf = (widget) => widget.getAttribute("hx-get").split("/").at(-1);

function say(warning = "") {
  // A verdict says its own age, and a question's page has no room to spare.
  banner.textContent = document.querySelector(".asks-one") ? "" : `From this phone, ${describeCheck(game)}.`;
  if (warning) banner.append(element("b", { textContent: warning, role: "status" }));
}

function requestForWidgets() {
  const links = widgets.map((widget) => widget.querySelector(".widget-title a"));
  if (!links[0]) return { kind: "question", question: questionOf(widgets[0]), query };
  const embeds = widgets.map((widget, position) => [questionOf(widget), links[position].search.slice(1)]);
  return { kind: "embeds", embeds, query };
}

// The widgets stay hidden until they show the situation in the address, and not their examples.
async function applySituation() {
  say("Working out the verdict on this phone…");
  const { html, error } = await askForPage(game, requestForWidgets());
  if (error) {
    say(error);
    banner.append(element("a", { href: location.pathname, text: "See the example instead" }));
    return;
  }
  say();
  for (const [position, form] of html.entries()) {
    if (!form) continue;
    const [widget] = await showRendered((content) => widgets[position].replaceWith(content), form, game);
    for (let box = widget.closest("details"); box; box = box.parentElement.closest("details")) box.open = true;
  }
  delete document.body.dataset.hasQuery;
  const situation = document.querySelector(".asks-one .widget-body")?.dataset.query;
  for (const link of document.querySelectorAll("a[data-takes-situation]")) link.search = situation ?? "";
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
}

async function fillInSharing(place) {
  const [section, name] = location.pathname.split("/").slice(3);
  const { origin } = location;
  const request = section === "rulings"
    ? { kind: "shareRuling", key: name, origin }
    : { kind: "shareVerdict", question: name, query, origin };
  const { html, error } = await askForPage(game, request);
  if (error) {
    place.textContent = error;
    return;
  }
  place.innerHTML = html;
  if (!game.isBehind) return;
  say(BEHIND);
  place.querySelector("#share--text").value += `\n${BEHIND}`;
}

async function listKeptGames(list) {
  for (const { slug, name } of await keptGames.all()) {
    list.append(element("li", {}, element("a", { href: `/games/${slug}`, text: name })));
  }
}

say();
for (const widget of widgets) noteAge(widget, game);
for (const place of document.querySelectorAll("[data-shared]")) fillInSharing(place);
for (const list of document.querySelectorAll("[data-kept-games]")) listKeptGames(list);
document.querySelector("[data-back]")?.addEventListener("click", (event) => {
  if (history.length === 1) return;
  event.preventDefault();
  history.back();
});

if ("hasQuery" in document.body.dataset) {
  if (widgets.length) applySituation();
  else if (document.querySelector("form.filters")) say("Filters need a signal, so this is the whole list.");
}
