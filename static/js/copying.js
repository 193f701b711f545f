// Makes a `data-copy` button copy the text box before it.

document.addEventListener("click", async ({ target: button }) => {
  if (!button.matches("[data-copy]")) return;
  const textBox = button.previousElementSibling;
  textBox.select();
  // The clipboard is offered only over HTTPS, and a club's own server may not have that.
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(textBox.value);
  } else {
    document.execCommand("copy");
  }
  button.textContent = "Copied";
});
