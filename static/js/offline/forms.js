// Puts widgets that this phone has rendered into a kept page.

import { noteAge } from "./age.js";
import { parse } from "./elements.js";
import { remember } from "./widgets.js";

export async function showRendered(place, html, game) {
  const content = parse(html);
  const widgets = [...content.querySelectorAll("form.widget")];
  place(content);
  for (const widget of widgets) {
    noteAge(widget, game);
    remember(widget, game);
    // A script that arrives as markup is not run.
    await Promise.all([...widget.querySelectorAll("script[src]")].map(({ src }) => import(src)));
    htmx.process(widget);
  }
  return widgets;
}
