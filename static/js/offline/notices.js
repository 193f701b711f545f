// Tells the player, at the top of the page, what has come of their reports and of their past verdicts.

import { element } from "./elements.js";
import { compareWithNewRules, readVerdicts, replaceVerdict } from "./past-verdicts.js";
import { onChange, reports } from "./store.js";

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
