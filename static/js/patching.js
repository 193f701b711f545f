// Changes an element into the likeness of another, keeping every node that can be kept. So the
// field that has the focus, an open fold and a live region all survive a reply.

const isElement = (node) => node.nodeType === Node.ELEMENT_NODE;
const singleSpaced = (text) => text.trim().replace(/\s+/g, " ");

// What a node is recognised by. A node with no key matches only a node of its kind in its place.
function keyOf(node) {
  if (!isElement(node)) return "";
  const { key, path, fold } = node.dataset;
  if (node.matches("button[name]:not([id])")) return `${node.name}=${node.value}`;
  return node.getAttribute("id") ?? key ?? path ?? fold ?? "";
}

function findMatch(first, wanted) {
  const key = keyOf(wanted);
  for (let node = first; node; node = key ? node.nextSibling : null) {
    if (node.nodeName === wanted.nodeName && keyOf(node) === key) return node;
  }
  return null;
}

function removeFrom(first, end) {
  for (let node = first; node !== end;) {
    const next = node.nextSibling;
    node.remove();
    node = next;
  }
}

function patchChildren(parent, model) {
  let next = parent.firstChild;
  for (const wanted of [...model.childNodes]) {
    const match = findMatch(next, wanted);
    if (match) {
      removeFrom(next, match);
      patch(match, wanted);
      next = match.nextSibling;
    } else {
      parent.insertBefore(wanted, next);
    }
  }
  removeFrom(next, null);
}

function patchAttributes(element, model) {
  // Only the reader closes a fold, or opens one again.
  const isReaders = (name) => name === "open";
  for (const name of element.getAttributeNames()) {
    if (!model.hasAttribute(name) && !isReaders(name)) element.removeAttribute(name);
  }
  for (const { name, value } of model.attributes) {
    if (element.getAttribute(name) !== value && !isReaders(name)) element.setAttribute(name, value);
  }
}

export function patch(node, model) {
  if (!isElement(node)) {
    if (node.nodeValue !== model.nodeValue) node.nodeValue = model.nodeValue;
    return;
  }
  if ("kept" in model.dataset) return; // It belongs to another script.
  const { value, checked } = model; // Patching takes a select's options away from the model.
  patchAttributes(node, model);
  if ("replaced" in model.dataset) node.replaceChildren(...model.childNodes);
  else patchChildren(node, model);

  if (!node.matches("input, select, textarea")) return;
  // A tool's field is sent only with its button, so a reply knows nothing of what is being typed.
  if (node.matches(".tool input:focus")) return;
  // The server trims what was typed, and a space may be the start of the next word.
  if (singleSpaced(node.value) !== singleSpaced(value)) node.value = value;
  if (node.matches("input")) node.checked = checked;
}
