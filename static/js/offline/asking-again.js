// Has a widget ask again, when what the phone told it turns out to be out of date.

import { noteOverruled } from "./age.js";
import { parse } from "./elements.js";

const MODEL_PICK = /^_(pick|find)\.(charger|target)$/;

// A pick copies a profile's numbers into the form, where the site would take them as typed. So the
// site is asked to make the same pick and, if its numbers differ, the pick is made again.
export async function checkPicks(widget, request, ownBody, game) {
  const picks = [...request].filter(([name]) => MODEL_PICK.test(name));
  if (!picks.length) return;
  const pickedIn = (root) => [...root.querySelectorAll('[name^="_picked."]')].map(({ value }) => value).join();
  const [ownQuery, ownPicks] = [ownBody.dataset.query, pickedIn(ownBody)];
  const response = await fetch(`${widget.getAttribute("hx-get")}?${request}`, { headers: { "HX-Request": "true" } });
  const sitesBody = parse(await response.text()).querySelector(".widget-body");
  if (!sitesBody || sitesBody.dataset.query === ownQuery) return;
  noteOverruled(game);
  while (widget.matches(".stale")) {
    // The phone's own reply may not have been shown yet.
    await new Promise((resolve) => { widget.addEventListener("widget:updated", resolve, { once: true }); });
  }
  if (pickedIn(widget) !== ownPicks) return;
  // Picking the model that is there already would keep its numbers.
  for (const [name] of picks) widget.querySelector(`[name="${name.replace(/^_\w+/, "_picked")}"]`)?.remove();
  askAgain(widget, picks);
}

export function askAgain(widget, presses = []) {
  widget.dispatchEvent(new CustomEvent("widget:outdated", { bubbles: true, detail: { presses } }));
}
