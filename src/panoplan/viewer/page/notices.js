// Short messages: a toast at the foot of the page, a tip beside the pointer, or a question.

import { byId, html } from "#web/dom.js";
import { clamp } from "#web/space.js";
import { hasCode } from "./api.js";
import { holdEnter } from "./slips.js";

const MOST_NOTES = 3;

/**
 * A later message pushes out a note, but never an error.
 * @param {string} message
 * @param {"note" | "error"} kind
 */
export function toast(message, kind = "note") {
  const list = byId("toasts");
  [...list.children].find((other) => other.textContent === message)?.remove();
  const item = html("p", { class: `toast ${kind}` }, message);
  item.onclick = () => item.remove();
  list.append(item);
  [...list.querySelectorAll(".note")].at(-1 - MOST_NOTES)?.remove();
  setTimeout(() => item.remove(), kind === "error" ? 12000 : 3000 + 40 * message.length);
}

/**
 * What to say about a failure. A question that was answered with no needs no more words.
 * @param {unknown} error
 */
export function messageOf(error) {
  if (hasCode(error, "needs_confirmation")) return null;
  return error instanceof Error ? error.message : String(error);
}

/** @param {unknown} error */
export function complain(error) {
  const message = messageOf(error);
  if (message) toast(message, "error");
}

/**
 * Puts a floating element beside the pointer, and wholly inside the window.
 * @param {HTMLElement} element
 * @param {MouseEvent} event
 */
export function placeNear(element, { clientX: x, clientY: y }) {
  element.hidden = false;
  const [width, height] = [element.offsetWidth, element.offsetHeight];
  element.style.left = `${clamp(x - width / 2, 8, innerWidth - width - 8)}px`;
  element.style.top = `${y + height + 30 > innerHeight ? y - height - 18 : y + 18}px`;
}

let tipTimer = 0;

export function hideTip() {
  clearTimeout(tipTimer);
  byId("tip").hidden = true;
}

/**
 * Says why an edit is refused, or will be asked about, where it is tried.
 * @param {string | null} message
 * @param {MouseEvent} event
 * @param {"error" | "question"} kind
 */
export function tip(message, event, kind = "error") {
  hideTip();
  if (!message) return;
  placeNear(Object.assign(byId("tip"), { textContent: message, className: kind }), event);
  tipTimer = setTimeout(hideTip, 3500);
}

/**
 * Resolves with whether the person wants to go ahead. Enter and Esc both say no.
 * @param {{ message: string, changes: string[] }} question
 * @returns {Promise<boolean>}
 */
export function ask({ message, changes }) {
  const dialog = byId("question", HTMLDialogElement);
  byId("question-text").textContent = message;
  byId("question-changes").replaceChildren(...changes.map((change) => html("li", {}, change)));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((answer) => {
    dialog.onclose = () => {
      holdEnter();
      answer(dialog.returnValue === "yes");
    };
  });
}

for (const button of byId("question").querySelectorAll("button")) {
  button.onclick = () => byId("question", HTMLDialogElement).close(button.value);
}
