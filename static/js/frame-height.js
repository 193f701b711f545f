// Tells the page that frames this one how tall it is. See embed.js.

function reportHeight() {
  const height = Math.ceil(document.body.getBoundingClientRect().height);
  parent.postMessage({ chargewikiHeight: height }, "*");
}

new ResizeObserver(reportHeight).observe(document.body);

addEventListener("message", ({ data }) => {
  if (data === "chargewikiHeight?") reportHeight();
});

// Links open a new tab, but not those within the page.
addEventListener("click", ({ target }) => {
  const linkWithinPage = target.closest("a[href^='#']");
  linkWithinPage?.setAttribute("target", "_self");
});
