// Tells the player, at the top of the page, what has come of their reports and of their past verdicts.

import { keptGames, onChange, reports } from "./store.js";

const MOST_REMEMBERED = 10;
// A verdict that gives way to another so soon was only a step in typing or dragging.
const PASSING_MS = 2000;
const STORAGE_KEY = "kept verdicts";

// Verdicts that were worked out on this phone, the latest first. A browser may refuse storage.

function readVerdicts() {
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

function replaceVerdict({ permalink }, replacements) {
  writeVerdicts(readVerdicts().flatMap((each) => (each.permalink === permalink ? replacements : [each])));
}

// The site compares a permalink's verdict with today's. One that is the same is forgotten.
async function compareWithNewRules() {
  for (const verdict of readVerdicts()) {
    const game = await keptGames.get(verdict.slug);
    if (!game || verdict.todays || (game.rulebook === verdict.rulebook && !game.isBehind)) continue;
    const response = await fetch(verdict.permalink, { headers: { "HX-Request": "true" } });
    const reply = new DOMParser().parseFromString(await response.text(), "text/html");
    const newest = Number(reply.querySelector(".widget-body")?.dataset.newest);
    const todays = reply.querySelector(".todays")?.lastChild.textContent.trim();
    if (todays) replaceVerdict(verdict, [{ ...verdict, todays, newest }]);
    else if (newest > verdict.rulebook || response.status === 404) replaceVerdict(verdict, []);
  }
}

// Showing them

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function notice(text, { link, url, isWarning, dismissal = "Dismiss", dismiss }) {
  const parts = [text, " "];
  if (link) parts.push(element("a", { href: url }, link), " ");
  const onclick = async () => {
    await dismiss();
    await show();
  };
  parts.push(element("button", { className: "plain", type: "button", onclick }, dismissal));
  return element("p", { className: isWarning ? "notice warning" : "notice" }, ...parts);
}

function verdictNotice(verdict) {
  const { newest, question, headline, todays, permalink } = verdict;
  const text = `Rulebook ${newest} answers differently. To “${question}” this phone said: “${headline}” Now: “${todays}”`;
  const dismiss = () => replaceVerdict(verdict, []);
  return notice(text, { link: "Open it", url: permalink, isWarning: true, dismiss });
}

function reportNotice({ id, state, body, answerUrl }) {
  const dismiss = () => reports.delete(id);
  if (state === "sent") return notice("Your report was sent.", { link: "Follow it", url: answerUrl, dismiss });
  if (state === "refused") return notice(`The site refused your report: “${body}”`, { isWarning: true, dismiss });
  return notice("Your report is waiting, and is sent when there is a signal.", { dismissal: "Discard it", dismiss });
}

const board = element("div", { className: "messages kept-notices", role: "status" });

async function show() {
  const changed = readVerdicts().filter(({ todays }) => todays);
  const notices = [...changed.map(verdictNotice), ...(await reports.all()).map(reportNotice)];
  // They are drawn again only if they differ, since a finger may be on one.
  if (notices.map((each) => each.textContent).join("") === board.textContent) return;
  board.replaceChildren(...notices);
  if (notices.length) document.querySelector("main")?.prepend(board);
  else board.remove();
}

async function refresh() {
  await show();
  await navigator.locks.request("kept verdicts", compareWithNewRules).catch(() => {}); // There may be no signal.
  await show();
}

if (window.top === window) {
  onChange(refresh);
  refresh();
}
