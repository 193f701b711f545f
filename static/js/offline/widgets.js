// Answers a page's widgets from the games that are kept on this phone. Only a reader who has kept
// a game fetches it. widget.js asks both this and the site, and shows whichever answers first.

import { contactSite, isBehind, noteAge, noteOverruled } from "./age.js";
import { askAgain, checkPicks } from "./asking-again.js";
import { parse } from "./elements.js";
import "./notices.js";
import { rememberVerdict } from "./past-verdicts.js";
import { ask, hasResolver } from "./resolver.js";
import { fileNamed, keptGames, onChange } from "./store.js";

const CHECK_EVERY_MS = 5 * 60 * 1000;
// A draft's widget has another address, and is never answered here.
const QUESTION = /^\/games\/([\w-]+)\/resolve\/([\w-]+)$/;

let games = new Map();
const readyGames = new Set();
const queues = new WeakMap();

function addressOf(widget) {
  const [, slug, question] = widget.getAttribute("hx-get").match(QUESTION) ?? [];
  return { slug, question };
}

function gameOf(widget) {
  const game = games.get(addressOf(widget).slug);
  return hasResolver(game) ? game : null;
}

// Whether this phone can answer at once, with rules that it has no reason to doubt.
export function isReady(widget) {
  const game = gameOf(widget);
  return Boolean(game) && readyGames.has(game.release + game.slug) && !isBehind(game);
}

export function remember(widget, game) {
  const permalink = widget.querySelector("[data-waits=permalink]")?.getAttribute("href");
  if (!permalink || widget.querySelector(".example-note")) return;
  const textOf = (selector) => widget.querySelector(selector).textContent.trim();
  const { slug, rulebook } = game;
  const question = textOf(".widget-head :is(h1, .widget-title)");
  rememberVerdict({ slug, rulebook, permalink, question, headline: textOf(".headline") });
}

document.addEventListener("widget:updated", ({ target: widget }) => {
  const game = gameOf(widget);
  if (game && widget.querySelector(".kept-note")) remember(widget, game);
}, { capture: true });

// A drag asks faster than it can be answered, so only the latest request waits its turn.
function inTurn(widget, work) {
  const turn = (queues.get(widget) ?? Promise.resolve()).then(() => (queues.get(widget) === turn ? work() : null));
  queues.set(widget, turn);
  return turn;
}

// The `body` of a reply, or null. Unless it `isFinal`, the site could do better, and is waited for.
export async function resolve(widget, request) {
  await loading;
  const game = gameOf(widget);
  // Only details are wanted, and an older rulebook's would not go with the site's verdict.
  const isForSitesVerdict = !widget.matches(".stale, :has(.kept-note)");
  if (!game || (isBehind(game) && isForSitesVerdict)) return null;
  const { question } = addressOf(widget);
  const reply = await inTurn(widget, () => ask(game, { kind: "reply", question, query: request.toString() }));
  const body = reply?.html && parse(reply.html).querySelector(".widget-body");
  if (!body) return null;
  readyGames.add(game.release + game.slug);
  if (!isBehind(game)) checkPicks(widget, request, body, game).catch(() => {}); // There may be no signal.
  const substance = substanceOf(body);
  noteAge(body, game);
  const pinned = widget.querySelector("[name=_rulebook]")?.value;
  const needsSite = request.getAll("_open").includes("editions") || (pinned && Number(pinned) !== game.rulebook);
  return { body, substance, isFinal: !needsSite && !isBehind(game) };
}

function substanceOf(body) {
  const parts = body.querySelectorAll(".picked, .answer, .why > :not(.something-else)");
  return [body.dataset.newest, ...[...parts].map((part) => part.textContent.replace(/\s/g, ""))].join();
}

// Whether the site answers a request differently, as it may after any change to the game.
export function isOverruled(widget, ownReply, sitesBody) {
  if (ownReply.substance === substanceOf(sitesBody)) return false;
  const game = gameOf(widget);
  if (game) noteOverruled(game);
  return true;
}

// Whether the phone has this game's resolver, but from another release than this page.
export function needsReload(widget) {
  const game = games.get(addressOf(widget).slug);
  return Boolean(game && fileNamed(game, "rules")) && !hasResolver(game);
}

// The options for a picker. A phone that is behind gives them only if the site's reply fails.
export async function suggest(widget, query, sitesReply) {
  await loading;
  const game = gameOf(widget);
  if (game && isBehind(game)) await sitesReply.catch(() => {});
  const reply = game && await ask(game, { kind: "reply", question: addressOf(widget).question, query });
  if (!reply?.html) throw new Error("This phone has no suggestions.");
  return reply.html;
}

// Starts each game that the page has a widget of, and asks again where the rules have changed.
async function readGames() {
  const earlier = games;
  games = new Map((await keptGames.all()).map((game) => [game.slug, game]));
  for (const widget of document.querySelectorAll("form.widget")) {
    const game = gameOf(widget);
    if (game) ask(game).then(({ fault }) => fault || readyGames.add(game.release + game.slug));
    const [before, now] = [earlier, games].map((each) => each.get(addressOf(widget).slug));
    const hasChanged = before && now && (before.verdicts !== now.verdicts || isBehind(before) !== isBehind(now));
    const shownRulebook = Number(widget.querySelector(".widget-body").dataset.newest);
    const isOfOlderRules = shownRulebook < (now?.sitesRulebook ?? now?.rulebook);
    if (hasChanged && (isOfOlderRules || widget.querySelector(".kept-note"))) askAgain(widget);
  }
}

let loading = readGames();
onChange(() => { loading = readGames(); });

// The service worker checks whenever a page is opened. A page may then stay open all day.
addEventListener("online", contactSite);
document.addEventListener("visibilitychange", () => document.hidden || contactSite());
setInterval(() => document.hidden || contactSite(), CHECK_EVERY_MS);
