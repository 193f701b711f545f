// For a form that fetches its results as it is typed in: marks the old results as out of date until
// the new ones come, and tries again if the network fails. `data-results` is the results' id.

const RETRY_MS = 2000;

const form = document.querySelector("form[data-results]");
const note = document.querySelector(".results-note");
let timer = 0;

function mark(text) {
  note.textContent = text;
  const results = document.getElementById(form.dataset.results);
  results.classList.toggle("out-of-date", Boolean(text));
  results.setAttribute("aria-busy", Boolean(text));
}

function retry() {
  mark("No reply, so these results are for the earlier search. Trying again…");
  timer = setTimeout(() => htmx.trigger(form, "submit"), RETRY_MS);
}

form.addEventListener("input", () => {
  clearTimeout(timer);
  htmx.trigger(form, "htmx:abort");
  mark("Searching…");
  history.replaceState(history.state, "", `?${new URLSearchParams(new FormData(form))}`);
});
form.addEventListener("htmx:sendError", retry);
form.addEventListener("htmx:timeout", retry);
form.addEventListener("htmx:afterRequest", ({ detail: { successful, xhr } }) => {
  if (successful) mark("");
  else if (xhr.status >= 500 || xhr.status === 429) retry();
  else if (xhr.status) mark(`The site refused this (${xhr.status}), so these results are for the earlier search.`);
});
