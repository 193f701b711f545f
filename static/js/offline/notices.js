// Tells the player, at the top of the page, what has come of their reports and of their past verdicts.

import { element } from "./elements.js";
import { compareWithNewRules, readVerdicts, replaceVerdict } from "./past-verdicts.js";
import { onChange, reports } from "./store.js";

const LONGEST_SITUATION = 80;

function dismissButton(label, dismiss) {
  const onclick = async () => {
    await dismiss();
    await show();
  };
  return element("button", { className: "plain", type: "button", onclick }, label);
}

function notice(text, { link, url, isWarning, dismissal = "Dismiss", dismiss }) {
  const parts = [text, " "];
  if (link) parts.push(element("a", { href: url }, link), " ");
  parts.push(dismissButton(dismissal, dismiss));
  return element("p", { className: isWarning ? "notice warning" : "notice" }, ...parts);
}

function describeSituation(permalink) {
  const facts = [...new URL(permalink, location.href).searchParams].filter(([name]) => !name.startsWith("_"));
  const text = facts.map((fact) => fact.join(" ").replaceAll("_", " ")).join(", ");
  return text.length > LONGEST_SITUATION ? `${text.slice(0, LONGEST_SITUATION)}…` : text;
}

// They are folded into one line, so that the page's own verdict stays on the screen.
function changedVerdictsNotice(verdicts) {
  const items = verdicts.map(({ question, permalink, headline, todays }) => element(
    "li",
    {},
    element("a", { href: permalink }, `${question} ${describeSituation(permalink)}`),
    ` This phone said: “${headline}” Now: “${todays}”`,
  ));
  const newest = Math.max(...verdicts.map((verdict) => verdict.newest));
  const summary = `Rulebook ${newest} answers differently: ${verdicts.length} of your recent verdicts`;
  const dismiss = () => verdicts.forEach((verdict) => replaceVerdict(verdict, []));
  const parts = [element("summary", {}, summary), element("ul", {}, ...items), dismissButton("Dismiss", dismiss)];
  return element("details", { className: "notice warning" }, ...parts);
}

function reportNotice({ id, state, body, answerUrl }) {
  const dismiss = () => reports.delete(id);
  if (state === "sent") return notice("Your report was sent.", { link: "Follow it", url: answerUrl, dismiss });
  if (state === "refused") return notice(`The site refused your report: “${body}”`, { isWarning: true, dismiss });
  return notice("Your report is waiting for a signal.", { dismissal: "Discard", dismiss });
}

const board = element("div", { className: "messages kept-notices", role: "status" });

async function show() {
  const changed = readVerdicts().filter(({ todays }) => todays);
  const notices = (await reports.all()).map(reportNotice);
  if (changed.length) notices.unshift(changedVerdictsNotice(changed));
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
