// Tells the page that frames this one how tall it is. See embed.js.

function report() {
  parent.postMessage({ chargewikiHeight: Math.ceil(document.body.getBoundingClientRect().height) }, "*");
}

new ResizeObserver(report).observe(document.body);
addEventListener("message", ({ data }) => data === "chargewikiHeight?" && report());

// Links open a new tab, but not those within the page.
addEventListener("click", ({ target }) => target.closest("a[href^='#']")?.setAttribute("target", "_self"));
