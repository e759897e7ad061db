// Short messages: a toast at the foot of the page, or a tip beside the pointer.

import { byId, html } from "../web/dom.js";
import { clamp } from "../web/vectors.js";

const MOST_TOASTS = 4;

export function toast(message, kind = "note") {
  const list = byId("toasts");
  [...list.children].find((other) => other.textContent === message)?.remove();
  const item = html("p", { class: `toast ${kind}`, onclick: () => item.remove() }, message);
  list.append(item);
  if (list.children.length > MOST_TOASTS) list.firstChild.remove();
  setTimeout(() => item.remove(), kind === "error" ? 12000 : 4500);
}

/** Puts a floating element beside a point of the window, and wholly inside it. */
export function placeNear(element, [x, y]) {
  element.hidden = false;
  const [width, height] = [element.offsetWidth, element.offsetHeight];
  element.style.left = `${clamp(x - width / 2, 8, innerWidth - width - 8)}px`;
  element.style.top = `${y + height + 30 > innerHeight ? y - height - 18 : y + 18}px`;
}

let tipTimer = 0;

/** Says why an edit is refused, where it was tried. With no message, the tip goes. */
export function tip(message, event) {
  const element = byId("tip");
  clearTimeout(tipTimer);
  element.hidden = true;
  if (!message) return;
  element.textContent = message;
  placeNear(element, [event.clientX, event.clientY]);
  tipTimer = setTimeout(tip, 3500);
}
