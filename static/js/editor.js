// Fits markdownx to this site, and inserts what is picked or uploaded.

const PREVIEW_FAILED =
  "The preview is out of date: the site cannot be reached, or you are signed out. Your text is still here.";
const UPLOAD_FAILED =
  "The image was not uploaded. Check that you are online and signed in, and that it is not too large.";

const form = document.getElementById("editor--form");
const notice = document.getElementById("editor--notice");
const picker = document.getElementById("editor--picker");
const fileInput = document.getElementById("editor--file");
const editor = document.querySelector(".markdownx");
const textArea = editor.querySelector("textarea");
const preview = editor.querySelector(".markdownx-preview");

// An empty message hides the notice.
function showNotice(message) {
  notice.textContent = message;
  notice.hidden = !message;
}

// Signing in again from another tab changes the token that this page was given.
function currentCsrfToken() {
  const cookie = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/);
  return cookie ? cookie[1] : form.elements.csrfmiddlewaretoken.value;
}

form.addEventListener("submit", () => {
  form.elements.csrfmiddlewaretoken.value = currentCsrfToken();
});

// The preview

preview.classList.add("prose");
preview.tabIndex = 0;
preview.setAttribute("role", "region");
preview.setAttribute("aria-label", "Preview");

editor.addEventListener("markdownx.update", () => {
  if (notice.textContent === PREVIEW_FAILED) showNotice("");
  htmx.process(preview);
});
editor.addEventListener("markdownx.updateError", () => showNotice(PREVIEW_FAILED));

// Inserting markup

// Selected text becomes a link's label where it can. Otherwise the markup goes after it.
function combine(selectedText, markup) {
  const canBeLabel = /^[^[\]|\n]+$/.test(selectedText);
  if (markup.startsWith("[[") && canBeLabel) return `${markup.slice(0, -2)}|${selectedText}]]`;
  return selectedText + markup;
}

// Adds the line breaks that leave a blank line between a block and the text on either side.
function padBlock(block, before, after) {
  let padded = block;
  if (before && !before.endsWith("\n\n")) {
    padded = before.endsWith("\n") ? `\n${padded}` : `\n\n${padded}`;
  }
  if (after && !after.startsWith("\n\n")) {
    padded += after.startsWith("\n") ? "\n" : "\n\n";
  }
  return padded;
}

function insert(markup, { asBlock }) {
  const { value, selectionStart, selectionEnd } = textArea;
  let newText = combine(value.slice(selectionStart, selectionEnd), markup);
  if (asBlock) newText = padBlock(newText, value.slice(0, selectionStart), value.slice(selectionEnd));

  textArea.focus();
  // This way is deprecated, but it is the only one that the browser's undo knows about.
  const wasInserted = document.execCommand("insertText", false, newText);
  if (!wasInserted) {
    textArea.setRangeText(newText, textArea.selectionStart, textArea.selectionEnd, "end");
    textArea.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

// The toolbar

function openPicker(kind) {
  const searchForm = picker.querySelector("form");
  searchForm.reset();
  searchForm.elements.what.value = kind;
  picker.querySelector("ul").replaceChildren();
  picker.showModal();
  htmx.trigger(searchForm, "opened");
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const { dataset } = button;
  if (dataset.pick) {
    openPicker(dataset.pick);
  } else if (dataset.insert) {
    picker.close();
    insert(dataset.insert, { asBlock: "block" in dataset });
  } else if ("close" in dataset) {
    picker.close();
  } else if ("upload" in dataset) {
    fileInput.click();
  }
});

// Uploading

async function upload(file) {
  const body = new FormData();
  body.append("image", file);
  showNotice("Uploading…");
  try {
    const headers = { "X-Requested-With": "XMLHttpRequest", "X-CSRFToken": currentCsrfToken() };
    const response = await fetch(textArea.dataset.markdownxUploadUrlsPath, { method: "POST", body, headers });
    const reply = await response.json();
    showNotice(reply.error ?? reply.notice ?? "");
    if (reply.image_code) insert(reply.image_code, { asBlock: true });
  } catch {
    showNotice(UPLOAD_FAILED);
  }
}

fileInput.addEventListener("change", async () => {
  if (fileInput.files.length) await upload(fileInput.files[0]);
  fileInput.value = "";
});

// Overriding markdownx

// Listens on the way down, so that the listener can stop markdownx from ever seeing the event.
function intercept(type, listener) {
  editor.addEventListener(type, listener, { capture: true });
}

// markdownx's own upload shows no reason when a file is refused.
function uploadTransferredFile(event, transfer) {
  event.stopPropagation();
  if (!transfer.files.length || transfer.types.includes("text/plain")) return;
  event.preventDefault();
  upload(transfer.files[0]);
}

intercept("paste", (event) => uploadTransferredFile(event, event.clipboardData));
intercept("drop", (event) => uploadTransferredFile(event, event.dataTransfer));

// markdownx would type a tab, which leaves a keyboard no way out of the editor.
intercept("keydown", (event) => {
  if (event.key === "Tab") event.stopPropagation();
});
