// Makes "Sign in" lead back to the page's present address, which a widget changes as it is used.

const MAX_LINK_LENGTH = 65000; // As in wiki/accounts/returning.py.

function updateLink({ target }) {
  const link = target.closest?.("a[data-returns-here]");
  if (!link) return;
  const address = location.pathname + location.search + location.hash;
  const url = `${link.pathname}?next=${encodeURIComponent(address).replaceAll("%3D", "=")}`;
  if (url.length <= MAX_LINK_LENGTH) link.href = url;
}

// The last two open a link in a new tab.
for (const type of ["click", "auxclick", "contextmenu"]) {
  document.addEventListener(type, updateLink);
}
