// Keeps each widget's form, verdict and address in step. The server decides everything; this
// asks it, and never replaces a control except when a row is added or removed.

const TYPING_PAUSE_MS = 150;
const RETRY_BASE_MS = 500;
const LONGEST_RETRY_MS = 8000;
const TOO_LONG_STATUSES = [414, 431];
const MAX_LINK_LENGTH = 65000; // As in wiki/accounts/returning.py.
const YEAR_SECONDS = 31536000;
// "Don't know" and "None" each rule out every other answer to the same fact.
const EXCLUSIVE_VALUES = ["?", "[]"];
const FOCUSABLE = "input:not([type=hidden]), select, summary, button";

const states = new WeakMap();

function stateOf(widget) {
  if (!states.has(widget)) {
    states.set(widget, { timer: 0, failures: 0, openFolds: new Map(), rowButton: null });
  }
  return states.get(widget);
}

// Listens in every widget, including those that arrive later.
function onWidget(type, listener, options) {
  document.addEventListener(type, (event) => {
    const widget = event.target.closest?.("form.widget");
    if (widget) listener(widget, event);
  }, options);
}

const findAll = (root, selector) => [...root.querySelectorAll(selector)];
const controlAt = (widget, path) => widget.querySelector(`[data-path="${CSS.escape(path)}"]`);
const inputsNamed = (root, name) => findAll(root, `[name="${CSS.escape(name)}"]`);
// What the server sent with the verdict: `query`, `needed`, `errors` and `inView`.
const syncData = (widget) => JSON.parse(widget.querySelector("[data-sync]").dataset.sync);

// Asking

// Says why the verdict is out of date. An empty note means that it is not.
function setStaleNote(widget, note) {
  const isStale = Boolean(note);
  const hasFailed = stateOf(widget).failures > 0;
  widget.classList.toggle("stale", isStale);
  widget.classList.toggle("failed", hasFailed);
  widget.querySelector(".verdict").setAttribute("aria-busy", isStale);
  const noteElement = widget.querySelector(".stale-note");
  noteElement.setAttribute("aria-live", hasFailed ? "polite" : "off");
  noteElement.textContent = hasFailed ? "Out of date: no reply. Trying again…" : note;
}

function requestVerdict(widget, delay) {
  const state = stateOf(widget);
  clearTimeout(state.timer);
  htmx.trigger(widget, "htmx:abort"); // Its reply would be to an older situation.
  setStaleNote(widget, "Updating…");
  state.timer = setTimeout(() => htmx.trigger(widget, "resolve"), delay);
}

function retry(widget) {
  const state = stateOf(widget);
  state.failures += 1;
  state.rowButton = null;
  const delay = Math.min(RETRY_BASE_MS * 2 ** state.failures, LONGEST_RETRY_MS);
  requestVerdict(widget, delay);
}

// htmx goes on sending a button for as long as it has the focus, which a touch does not take away.
onWidget("htmx:configRequest", (widget, { detail }) => {
  if (detail.triggeringEvent?.type === "submit") return;
  for (const button of findAll(widget, "button[name]")) detail.formData.delete(button.name);
  detail.formData.delete("_add");
  detail.formData.delete("_remove");
});

onWidget("htmx:beforeRequest", (widget) => {
  clearTimeout(stateOf(widget).timer);
  setStaleNote(widget, "Updating…");
});

// A captive portal answers 200 with its own page, and that is no verdict.
onWidget("htmx:beforeSwap", (widget, { detail }) => {
  if (detail.isError || detail.serverResponse.includes("data-sync")) return;
  detail.shouldSwap = false;
  retry(widget);
});

onWidget("htmx:responseError", (widget, { detail }) => {
  if (TOO_LONG_STATUSES.includes(detail.xhr.status)) {
    stateOf(widget).failures = 0;
    setStaleNote(widget, "Out of date: over the size limit of 64 KB.");
  } else if (detail.xhr.status === 429) {
    const seconds = Number(detail.xhr.getResponseHeader("Retry-After")) || 1;
    stateOf(widget).failures = 0;
    requestVerdict(widget, 1000 * seconds);
    setStaleNote(widget, `Out of date: this takes a lot of work. Trying again in ${seconds} s…`);
  } else {
    retry(widget);
  }
});
onWidget("htmx:sendError", retry);
onWidget("htmx:timeout", retry);

