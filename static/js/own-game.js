// Leads the home page with the game that the player last used.

const slug = document.cookie.match(/(?:^|; )game=([\w-]+)/)?.[1];
const card = slug && document.querySelector(`template[data-own-game="${slug}"]`);
if (card) card.replaceWith(card.content);

// A reader who has kept a game hears here of their reports, and of verdicts that have changed.
if (navigator.serviceWorker?.controller) import("./offline/notices.js");
