// Keeps a form's fields in step with what has been chosen, by asking the server for it again.
// The form's rows come first. A part marked `data-checked` takes longer, and is asked for after them.

import { patch } from "./patching.js";

const GIVE_UP_MILLISECONDS = 30_000;

const form = document.querySelector("[data-live-form]");
const failure = form.querySelector("[data-failure]");
// Buttons that have been pressed, and whose replies have not been shown yet.
const pressed = [];
let request = null;
// A form that was refused still holds what could not be saved.
let hasUnsavedChanges = Boolean(form.querySelector("[role=alert]:not([hidden])"));

const contents = () => new URLSearchParams(new FormData(form));

async function fetchForm(extraFields) {
  request?.abort();
  request = new AbortController();
  const body = contents();
  for (const [name, value] of extraFields) body.append(name, value);
  const response = await fetch(form.getAttribute("action") ?? location.href, {
    method: "POST",
    body,
    headers: { "X-Requested-With": "XMLHttpRequest" },
    signal: AbortSignal.any([request.signal, AbortSignal.timeout(GIVE_UP_MILLISECONDS)]),
  });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.querySelector("[data-live-form]");
  if (!fresh) throw new Error(`The server answered ${response.status}.`);
  return fresh;
}

async function refreshRows() {
  const sent = contents().toString();
  const fresh = await fetchForm([["refresh", "rows"], ...pressed.slice(0, 1)]);
  // The reply would undo what has been typed since.
  if (contents().toString() !== sent) return refreshRows();
  const checked = fresh.querySelector("[data-checked]");
  if (checked) checked.dataset.kept = "";
  patch(form, fresh);
  pressed.shift();
  if (pressed.length) return refreshRows();
}

async function refreshCheck() {
  const checked = form.querySelector("[data-checked]");
  if (!checked) return;
  checked.ariaBusy = "true";
  const fresh = await fetchForm([["refresh", "check"]]);
  patch(checked, fresh.querySelector("[data-checked]"));
}

async function refresh(...steps) {
  form.querySelector("[data-checked]")?.setAttribute("aria-busy", "true");
  try {
    for (const step of steps) {
      form.ariaBusy = "true"; // Each step's patch takes this away.
      await step();
    }
    failure.hidden = true;
  } catch (error) {
    if (error.name === "AbortError") return; // A later request has taken its place.
    failure.hidden = false;
  }
  form.ariaBusy = null;
}

form.addEventListener("input", ({ target }) => {
  if (!target.closest("[data-inert]")) hasUnsavedChanges = true;
});

addEventListener("beforeunload", (event) => {
  if (hasUnsavedChanges) event.preventDefault();
});

form.addEventListener("change", ({ target }) => {
  if (!target.closest("[data-inert]")) refresh(refreshRows, refreshCheck);
});

form.addEventListener("submit", (event) => {
  const button = event.submitter;
  if (!button || !("refreshes" in button.dataset)) {
    request?.abort();
    // The browser's error page would take the form's place.
    if (navigator.onLine) hasUnsavedChanges = false;
    else event.preventDefault();
    failure.hidden = navigator.onLine;
    return;
  }
  event.preventDefault();
  const isRepeat = pressed.some(([name, value]) => name === button.name && value === button.value);
  if (button.name !== "refresh" && !isRepeat) {
    pressed.push([button.name, button.value]);
    hasUnsavedChanges = true;
  }
  refresh(refreshRows, refreshCheck);
});

refresh(refreshCheck);
