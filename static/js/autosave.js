// Stores what is typed in the editor in this browser, until the server says that it was saved.
//
// Each stored copy has a random mark, in the form's `draft` field. The server lists the marks that
// it has saved in the `saved_draft` cookie.

const KEY_PREFIX = "draft ";

const form = document.getElementById("editor--form");
const restoredNotice = document.getElementById("editor--restored");
const storageKey = `${KEY_PREFIX}${form.dataset.user} ${location.pathname}${location.search}`;
const fields = [...form.elements].filter(({ name }) => name && name !== "csrfmiddlewaretoken");

// While signed out nothing more is stored, and the copy made before still has the mark in the form.
function storeCopy() {
  if (!form.dataset.user) return;
  // Each state has its own mark, so that saving one cannot discard what was typed after it.
  form.elements.draft.value = Math.random().toString(36).slice(2);
  const copy = Object.fromEntries(fields.map(({ name, value }) => [name, value]));
  try {
    localStorage.setItem(storageKey, JSON.stringify(copy));
  } catch {
    // Storage is full or forbidden. The text is still in the form.
  }
}

function removeSavedCopies() {
  const cookie = document.cookie.match(/(?:^|; )saved_draft=([^;]+)/);
  const savedMarks = cookie ? cookie[1].split(".") : [];
  for (const key of Object.keys(localStorage)) {
    if (!key.startsWith(KEY_PREFIX)) continue;
    const copy = JSON.parse(localStorage[key]);
    if (savedMarks.includes(copy.draft)) localStorage.removeItem(key);
  }
}

// The copy holds the revision that it began from, so it merges with whatever was saved since.
function restoreCopy() {
  const copy = JSON.parse(localStorage.getItem(storageKey));
  if (!copy) return;
  for (const field of fields) {
    field.value = copy[field.name] ?? field.value;
  }
  form.elements.body.dispatchEvent(new Event("input", { bubbles: true }));
  restoredNotice.hidden = false;
}

function discardCopy() {
  localStorage.removeItem(storageKey);
  location.assign(location.pathname + location.search);
}

document.addEventListener("input", ({ target }) => {
  if (target.form === form) storeCopy();
});
restoredNotice.querySelector("button").addEventListener("click", discardCopy);

removeSavedCopies();
// A form that the server handed back holds newer text than the stored copy.
if ("returned" in form.dataset) {
  storeCopy();
} else {
  restoreCopy();
}
