// Starts the page that keeps a game, or says why this browser cannot.

const status = document.querySelector(".keeping [role=status]");

if (!isSecureContext) {
  status.textContent = "This site is served over plain HTTP, and browsers keep pages only from sites with HTTPS."
    + " Ask whoever runs it to turn that on.";
} else if (!navigator.serviceWorker || !navigator.locks || !window.CompressionStream) {
  status.textContent = "This browser cannot keep pages. It may be too old, or this may be a private window.";
} else {
  import("./keeping.js");
}
