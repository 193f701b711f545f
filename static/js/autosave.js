// Keeps what is typed in the editor in this browser, until the server says that it was saved.

const form = document.getElementById("editor--form");
const notice = document.getElementById("editor--restored");
const key = `draft ${form.dataset.user} ${location.pathname}${location.search}`;
const fields = [...form.elements].filter(({ name }) => name && name !== "csrfmiddlewaretoken");

function keep() {
  if (!form.dataset.user) return;
  // Each state has its own mark, so that saving one cannot discard what was typed after it.
  form.elements.draft.value = Math.random().toString(36).slice(2);
  try {
    localStorage.setItem(key, JSON.stringify(Object.fromEntries(fields.map(({ name, value }) => [name, value]))));
  } catch {
    // Storage is full or forbidden. The text is still in the form.
  }
}

function forgetSaved() {
  const saved = document.cookie.match(/(?:^|; )saved_draft=([^;]+)/)?.[1].split(".") ?? [];
  for (const each of Object.keys(localStorage)) {
    if (each.startsWith("draft ") && saved.includes(JSON.parse(localStorage[each]).draft)) localStorage.removeItem(each);
  }
}

// The draft holds the revision that it began from, so it merges with whatever was saved since.
function restore() {
  const draft = JSON.parse(localStorage.getItem(key));
  if (!draft) return;
  for (const field of fields) field.value = draft[field.name] ?? field.value;
  form.elements.body.dispatchEvent(new Event("input", { bubbles: true }));
  notice.hidden = false;
}

document.addEventListener("input", ({ target }) => target.form === form && keep());

notice.querySelector("button").addEventListener("click", () => {
  localStorage.removeItem(key);
  location.assign(location.pathname + location.search);
});

forgetSaved();
// While signed out nothing more is kept, and the copy made before still has the mark in the form.
if (!("returned" in form.dataset)) restore();
else keep();
