// Makes elements.

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Markup from the site or from its own code, which is inert until it is put in the page.
export const parse = (html) => element("template", { innerHTML: html }).content;
