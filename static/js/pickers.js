// Makes a picker's box a combobox. Its options are the player's army, their recent picks, and the
// site's suggestions. Each option is a button of the widget's form, which widget.js sends.

const PAUSE_MS = 80;
const GIVE_UP_MS = 8000;
const MOST_RECENT = 6;

const attached = new WeakSet();

// As `name_key` in resolver/names.py, near enough for picking out of a short list.
const keyOf = (text) => text.normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N} ]/gu, "");

// A browser may refuse storage, and anything may be in it.
function stored(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

const named = (items) => (Array.isArray(items) ? items.filter((item) => typeof item?.name === "string") : []);

// Whether the name holds the text, or would but for one wrong, missing or extra letter.
function nearlyHolds(name, text) {
  if (name.includes(text)) return true;
  if (text.length < 4) return false;
  const withOneTypo = [...text].map((_, index) => `${text.slice(0, index)}.{0,2}${text.slice(index + 1)}`);
  return new RegExp(withOneTypo.join("|"), "u").test(name);
}

async function askSite(form, query) {
  const options = { headers: { "HX-Request": "true" }, signal: AbortSignal.timeout(GIVE_UP_MS) };
  return (await fetch(`${form.getAttribute("hx-get")}?${query}`, options)).text();
}

// A captive portal's page, or a server's error, has no list at all.
function listIn(html) {
  const list = Object.assign(document.createElement("template"), { innerHTML: html }).content.querySelector(".options");
  if (!list) throw new Error("The reply has no options.");
  return list;
}

class Picker {
  constructor(box) {
    this.box = box;
    this.row = box.closest(".pickers");
    this.kind = box.name.replace("_find.", "");
    this.isForModels = this.kind !== "ability";
    this.recentKey = `recent:${this.row.dataset.game}:${this.isForModels ? "models" : "abilities"}`;
    this.suggested = { text: "", options: [] };
    this.unanswered = "";
    this.timer = 0;
    this.active = -1;

    const id = `${box.form.getAttribute("id")}-${this.kind}-options`;
    this.panel = Object.assign(document.createElement("div"), { className: "options", hidden: true, tabIndex: -1 });
    this.list = Object.assign(document.createElement("div"), { id, role: "listbox", ariaLabel: box.ariaLabel });
    this.armyLink = Object.assign(document.createElement("a"), { href: this.row.dataset.army, text: "My army…" });
    this.status = Object.assign(document.createElement("p"), { className: "help", role: "status" });
    this.panel.append(this.list, this.status);
    if (this.isForModels) this.panel.append(this.armyLink);
    box.after(this.panel);
    Object.assign(box, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false", spellcheck: false });
    box.setAttribute("aria-controls", id);
    this.listen();
  }

  get options() { return [...this.list.children]; }

  listen() {
    const { box, panel } = this;
    for (const type of ["focus", "click", "input"]) box.addEventListener(type, () => this.update());
    box.addEventListener("keydown", (event) => this.onKey(event));
    for (const element of [box, panel]) {
      element.addEventListener("focusout", ({ relatedTarget }) => {
        if (relatedTarget === box || panel.contains(relatedTarget)) return;
        // Leaving the box enters its name, and only this script knows the names in the army.
        if (document.hasFocus() && box.value.trim()) this.options[this.active]?.click();
        this.close();
      });
    }
    box.form.addEventListener("widget:updated", () => this.remember());
    // The box keeps the focus, or its half-typed name would be entered before the tap lands.
    panel.addEventListener("mousedown", (event) => event.preventDefault());
    this.list.addEventListener("click", ({ detail }) => {
      // Once the form has been sent. After a tap, the keyboard would hide the answer.
      setTimeout(() => (detail ? box.blur() : this.close()));
    });
  }

  update() {
    const text = this.box.value.trim();
    this.show();
    clearTimeout(this.timer);
    if (text && text !== this.suggested.text) this.timer = setTimeout(() => this.fetchSuggestions(text), PAUSE_MS);
  }

  async fetchSuggestions(text) {
    const { form } = this.box;
    const query = new URLSearchParams({ _suggest: this.kind, _typed: text }).toString();
    const replies = [askSite(form, query)];
    if (navigator.serviceWorker?.controller) {
      replies.push(import("./offline/widgets.js").then(({ suggest }) => suggest(form, query, replies[0])));
    }
    const list = await Promise.any(replies.map((reply) => reply.then(listIn))).catch(() => null);
    if (text !== this.box.value.trim() || document.activeElement !== this.box) return;
    const options = [...list?.querySelectorAll("button") ?? []].map((button) => (
      { name: button.firstChild.textContent.trim(), detail: button.lastChild.textContent, value: button.value }
    ));
    this.unanswered = list ? "" : text;
    if (!this.unanswered) this.suggested = { text, options };
    this.show();
  }

  armyOptions() {
    const units = this.isForModels ? stored(`army:${this.row.dataset.game}`)?.units : [];
    return named(units).map((unit) => (
      { name: unit.name, detail: "My army", value: `army:${String(unit.id).replaceAll("|", "/")}`, unit: JSON.stringify(unit) }
    ));
  }

  show() {
    const text = this.box.value.trim();
    const known = [...this.armyOptions(), ...named(stored(this.recentKey))];
    const own = known.filter(({ name }) => nearlyHolds(keyOf(name), keyOf(text)));
    const suggested = this.suggested.text === text ? this.suggested.options : [];
    const isExact = ({ name }) => Boolean(text) && keyOf(name) === keyOf(text);
    const ranked = [...own, ...suggested].sort((one, other) => isExact(other) - isExact(one));
    const byValue = new Map(ranked.map((option) => [option.value, option]));
    this.list.replaceChildren(...[...byValue.values()].map((option, index) => this.draw(option, index)));
    this.list.hidden = !byValue.size;
    this.status.textContent = this.describeSearch(text, byValue.size);
    this.status.hidden = !this.status.textContent;
    this.panel.hidden = !byValue.size && this.status.hidden && !this.isForModels;
    this.armyLink.tabIndex = text ? -1 : 0; // Tab must leave a typed name, and so enter it.
    this.box.ariaExpanded = String(byValue.size > 0);
    // Enter takes a name that was typed in full, and of two the army's. It never takes a guess.
    const exact = [...byValue.values()].filter(isExact);
    const inArmy = exact.filter(({ unit }) => unit);
    const isPlain = inArmy.length === 1 || (exact.length === 1 && suggested.length > 0);
    this.highlight(isPlain ? [...byValue.values()].indexOf(exact[0]) : -1);
  }

  describeSearch(text, count) {
    if (!text) return "";
    if (text === this.suggested.text) return count ? "" : "No name matches.";
    if (text === this.unanswered) return "No connection. Type the whole name, and it is sent when there is one.";
    return count ? "" : "Searching…";
  }

  draw({ name, detail, value, unit }, index) {
    const button = document.createElement("button");
    Object.assign(button, { name: `_pick.${this.kind}`, value, id: `${this.list.id}-${index}`, role: "option", tabIndex: -1 });
    if (unit) button.dataset.unit = unit;
    button.append(name, " ", Object.assign(document.createElement("small"), { textContent: detail }));
    return button;
  }

  highlight(index) {
    this.active = index;
    for (const [position, option] of this.options.entries()) option.ariaSelected = String(position === index);
    if (index < 0) {
      this.box.removeAttribute("aria-activedescendant");
    } else {
      this.box.setAttribute("aria-activedescendant", this.options[index].id);
      this.options[index].scrollIntoView({ block: "nearest" });
    }
  }

  close() {
    this.panel.hidden = true;
    this.box.ariaExpanded = "false";
    this.highlight(-1);
  }

  onKey(event) {
    const count = this.options.length;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      if (this.panel.hidden) this.show();
      const next = event.key === "ArrowDown" ? this.active + 1 : Math.max(this.active, 0) - 1 + count;
      if (count) this.highlight(next % count);
    } else if (event.key === "Enter" && this.active >= 0) {
      this.options[this.active].click();
    } else {
      if (event.key === "Escape" || event.key === "Enter") this.close();
      return;
    }
    event.preventDefault();
  }

  // A reply says what was picked, however that was done.
  remember() {
    let recent = named(stored(this.recentKey));
    const picks = this.box.form.querySelectorAll(`data[data-picker="${this.kind}"]`);
    for (const { value, dataset: { name, detail } } of picks) {
      recent = [{ name, detail, value }, ...recent.filter((earlier) => earlier.value !== value)];
    }
    try {
      if (picks.length) localStorage.setItem(this.recentKey, JSON.stringify(recent.slice(0, MOST_RECENT)));
    } catch {
      // Picking works without it.
    }
  }
}

export function attach(box) {
  if (attached.has(box)) return;
  attached.add(box);
  const picker = new Picker(box);
  if (document.activeElement === box) picker.update();
}