addEventListener("online", () => {
  for (const widget of findAll(document, ".widget.failed")) requestVerdict(widget, 0);
});

// Typing

// Sent by table.js.
onWidget("widget:changed", (widget, { detail }) => requestVerdict(widget, detail.delay));

onWidget("input", (widget, { target }) => {
  if (target.matches(".tool input")) return; // It waits for its button.
  stateOf(widget).rowButton = null;
  clearConflictingAnswers(widget, target);
  renameRowOptions(widget, target);
  summariseSets(widget);
  requestVerdict(widget, target.type === "text" ? TYPING_PAUSE_MS : 0);
});

function clearConflictingAnswers(widget, changed) {
  const isCheckbox = changed.type === "checkbox";
  if (isCheckbox && !changed.checked) return;
  const isExclusive = isCheckbox && EXCLUSIVE_VALUES.includes(changed.value);
  for (const other of inputsNamed(widget, changed.name)) {
    if (other === changed) continue;
    if (other.type === "checkbox") {
      if (isExclusive || EXCLUSIVE_VALUES.includes(other.value)) other.checked = false;
    } else if (isExclusive) {
      other.value = "";
    }
  }
}

// When a row's name changes, so do the options and checkboxes that refer to the row.
function renameRowOptions(widget, changed) {
  const name = changed.value.trim();
  for (const option of findAll(widget, `[data-row="${CSS.escape(changed.name)}"]`)) {
    option.value = name;
    const next = option.nextElementSibling;
    const label = next?.matches("span") ? next : option;
    label.textContent = name;
  }
}

// Lists what is ticked in the summary of each set of checkboxes.
function summariseSets(widget) {
  for (const set of findAll(widget, ".control.set")) {
    const ticked = findAll(set, ":checked + span").map((label) => label.textContent);
    set.querySelector("summary b").textContent = ticked.join(", ");
  }
}

// Notes which button added or removed a row, for focusAfterRowChange.
onWidget("submit", (widget, { submitter }) => {
  stateOf(widget).rowButton = submitter?.closest(".list") ? submitter : null;
}, { capture: true });

// Links to facts: an assumption, a missing fact, the nearest change.

onWidget("click", (widget, event) => {
  const link = event.target.closest("[data-fact]");
  if (!link || event.ctrlKey || event.metaKey) return;
  const control = controlAt(widget, link.dataset.fact);
  if (!control) return;
  event.preventDefault();
  if (link.name === "_set") {
    setFacts(widget, new URLSearchParams(link.value));
  } else {
    const [factName] = link.dataset.fact.split(".");
    bringIntoView(widget, factName);
    control.querySelector(":scope > details")?.setAttribute("open", "");
    control.querySelector(FOCUSABLE).focus();
  }
});

function setFacts(widget, changes) {
  for (const name of changes.keys()) {
    const values = changes.getAll(name);
    for (const input of inputsNamed(widget, name)) {
      if (input.type === "checkbox") input.checked = values.includes(input.value);
      else input.value = values[0];
    }
  }
  summariseSets(widget);
  widget.querySelector(".answer-bar").focus({ preventScroll: true }); // The link is about to go.
  requestVerdict(widget, 0);
}

// Moves a fact's control out from under "More".
function bringIntoView(widget, name) {
  const control = controlAt(widget, name);
  if (control?.closest(".more")) widget.querySelector(".in-view").append(control);
}

// Taking in a reply

onWidget("htmx:beforeSwap", (widget) => {
  const { openFolds } = stateOf(widget);
  for (const fold of findAll(widget, "[data-fold]")) openFolds.set(fold.dataset.fold, fold.open);
});

