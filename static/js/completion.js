// Completes the names of facts, findings, choices, rules, rulings and abilities as they are typed.
// A field's `data-completes` lists the kinds of name that it takes.

const MOST_OPTIONS = 6;
const FEWEST_LETTERS = 2;
const LINES_ABOVE_ERROR = 5;

// For each kind, its names and their meanings.
const namesByKind = JSON.parse(document.getElementById("draft--words").textContent);
const listbox = createElement("ul", {
  id: "draft--completions",
  className: "completions",
  role: "listbox",
  ariaLabel: "Names",
});
// The field that the list is open under, if it is open.
let activeField = null;

function createElement(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function textBeforeCursor(field) {
  return field.value.slice(0, field.selectionStart);
}

// An id may have hyphens, an ability's name has spaces, and a choice starts with a quote.
const WORD_PATTERNS = { rules: /[\w-]*$/, rulings: /[\w-]*$/, abilities: /[^\s,][^,]*$|$/ };

function wordBeforeCursor(field) {
  return textBeforeCursor(field).match(WORD_PATTERNS[field.dataset.completes] ?? /'?\w*$/)[0];
}

// In a sentence, only what is in curly brackets is a name.
const isSentence = (field) => field.dataset.completes === "sentence";
const isInBrackets = (field) => /\{[^}]*$/.test(textBeforeCursor(field));

// The names to offer, each with its meaning. Those that start with the typed word come first.
function findCompletions(field) {
  const word = wordBeforeCursor(field).toLowerCase();
  if (isSentence(field) ? !isInBrackets(field) : word.length < FEWEST_LETTERS) return [];

  const kinds = isSentence(field) ? ["facts", "findings"] : field.dataset.completes.split(" ");
  const entries = kinds.flatMap((kind) => Object.entries(namesByKind[kind]));
  const isComplete = entries.some(([name]) => name.toLowerCase() === word);
  if (isComplete) return [];

  const plain = (text) => text.replace("'", "").toLowerCase();
  const rank = ([name]) => (plain(name).startsWith(plain(word)) ? 0 : 1);
  const matches = entries.filter(([name, meaning]) =>
    name.toLowerCase().includes(word) || (isSentence(field) && plain(meaning).includes(word)));
  matches.sort((first, second) => rank(first) - rank(second));
  return matches.slice(0, MOST_OPTIONS);
}

function createOption([name, meaning], index) {
  const option = createElement("li", { id: `${listbox.id}-${index}`, role: "option" });
  option.dataset.name = name;
  option.append(`${name} `, createElement("small", { textContent: meaning }));
  return option;
}

function openList(field) {
  closeList();
  const completions = findCompletions(field);
  if (!completions.length) return;
  listbox.replaceChildren(...completions.map(createOption));
  activeField = field;
  field.setAttribute("aria-controls", listbox.id);
  field.after(listbox);
}

function closeList() {
  listbox.remove();
  activeField?.removeAttribute("aria-activedescendant");
  activeField = null;
}

function highlight(option) {
  for (const candidate of listbox.children) {
    candidate.ariaSelected = String(candidate === option);
  }
  activeField.setAttribute("aria-activedescendant", option.id);
}

function accept(option) {
  const end = activeField.selectionStart;
  const start = end - wordBeforeCursor(activeField).length;
  const isUnclosed = isSentence(activeField) && !/^[^{]*\}/.test(activeField.value.slice(end));
  activeField.setRangeText(option.dataset.name + (isUnclosed ? "}" : ""), start, end, "end");
  activeField.dispatchEvent(new Event("change", { bubbles: true }));
  closeList();
}

document.addEventListener("input", ({ target }) => {
  if (target.dataset.completes) openList(target);
});
document.addEventListener("focusout", closeList);

// Enter takes a name only once one is highlighted, so that it still makes a new line.
document.addEventListener("keydown", (event) => {
  if (!activeField) return;
  const highlighted = listbox.querySelector("[aria-selected=true]");
  if (event.key === "ArrowDown") {
    highlight(highlighted?.nextElementSibling ?? listbox.firstElementChild);
  } else if (event.key === "ArrowUp") {
    highlight(highlighted?.previousElementSibling ?? listbox.lastElementChild);
  } else if (["Enter", "Tab"].includes(event.key) && highlighted) {
    accept(highlighted);
  } else if (event.key === "Escape") {
    closeList();
  } else {
    return;
  }
  event.preventDefault();
});

listbox.addEventListener("pointerdown", (event) => {
  event.preventDefault(); // The field keeps the focus.
  accept(event.target.closest("li"));
});

// In the text view, an error leads to its line.

function selectLine(lineNumber) {
  const textArea = document.getElementById("draft--text");
  const lines = textArea.value.split("\n");
  let start = 0;
  for (const earlierLine of lines.slice(0, lineNumber - 1)) {
    start += earlierLine.length + 1;
  }
  const line = lines[lineNumber - 1] ?? "";
  textArea.focus();
  textArea.setSelectionRange(start, start + line.length);
  textArea.scrollTop = (textArea.scrollHeight * (lineNumber - LINES_ABOVE_ERROR)) / lines.length;
}

for (const error of document.querySelectorAll("[data-line]")) {
  const lineNumber = Number(error.textContent.match(/^Line (\d+)/)?.[1]);
  if (!lineNumber) continue;
  const button = createElement("button", { type: "button", className: "plain", textContent: "Go to it" });
  button.addEventListener("click", () => selectLine(lineNumber));
  error.append(" ", button);
}
