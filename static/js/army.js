// The "My army" page. The server reads a list and answers; only this browser keeps the army.

const KEY = `army:${document.body.dataset.game}`;
const TIMEOUT_MS = 60_000;
const NOT_KEPT =
  "This browser refuses to store the army, so it has not been kept. Allow this site to store data, " +
  "or free some space, and load it again.";

const part = (name) => document.getElementById(`army--${name}`);
const form = part("form");
// Counts what the player has done, so that a late reply cannot undo something newer.
let turn = 0;

function showProblem(message) {
  part("problem").textContent = message;
  part("problem").hidden = !message;
  if (message) part("problem").scrollIntoView({ block: "nearest" });
}

function startTurn(status = "") {
  showProblem("");
  part("status").textContent = status;
  return ++turn;
}

// The body goes as bytes and not as a form, so the server has no form to record or hand back.
async function post(query, body) {
  let response;
  try {
    response = await fetch(location.pathname + query, {
      method: "POST",
      headers: { "Content-Type": "application/octet-stream" },
      body,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
  } catch {
    throw new Error("The site could not be reached. Check your connection, and try again.");
  }
  const reply = await response.json().catch(() => ({}));
  if (response.ok && "html" in reply) return reply;
  if (response.status === 413) throw new Error(form.dataset.tooLarge);
  if (response.status === 429) throw new Error("Too many lists have come from your network. Try again in a minute.");
  throw new Error(reply.error ?? `The site could not answer (error ${response.status}). Try again later.`);
}

function readKept() {
  try {
    return localStorage.getItem(KEY);
  } catch {
    showProblem("This browser refuses to store anything for this site, so it cannot keep an army.");
    return null;
  }
}

async function showKept() {
  const thisTurn = turn;
  const kept = readKept();
  form.hidden = kept !== null;
  part("buttons").hidden = kept === null;
  part("units").replaceChildren();
  if (kept === null) return;
  try {
    const { html } = await post("?kept", kept);
    if (thisTurn === turn) part("units").innerHTML = html;
  } catch (error) {
    if (thisTurn === turn) showProblem(error.message);
  }
}

function chosenList() {
  const list = part("file").files[0] ?? new Blob([part("text").value]);
  if (list.size > Number(form.dataset.mostBytes)) throw new Error(form.dataset.tooLarge);
  return list;
}

function keep(army) {
  try {
    localStorage.setItem(KEY, JSON.stringify(army));
  } catch {
    throw new Error(NOT_KEPT);
  }
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const thisTurn = startTurn("Reading the list…");
  try {
    const { army, html } = await post("", chosenList());
    if (thisTurn !== turn) return;
    keep(army);
    form.reset();
    part("report").innerHTML = html;
    const count = army.units.length;
    part("status").textContent = `Kept in this browser: ${count} ${count === 1 ? "unit" : "units"}.`;
    showKept();
    part("replace").focus();
  } catch (error) {
    if (thisTurn !== turn) return;
    part("status").textContent = "";
    showProblem(error.message);
  }
});

// A file goes in place of the text, so typing must let go of one that was chosen earlier.
part("text").addEventListener("input", () => {
  part("file").value = "";
});

part("replace").addEventListener("click", () => {
  form.hidden = false;
  part("file").focus();
});

part("forget").addEventListener("click", () => {
  startTurn("The army is forgotten.");
  localStorage.removeItem(KEY);
  part("report").replaceChildren();
  showKept();
  part("file").focus();
});

// Another tab has changed the army.
addEventListener("storage", ({ key }) => {
  if (key !== KEY && key !== null) return;
  startTurn();
  part("report").replaceChildren();
  showKept();
});

showKept();
