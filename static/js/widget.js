// Keeps each widget's form, verdict and address in step. The server decides everything: this sends
// it the form, with any presses that it has not yet answered, and patches in its reply.
// For a game that is kept on this phone, the same is sent to offline/widgets.js, and the first reply wins.

import { patch } from "./patching.js";

const TYPING_PAUSE_MS = 150;
const HINT_PAUSE_MS = 300;
const NAMING_PAUSE_MS = 1000;
const RETRY_BASE_MS = 500;
const LONGEST_RETRY_MS = 8000;
const DOUBLE_TAP_MS = 450;
const DOUBLE_TAP_PIXELS = 24;
const LONGEST_PLAIN_QUERY = 2000; // As in wiki/widgets/form/packing.py.
const MAX_LINK_LENGTH = 65000; // As in wiki/accounts/returning.py.
const YEAR_SECONDS = 31536000;
// "Don't know" and "None" each rule out every other answer to the same fact.
const EXCLUSIVE_VALUES = ["?", "[]"];
const FOCUSABLE = "input:not([type=hidden]), select, summary, button";
const TOO_LARGE = "the situation is too large to send";
const REFUSALS = { 404: "this question has gone. Reload the page", 413: TOO_LARGE, 414: TOO_LARGE, 431: TOO_LARGE };

const states = new WeakMap();

// Only a reader who has kept a game has a service worker, and nobody else fetches this.
const loadingPhone = navigator.serviceWorker?.controller && import("./offline/widgets.js").catch(() => null);
let phone = null;
loadingPhone?.then((module) => { phone = module; });