onWidget("htmx:afterSwap", (widget, { target }) => {
  if (!target.matches(".verdict")) return;
  const state = stateOf(widget);
  for (const fold of findAll(widget, "[data-fold]")) {
    fold.open = state.openFolds.get(fold.dataset.fold) ?? fold.open;
  }
  markControls(widget);
  arrangeControls(widget);
  focusAfterRowChange(widget, state);
  state.failures = 0;
  setStaleNote(widget, "");
  widget.dataset.changed = "";
  updateAddresses(widget);
});

// Shows which facts are needed, and which were refused.
function markControls(widget) {
  const { needed, errors } = syncData(widget);
  for (const control of findAll(widget, "[data-path]")) {
    const { path } = control.dataset;
    control.classList.toggle("needed", needed.includes(path));
    findAll(control, ".error").at(-1).textContent = errors[path] ?? "";
    for (const input of inputsNamed(control, path)) {
      input.ariaInvalid = path in errors ? "true" : null;
    }
  }
}

// While "More" is open its controls are in sight already, and moving one would lose the focus.
function arrangeControls(widget) {
  if (widget.querySelector(".more[open]")) return;
  for (const name of syncData(widget).inView) bringIntoView(widget, name);
}

onWidget("toggle", (widget, { target }) => {
  if (target.matches(".more")) arrangeControls(widget);
}, { capture: true });

// The focus goes to a new row, or else to the button that adds one.
function focusAfterRowChange(widget, state) {
  if (!state.rowButton) return;
  const { name, value } = state.rowButton;
  const wasAdded = name === "_add";
  const listPath = wasAdded ? value : value.replace(/\.\d+$/, "");
  const list = controlAt(widget, listPath);
  const lastRow = findAll(list, ":scope > .row > .controls").at(-1);
  if (wasAdded && lastRow) lastRow.querySelector(FOCUSABLE).focus();
  else list.querySelector(":scope > button").focus();
  state.rowButton = null;
}

// Writes the situation into the links that follow the widget, and into the page's address.
function updateAddresses(widget) {
  const { query } = syncData(widget);
  const namedQuery = `_w=${widget.dataset.widget}&${query}`;
  const isInArticle = Boolean(widget.querySelector(".widget-title"));
  for (const link of findAll(isInArticle ? widget : document, "a[data-follows-widget]")) {
    link.search = isInArticle ? namedQuery : query;
  }
  if (widget.closest(".markdownx-preview")) return;

  // Every other widget that has changed is packed into one parameter.
  const others = new URLSearchParams();
  for (const other of findAll(document, ".widget[data-changed]")) {
    if (other !== widget) others.append(`_w.${other.dataset.widget}`, syncData(other).query);
  }
  let address = `?${namedQuery}`;
  if (others.toString()) address += `&${others}`;
  if (isInArticle) address += `#${widget.getAttribute("id")}`;
  history.replaceState(history.state, "", address);
}

// Makes "Sign in" lead back to the address as it is now, with what has been entered.
function updateSignInLink({ target }) {
  const link = target.closest?.("a[data-returns-here]");
  if (!link) return;
  const address = location.pathname + location.search + location.hash;
  const url = `${link.pathname}?next=${encodeURIComponent(address).replaceAll("%3D", "=")}`;
  if (url.length <= MAX_LINK_LENGTH) link.href = url;
}

// The last two open a link in a new tab.
for (const type of ["click", "auxclick", "contextmenu"]) {
  document.addEventListener(type, updateSignInLink);
}

// Starting

// Search starts in the game that was last used.
if (document.body.dataset.game) {
  document.cookie = `game=${document.body.dataset.game}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
}

function isUntouched(input) {
  if (input.options) {
    const defaultIndex = [...input.options].findLastIndex((option) => option.defaultSelected);
    return input.selectedIndex === Math.max(0, defaultIndex);
  }
  if (input.type === "checkbox") return input.checked === input.defaultChecked;
  return input.value === input.defaultValue;
}

// Someone quick may have typed before this script arrived, and a browser may refill a form.
addEventListener("pageshow", () => {
  for (const widget of findAll(document, "form.widget")) {
    if (!findAll(widget, "input, select").every(isUntouched)) requestVerdict(widget, 0);
  }
});
