// Signing in, in another tab, changes the CSRF token. This sends a handed-back form with the new one.

const form = document.getElementById("handed--form");

form.addEventListener("submit", () => {
  const cookie = document.cookie.match(/(?:^|; )csrftoken=(\w+)/);
  if (cookie) form.querySelector("[name=csrfmiddlewaretoken]").value = cookie[1];
});