function stateOf(widget) {
  if (!states.has(widget)) {
    states.set(widget, {
      edits: 0, // Counts changes, so that work begun for an earlier one can be dropped.
      timer: 0,
      failures: 0,
      query: bodyOf(widget).dataset.query, // The situation, as the address has it.
      attempt: null, // The latest request, and whether it has been answered.
      touched: null, // The element that must not move.
      afterReply: null,
      asker: Math.random().toString(36).slice(2),
      linkedNames: leftOutNames(widget),
      countedNames: "",
    });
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
const inputsNamed = (root, name) => findAll(root, `[name="${CSS.escape(name)}"]:not(button)`);
const bodyOf = (widget) => widget.querySelector(".widget-body");
const isPicker = (element) => element.matches(".pickers input");
const leftOutNames = (widget) => widget.querySelector(".answer-bar").dataset.leftOut?.split("\n") ?? [];
const isStale = (widget) => widget.classList.contains("stale");

// The situation as a query

// All that the form says of the situation. The other widgets' states are only for use without scripts.
function formQuery(widget) {
  const isOfSituation = ([name, value]) => value.trim() && !/^_(w|w\..*|seen)$/.test(name);
  const pairs = [...new FormData(widget)].filter(isOfSituation);
  const halfTyped = findAll(widget, ".pickers input").map(({ name, value }) => `${name}=${value}`);
  return new URLSearchParams(pairs.filter(([name, value]) => !halfTyped.includes(`${name}=${value}`))).toString();
}

async function compressIfLong(query) {
  if (query.length <= LONGEST_PLAIN_QUERY || !window.CompressionStream) return query;
  const deflated = new Blob([query]).stream().pipeThrough(new CompressionStream("deflate-raw"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `_z=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

// Writes the form into the address, and returns its query.
async function noteForm(widget) {
  const state = stateOf(widget);
  const { edits } = state;
  const query = await compressIfLong(formQuery(widget));
  if (state.edits === edits) {
    state.query = query;
    pointAtSituation(widget, findAll(widget, "[data-follows-widget]"));
    updateAddress(widget);
  }
  return query;
}

function pointAtSituation(widget, elements) {
  const query = `_w=${widget.dataset.widget}&${stateOf(widget).query}`;
  for (const element of elements) {
    if (element.matches("a")) element.search = query;
    else element.value = element.value.replace(/[^?]*$/, query);
  }
}

// Puts every widget that has changed into the page's address: this one's facts, and the others packed.
function updateAddress(widget) {
  if (!("changed" in widget.dataset) || widget.closest(".markdownx-preview")) return;
  const { query } = stateOf(widget);
  for (const link of findAll(document, "a[data-takes-situation]")) link.search = query;

  const others = new URLSearchParams();
  for (const other of findAll(document, ".widget[data-changed]")) {
    if (other !== widget) others.append(`_w.${other.dataset.widget}`, stateOf(other).query);
  }
  let address = `?${keptParameters(widget)}_w=${widget.dataset.widget}&${query}`;
  if (others.toString()) address += `&${others}`;
  // While the reader is elsewhere in an article, the address stays on their section.
  const isInUse = widget.matches(":focus-within, .stale") && widget.querySelector(".widget-title");
  address += isInUse ? `#${widget.getAttribute("id")}` : location.hash;
  try {
    history.replaceState(history.state, "", address);
  } catch {
    // Safari allows only so many changes in a while. The next one will catch up.
  }
}

// Those of the page's own parameters that it asks to keep, such as the words of a search.
function keptParameters(widget) {
  const names = widget.closest("[data-keeps-parameters]")?.dataset.keepsParameters.split(" ") ?? [];
  const kept = [...new URLSearchParams(location.search)].filter(([name]) => names.includes(name));
  return kept.length ? `${new URLSearchParams(kept)}&` : "";
}

// Back, after a link to a section, leads to an address that was written before the latest changes.
addEventListener("popstate", () => {
  const changed = document.querySelector(".widget[data-changed]");
  if (changed) updateAddress(changed);
});

// Asking

// Says why the verdict is out of date. An empty note means that it is not.
function setStaleNote(widget, note, { hasFailed = false } = {}) {
  widget.classList.toggle("stale", Boolean(note));
  widget.classList.toggle("failed", hasFailed);
  widget.querySelector(".answer").setAttribute("aria-busy", Boolean(note));
  const noteElement = widget.querySelector(".stale-note");
  noteElement.setAttribute("aria-live", hasFailed ? "polite" : "off");
  noteElement.textContent = note;
}

function sendAfter(widget, delay) {
  const state = stateOf(widget);
  state.edits += 1;
  clearTimeout(state.timer);
  htmx.trigger(widget, "htmx:abort"); // Its reply would be to an older situation.
  state.timer = setTimeout(send, delay, widget);
}

// Asks for a new verdict, or else for the parts of the present one that are still to come.
async function send(widget) {
  const state = stateOf(widget);
  const { edits } = state;
  const wantsVerdict = isStale(widget);
  const query = await (wantsVerdict ? noteForm(widget) : compressIfLong(formQuery(widget)));
  if (state.edits !== edits) return;

  const request = new URLSearchParams(`_w=${widget.dataset.widget}&${query}`);
  for (const { value } of inputsNamed(widget, "_seen")) request.append("_seen", value);
  for (const fold of findAll(widget, "[data-fold][open]")) request.append("_open", fold.dataset.fold);
  if (!wantsVerdict) request.append("_open", "nearest");
  const attempt = { request, edits, isAnswered: false };
  state.attempt = attempt;
  attempt.fromPhone = loadingPhone?.then((module) => module?.resolve(widget, request));
  attempt.fromPhone?.then((reply) => reply?.isFinal && receive(widget, attempt, reply.body));
  // The phone has not waited for a pause in the typing, so the site's request does.
  if (phone?.isReady(widget)) state.timer = setTimeout(htmx.trigger, TYPING_PAUSE_MS, widget, "resolve");
  else htmx.trigger(widget, "resolve");
}

// An address names a unit of the player's army without its profile, which only this browser has.
function restoreArmyUnits(widget) {
  const picked = findAll(widget, '[name^="_picked."]').map(({ value }) => value.split("|")[0]);
  if (!picked.some((id) => id.startsWith("army:"))) return;
  const sent = inputsNamed(widget, "_unit").map(({ value }) => value);
  try {
    for (const unit of JSON.parse(localStorage.getItem(`army:${widget.querySelector(".pickers").dataset.game}`)).units) {
      const json = JSON.stringify(unit);
      if (picked.includes(`army:${unit.id}`) && !sent.includes(json)) queueValue(widget, "_unit", json);
    }
  } catch {
    // It is someone else's link, and has the unit's facts anyway.
  }
}

function noteChange(widget, delay) {
  restoreArmyUnits(widget);
  widget.dataset.changed = "";
  if (!isStale(widget) || !stateOf(widget).failures) setStaleNote(widget, "Updating…");
  sendAfter(widget, phone?.isReady(widget) ? 0 : delay);
}

onWidget("htmx:configRequest", (widget, { detail }) => {
  for (const name of new Set(detail.formData.keys())) detail.formData.delete(name);
  for (const [name, value] of stateOf(widget).attempt.request) detail.formData.append(name, value);
  delete detail.headers["HX-Current-URL"]; // It would send the situation a second time.
});

// A verdict that is up to date stays so, even if its details cannot be had.
function noteFailure(widget, cause) {
  if (isStale(widget)) setStaleNote(widget, `Out of date: ${cause}`, { hasFailed: true });
  for (const part of findAll(widget, "[open] > .unfetched, .awaited")) part.textContent = `Not fetched: ${cause}`;
}

async function retry(widget) {
  const state = stateOf(widget);
  const { attempt } = state;
  const reply = await attempt.fromPhone;
  if (reply) receive(widget, attempt, reply.body);
  if (attempt.isAnswered || attempt.edits !== state.edits) return;
  state.failures += 1;
  const advice = phone?.needsReload(widget) ? "Reload, to use the kept game." : "Trying again…";
  noteFailure(widget, `no reply. ${advice}`);
  sendAfter(widget, Math.min(RETRY_BASE_MS * 2 ** state.failures, LONGEST_RETRY_MS));
}

onWidget("htmx:responseError", (widget, { detail: { xhr } }) => {
  if (xhr.status >= 500 || xhr.status === 408 || stateOf(widget).attempt.isAnswered) {
    retry(widget);
    return;
  }
  stateOf(widget).failures = 0;
  if (xhr.status === 429) {
    const seconds = Number(xhr.getResponseHeader("Retry-After")) || 1;
    noteFailure(widget, `this takes a lot of work. Trying again in ${seconds} s…`);
    sendAfter(widget, 1000 * seconds);
  } else {
    // Sending the same again would only be refused again.
    const cause = REFUSALS[xhr.status] ?? `the site refused it (${xhr.status})`;
    noteFailure(widget, `${cause}.`);
  }
});
onWidget("htmx:sendError", retry);
onWidget("htmx:timeout", retry);

addEventListener("online", () => {
  for (const widget of findAll(document, ".widget.failed")) sendAfter(widget, 0);
});

// Sent by offline/widgets.js, when what a verdict was worked out from has changed.
onWidget("widget:outdated", (widget, { detail }) => {
  for (const [name, value] of detail.presses) queueValue(widget, name, value);
  setStaleNote(widget, "Updating…");
  sendAfter(widget, 0);
});

// A fold's contents are fetched when it is opened.
onWidget("toggle", (widget, { target }) => {
  if (!target.open) return;
  if (target.querySelector(":scope > .unfetched")) sendAfter(widget, 0);
  if (target.matches(".something-else") && target.matches(":focus-within")) target.querySelector("input").focus();
}, { capture: true });

// Taking in a reply

// A reply waits while a finger is down, or the tap would land on something else.
let heldReplies = null;

document.addEventListener("pointerdown", ({ target }) => {
  if (!target.closest?.(".board, select")) heldReplies ??= [];
});
for (const type of ["pointerup", "pointercancel", "contextmenu", "keydown"]) {
  document.addEventListener(type, () => setTimeout(() => {
    const replies = heldReplies ?? [];
    heldReplies = null;
    for (const takeIn of replies) takeIn();
  }, 50));
}

onWidget("htmx:beforeSwap", (widget, { detail }) => {
  detail.shouldSwap = false;
  if (detail.isError) return;
  const template = document.createElement("template");
  template.innerHTML = detail.serverResponse;
  const body = template.content.querySelector(".widget-body");
  // A captive portal answers 200 with its own page, and that is no verdict.
  if (!body) {
    retry(widget);
    return;
  }
  const { attempt } = stateOf(widget);
  const addsToPhonesVerdict = widget.matches(":not(.stale):has(.kept-note)");
  if (attempt.isAnswered || addsToPhonesVerdict) compareWithPhone(widget, attempt, body);
  else receive(widget, attempt, body);
});

// The site's verdict takes the place of the phone's only if it differs.
async function compareWithPhone(widget, attempt, body) {
  const own = await attempt.fromPhone;
  const replacesVerdict = !own || phone.isOverruled(widget, own, body);
  if (replacesVerdict) attempt.isAnswered = false;
  receive(widget, attempt, body, { replacesVerdict });
}

// Takes the first reply to a request, unless the situation has changed since.
// With `replacesVerdict`, the whole reply is shown even if only details were asked for.
function receive(widget, attempt, body, { replacesVerdict = false } = {}) {
  if (attempt.isAnswered) return;
  attempt.isAnswered = true;
  const takeIn = () => stateOf(widget).edits === attempt.edits && showReply(widget, body, replacesVerdict);
  if (heldReplies) heldReplies.push(takeIn);
  else takeIn();
}

function showReply(widget, body, replacesVerdict) {
  const state = stateOf(widget);
  state.failures = 0;
  // Only the details were missing, so an offer to undo stays, and a piece stays where it is.
  // A reply with no details says why it has none, and is shown whole.
  if (!replacesVerdict && !isStale(widget) && "query" in bodyOf(widget).dataset && body.querySelector(".outcome")) {
    const parts = [widget, body].map((root) => root.querySelector(".details-of"));
    holdingStill(state.touched, () => patch(...parts));
    return;
  }

  const hadFocus = widget.contains(document.activeElement);
  holdingStill(state.touched, () => {
    patch(bodyOf(widget), body);
    widget.dispatchEvent(new CustomEvent("widget:updated"));
  });
  if (hadFocus && !widget.contains(document.activeElement)) {
    widget.querySelector(".answer-bar").focus({ preventScroll: true });
  }
  state.query = bodyOf(widget).dataset.query;
  updateAddress(widget);
  setStaleNote(widget, "");
  pointAtSituation(widget, findAll(widget, ".widget-title a"));
  countLeftOutNames(widget);
  if (widget.querySelector(".awaited, [open] > .unfetched")) sendAfter(widget, HINT_PAUSE_MS);

  const { afterReply } = state;
  state.afterReply = null;
  afterReply?.();
}

// Scrolls so that a change leaves an element, or its nearest surviving ancestor, where it was.
function holdingStill(element, change) {
  const tops = new Map();
  const top = element?.isConnected ? element.getBoundingClientRect().top : -Infinity;
  if (top > -50 && top < innerHeight) {
    for (let each = element; each; each = each.parentElement) tops.set(each, each.getBoundingClientRect().top);
  }
  change();
  const survivor = [...tops.keys()].find((each) => each.isConnected && each.getClientRects().length);
  if (survivor) scrollBy(0, survivor.getBoundingClientRect().top - tops.get(survivor));
}

for (const type of ["pointerdown", "input"]) {
  onWidget(type, (widget, { target }) => {
    stateOf(widget).touched = target.closest(".board") ?? target;
  }, { capture: true });
}

// Typing

// Sent by table.js.
onWidget("widget:changed", (widget, { detail }) => noteChange(widget, detail.delay));

onWidget("input", (widget, { target }) => {
  if (target.matches(".tool input, .pickers input")) return; // It waits for a button.
  stateOf(widget).afterReply = null;
  keepFromWaitingPicks(widget, target.name);
  clearConflictingAnswers(widget, target);
  renameRowOptions(widget, target);
  noteChange(widget, target.type === "text" ? TYPING_PAUSE_MS : 0);
  noteForm(widget);
});

// Typing replaces a number, where it would otherwise add digits to it.
for (const type of ["focusin", "click"]) {
  onWidget(type, (widget, { target }) => {
    if (target.matches(".number input[type=text], .tool input")) target.select();
  });
}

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
  for (const option of findAll(widget, `[data-row="${CSS.escape(changed.name)}"]`)) {
    option.value = changed.value.trim();
  }
}

// Tells the site what players miss. A later report from the same asker replaces an earlier one.
function countLeftOutNames(widget) {
  const state = stateOf(widget);
  // The site keeps nothing of a player's army, not even the names of its abilities.
  const units = findAll(widget, '[name="_unit"]').map((field) => field.value).join();
  const isFromArmy = (name) => units.includes(JSON.stringify(name));
  const names = leftOutNames(widget).filter((name) => !state.linkedNames.includes(name) && !isFromArmy(name));
  clearTimeout(state.namingTimer);
  if (names.join() === state.countedNames) return;
  state.namingTimer = setTimeout(() => {
    state.countedNames = names.join();
    const report = new URLSearchParams([["asker", state.asker], ...names.map((name) => ["name", name])]);
    navigator.sendBeacon(widget.dataset.leftOutUrl, report);
  }, NAMING_PAUSE_MS);
}

// Picking

// A pick overwrites the numbers that were typed before it, but not those typed while it waits.
function keepFromWaitingPicks(widget, path) {
  for (const role of ["charger", "target"]) {
    const isWaiting = widget.querySelector(`.presses :is([name="_pick.${role}"], [name="_find.${role}"])`);
    const isKept = inputsNamed(widget, `_keep.${role}`).some(({ value }) => value === path);
    if (isWaiting && !isKept) queueValue(widget, `_keep.${role}`, path);
  }
}

// Shows a name among the picks until its reply comes.
function noteWaitingPick(widget, parameter, name) {
  for (const kept of inputsNamed(widget, parameter.replace(/^_\w+/, "_keep"))) kept.remove();
  const chip = Object.assign(document.createElement("p"), { className: "help waiting", textContent: `${name}…` });
  widget.querySelector(".picked").append(chip);
}

// A name that is still being typed is no part of the situation, until it is entered or left.
function enterName(widget, box) {
  if (!box.value.trim()) return false;
  queueValue(widget, box.name, box.value);
  noteWaitingPick(widget, box.name, box.value);
  box.value = "";
  return true;
}

onWidget("focusout", (widget, { target, relatedTarget }) => {
  // The focus goes nowhere when the window loses it, and the player may come back to the name.
  const hasLeft = document.hasFocus() && !relatedTarget?.closest(".pickers .options");
  if (isPicker(target) && hasLeft && enterName(widget, target)) noteChange(widget, 0);
});

// The type-ahead's script is fetched only for those who use them.
onWidget("focusin", (widget, { target }) => {
  if (isPicker(target)) import("./pickers.js").then(({ attach }) => attach(target), () => {});
});

// A button beside a widget, which leads to one of its pickers.
document.addEventListener("click", ({ target }) => {
  const name = target.closest?.("[data-picker-of]")?.dataset.pickerOf;
  if (name) target.closest("section").querySelector(`input[name="_find.${name}"]`)?.focus();
});

// Pressing

// What a press moves under the finger must not take the second half of a double tap.
let lastPress = null;

onWidget("click", (widget, event) => {
  const button = event.target.closest("button[name], .held input");
  const { timeStamp, clientX, clientY } = event;
  const isSecondTap = lastPress && event.detail > 0
    && timeStamp - lastPress.timeStamp < DOUBLE_TAP_MS
    && Math.hypot(clientX - lastPress.clientX, clientY - lastPress.clientY) < DOUBLE_TAP_PIXELS;
  const addsAnother = button?.name === "_add" && button === lastPress?.button;
  if (isSecondTap && !addsAnother) {
    event.preventDefault();
    event.stopPropagation();
  } else if (button) {
    lastPress = { button, timeStamp, clientX, clientY };
  }
}, { capture: true });

// A link that the server works out from the verdict is followed once the verdict is up to date.
onWidget("click", (widget, event) => {
  const name = event.target.closest("[data-waits]")?.dataset.waits;
  if (!name || !isStale(widget)) return;
  event.preventDefault();
  stateOf(widget).afterReply = () => widget.querySelector(`[data-waits=${name}]`)?.click();
});

onWidget("submit", (widget, event) => {
  event.preventDefault();
  const button = event.submitter;
  const control = button?.name === "_show" && controlAt(widget, button.dataset.fact);
  if (control) {
    focusOn(control);
    return;
  }
  if (button?.name.startsWith("_pick.")) {
    // It answers whatever was typed into that picker.
    for (const box of findAll(widget, `.pickers [name="${button.name.replace("pick", "find")}"]`)) box.value = "";
    noteWaitingPick(widget, button.name, button.firstChild.textContent.trim());
    if (button.dataset.unit) queueValue(widget, "_unit", button.dataset.unit);
  }
  for (const box of findAll(widget, ".pickers input")) enterName(widget, box);
  if (button?.name === "_set") setValues(widget, new URLSearchParams(button.value));
  else if (button?.name) queuePress(widget, button);
  noteChange(widget, 0);
  noteForm(widget);
});

// A value waits in the form until a reply takes it away, so it is sent again with every try.
function queueValue(widget, name, value) {
  const input = Object.assign(document.createElement("input"), { type: "hidden", name, value });
  widget.querySelector(".presses").append(input);
}

function queuePress(widget, button) {
  const state = stateOf(widget);
  const { name, value } = button;
  queueValue(widget, name, value);
  button.classList.add("pending");

  if (name === "_add_circumstance") {
    state.touched = null; // The circumstance takes the place of its button.
    state.afterReply = () => {
      widget.querySelector(".more")?.removeAttribute("open");
      const block = widget.querySelector(`.circumstance[data-key="${CSS.escape(value)}"]`);
      block?.scrollIntoView({ block: "nearest" });
      const field = block?.querySelector(".needed input, .control :is(input, select)");
      if (field && !field.checked && !block.querySelector(":checked")) field.focus();
    };
  } else if (name === "_show") {
    const { fact } = button.dataset;
    state.afterReply = () => focusOn(controlAt(widget, fact), widget.querySelector("[name='_find.ability']"));
  } else if (name === "_add") {
    state.afterReply = () => {
      const lastRow = controlAt(widget, value)?.querySelector(":scope > .row:last-of-type > .controls");
      lastRow?.querySelector(FOCUSABLE)?.focus({ preventScroll: true });
    };
  }
}

function focusOn(control, fallback = null) {
  control?.querySelector(":scope > details")?.setAttribute("open", "");
  (control?.querySelector(FOCUSABLE) ?? fallback)?.focus();
}

function setValues(widget, changes) {
  for (const name of new Set(changes.keys())) {
    const unplaced = new Set(changes.getAll(name));
    for (const input of inputsNamed(widget, name)) {
      if (input.matches("[type=checkbox], [type=radio]")) {
        input.checked = unplaced.delete(input.value);
      } else {
        [input.value = ""] = unplaced;
        unplaced.delete(input.value);
      }
    }
    for (const value of unplaced) queueValue(widget, name, value);
  }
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
  if (input.matches("[type=checkbox], [type=radio]")) return input.checked === input.defaultChecked;
  return input.value === input.defaultValue;
}

// Someone quick may have typed before this script arrived, and a browser may refill a form.
addEventListener("pageshow", () => {
  for (const widget of findAll(document, "form.widget")) {
    if (!findAll(widget, "input, select").every(isUntouched)) noteChange(widget, 0);
  }
});
