// Keeps one Enter or one click too many from doing anything.

import { within } from "#web/dom.js";

const PAUSE_MILLISECONDS = 1000;

/** Until when Enter does not check the room. */
let heldUntil = 0;

/** For whatever Enter may just have ended: typing, a trace or a question. */
export function holdEnter() {
  heldUntil = Infinity;
}

/** Whether this Enter is meant. After one that is not, the next counts if it follows a pause. */
export function takeEnter() {
  const held = performance.now() < heldUntil;
  heldUntil = held ? performance.now() + PAUSE_MILLISECONDS : 0;
  return !held;
}

addEventListener("keydown", ({ key }) => key === "Enter" || (heldUntil = 0), true);
addEventListener("pointerdown", () => (heldUntil = 0), true);

/** @type {Element | null} */
let firstPressed = null;

/**
 * The second half of a double-click never presses a button that the first half brought up.
 * @param {MouseEvent} event
 */
function dropStrayClick(event) {
  const button = within(event, "button");
  if (event.detail === 1 && event.type === "mousedown") firstPressed = button;
  if (event.detail < 2 || !button || button === firstPressed) return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("mousedown", dropStrayClick, true);
addEventListener("click", dropStrayClick, true);
