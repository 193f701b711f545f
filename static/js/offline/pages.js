// Finds the kept copy of a page, for the service worker.

import { digestOf, fileNamed, keptGames, readRecords } from "./store.js";

const GAME = /^\/games\/([\w-]+)/;
export const SHARE = /^\/games\/[\w-]+\/(resolve|rulings)\/[\w-]+\/share$/;
export const REPORT = /^\/games\/[\w-]+\/resolve\/[\w-]+\/report$/;

export const slugIn = (url) => url.pathname.match(GAME)?.[1];

// The games that could have a page: its own, or for a page of the whole site any.
async function gamesFor(slug) {
  const games = (await keptGames.all()).sort((one, other) => one.slug.localeCompare(other.slug));
  return slug ? games.filter((game) => game.slug === slug) : games;
}

// The pages that are in the same part as a path. The sum is `part_of` in wiki/offline/packs.py.
async function pagesBeside(game, path) {
  const number = parseInt((await digestOf(new TextEncoder().encode(path))).slice(0, 8), 16) % game.parts;
  return readRecords(fileNamed(game, `pages ${number}`));
}

function respond(game, html, status = 200) {
  const headers = { "Content-Type": "text/html; charset=utf-8", "Content-Security-Policy": game.policy };
  return new Response(html.replace("<body", `<body data-kept-in="${game.slug}"`), { status, headers });
}

function pathOf(url) {
  if (url.pathname === "/search") return "search";
  if (SHARE.test(url.pathname)) return "share";
  if (REPORT.test(url.pathname)) return "report";
  try {
    return decodeURIComponent(url.pathname);
  } catch {
    return url.pathname;
  }
}

// The kept copy, or null. If it was not made for the address's query, its body says so.
export async function keptPage(url) {
  const path = pathOf(url);
  const games = await gamesFor(slugIn(url));
  const isAskedOf = (game) => game.slug === url.searchParams.get("game");
  const game = games.find(isAskedOf) ?? games[0];
  if (!game) return null;
  const pages = await pagesBeside(game, path);
  const exact = pages.find(({ address }) => address === path + url.search.replace(/[?&]page=1$/, ""));
  if (exact) return respond(game, exact.html);
  const plain = pages.find(({ address }) => address === path);
  if (!plain) return null;
  return respond(game, path.startsWith("/") ? plain.html.replace("<body", "<body data-has-query") : plain.html);
}

export async function notKeptPage(url) {
  const [game] = [...await gamesFor(slugIn(url)), ...await gamesFor()];
  const page = game && (await pagesBeside(game, "not-kept")).find(({ address }) => address === "not-kept");
  return page ? respond(game, page.html, 503) : Response.error();
}
