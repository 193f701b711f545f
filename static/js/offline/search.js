// Searches a kept game's pages. It needs no Python, so it is ready at once, and works without it.
// It is plainer than the site's search: it mends no typos, and takes no phrases in quotes.

import { fileNamed, readRecords } from "./store.js";

const WORD = /(?<![\p{L}\p{N}])[+-]\d+|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}]+/gu;
const ENDING = /(?<=...)(ing|ed|es|s|e|ly)$/;
// What a word counts for in each field of a page.
const WEIGHTS = { title: 3, names: 2.6, own: 1.6, included: 1 };
// The share of the words' weight that a page must have. A long question has many that its answer lacks.
const LEAST_COVERAGE = { short: 0.99, long: 0.25 };
const WORDS_IN_A_NAME = 2;
const SNIPPET_CHARACTERS = 220;

function termsOf(text) {
  const plain = text.normalize("NFKD").toLowerCase().replaceAll("−", "-");
  const joined = plain.replace(/[\u0300-\u036f'’]/g, "").replace(/\bre-/g, "re");
  return (joined.match(WORD) ?? []).map((word) => word.replace(ENDING, "").replace(/(\p{L})\1$/u, "$1"));
}

export class GameSearch {
  static async load(game) {
    const [vocabulary] = await readRecords(fileNamed(game, "vocabulary"));
    const parts = await Promise.all(game.files.filter(({ name }) => name.startsWith("words ")).map(readRecords));
    return new GameSearch(parts.flat(), vocabulary);
  }

  constructor(pages, { shorthand, stopWords }) {
    this.stopTerms = new Set(termsOf(stopWords));
    this.shorthand = Object.entries(shorthand).map(([short, meanings]) => [short, ...meanings].map(termsOf));
    this.pages = pages;
    // For each term, what it counts for in each page that has it.
    this.index = new Map();
    for (const page of pages) {
      for (const [field, weight] of Object.entries(WEIGHTS).reverse()) {
        for (const term of termsOf(page[field])) {
          if (!this.index.has(term)) this.index.set(term, new Map());
          this.index.get(term).set(page, weight);
        }
      }
    }
  }

  // The best pages first, each with a `snippet` and the `anchor` of its section.
  find(text) {
    const typed = [...new Set(termsOf(text))];
    const telling = typed.filter((term) => !this.stopTerms.has(term));
    const terms = telling.length ? telling : typed;
    const isLong = terms.length > WORDS_IN_A_NAME;
    const matches = terms.map((term) => this.pagesWith(term)).filter((pages) => pages.size || !isLong);
    const rarities = matches.map((pages) => Math.log(2 + this.pages.length / (pages.size || 1)));
    const totalRarity = rarities.reduce((sum, rarity) => sum + rarity, 0);

    const found = [];
    for (const page of new Set(matches.flatMap((pages) => [...pages.keys()]))) {
      let [coverage, score] = [0, 0];
      for (const [position, pages] of matches.entries()) {
        const share = pages.has(page) ? rarities[position] / totalRarity : 0;
        coverage += share;
        score += share * (pages.get(page) ?? 0);
      }
      if (coverage >= LEAST_COVERAGE[isLong ? "long" : "short"]) {
        found.push({ page, score: score + coverage * this.nearestName(page, terms) });
      }
    }
    found.sort((one, other) => other.score - one.score);
    return found.map(({ page }) => ({ ...page, passage: () => bestPassage(page, terms) }));
  }

  // The pages with a term or its shorthand, or else with a longer term that starts so.
  pagesWith(term) {
    const phrases = this.shorthand.filter((line) => line.some((each) => each.join() === term)).flat();
    phrases.push([term]);
    if (!phrases.some(([first]) => this.index.has(first))) {
      for (const known of this.index.keys()) if (known.startsWith(term)) phrases.push([known]);
    }
    const weights = new Map();
    for (const phrase of phrases) {
      for (const page of this.index.get(phrase[0])?.keys() ?? []) {
        const weight = Math.min(...phrase.map((each) => this.index.get(each)?.get(page) ?? 0));
        if (weight > (weights.get(page) ?? 0)) weights.set(page, weight);
      }
    }
    return weights;
  }

  // From 0 to 2: how nearly the page's title, or one of its other names, is all that was asked.
  nearestName(page, terms) {
    const overlaps = [page.title, ...page.names.split("\n")].map((name, position) => {
      const own = termsOf(name).filter((term) => !this.stopTerms.has(term));
      const shared = terms.filter((term) => own.includes(term)).length;
      return (position ? 1.8 : 2) * shared / Math.max(own.length, terms.length);
    });
    return Math.max(...overlaps);
  }
}

function bestPassage(page, terms) {
  const lines = `${page.own}\n${page.included}`.trim().split("\n");
  const counts = lines.map((line) => {
    const own = new Set(termsOf(line));
    return terms.filter((term) => own.has(term)).length;
  });
  const isInTitle = terms.every((term) => termsOf(page.title).includes(term));
  const best = isInTitle ? 0 : counts.indexOf(Math.max(...counts));
  const anchor = isInTitle ? "" : page.sections.findLast(([line]) => line <= best)?.[1] ?? "";
  const line = lines[best];
  return { anchor, snippet: line.length > SNIPPET_CHARACTERS ? `${line.slice(0, SNIPPET_CHARACTERS)}…` : line };
}
