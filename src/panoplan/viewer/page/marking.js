// Clicks that mark points: the two ends of the measuring tape, or the corners of a trace.

import { distance } from "../../exports/web/space.js";
import { post } from "./api.js";
import { edit, settled } from "./editing.js";
import { messageOf, tip } from "./notices.js";
import { holdEnter } from "./slips.js";
import { currentRoom, state, update } from "./store.js";

/**
 * @import { Points } from "#python"
 * @import { Spot } from "../../exports/web/dom.js"
 * @import { Mark } from "./store.js"
 * @import { View } from "../../exports/web/view.js"
 */

const SAME_PLACE_PIXELS = 9;

export const STILL_TRACING = "Finish the trace with Enter first, or drop it with Esc.";

let marking = Promise.resolve();
let unanswered = 0;
let finishing = false;

export const isTracing = () => state.tool === "trace" && (unanswered > 0 || state.marks !== null);

/**
 * Clicks may come faster than answers, so each waits for the one before.
 * @param {MouseEvent} event
 * @param {(before: Mark[]) => Mark[]} nextPointers
 */
function mark(event, nextPointers) {
  const [{ tool }, room] = [state, currentRoom()];
  async function place() {
    await settled();
    const pointers = nextPointers(state.marks?.pointers ?? []);
    /** @type {Points} */
    const answer = await post(`rooms/${room.id}/points`, { pointers, corners: tool === "trace" });
    if (state.tool === tool && state.roomId === room.id) update({ marks: { ...answer, pointers } });
  }
  unanswered += 1;
  marking = marking
    .then(place)
    .catch((refusal) => tip(messageOf(refusal), event))
    .finally(() => (unanswered -= 1));
}

/**
 * @param {MouseEvent} event
 * @param {Mark} pointer
 */
export function measureTo(event, pointer) {
  mark(event, (before) => (before.length === 1 ? [...before, pointer] : [pointer]));
}

/**
 * A click on the first corner closes the outline, and another on the last adds nothing.
 * @param {View<any>} view
 * @param {MouseEvent} event
 * @param {Spot} at
 * @param {boolean} snap
 */
export function traceTo(view, event, at, snap) {
  /** @param {number[] | undefined} point */
  function isHere(point) {
    const spot = point && view.toScreen(point);
    return spot && distance(spot, at) < SAME_PLACE_PIXELS;
  }
  const points = state.marks?.points ?? [];
  if (points.length >= 3 && isHere(points[0])) {
    finishTrace(snap).catch((refusal) => tip(messageOf(refusal), event));
  } else {
    const pointer = view.pointer(at);
    mark(event, (before) => (isHere(state.marks?.points.at(-1)) ? before : [...before, pointer]));
  }
}

export async function takeBackCorner() {
  await marking;
  const { pointers = [], points = [] } = state.marks ?? {};
  const fewer = { pointers: pointers.slice(0, -1), points: points.slice(0, -1) };
  update({ marks: fewer.points.length ? fewer : null });
}

/** @param {boolean} snap */
export async function finishTrace(snap) {
  if (finishing) return;
  finishing = true;
  try {
    await marking;
    const corners = (state.marks?.pointers ?? []).filter((mark) => !("corner" in mark));
    if (corners.length < 3) throw new Error("Click at least three corners first");
    await edit({ op: "trace", corners: /** @type {any} */ (corners), snap });
    update({ tool: "select", marks: null, selection: null });
    holdEnter();
  } finally {
    finishing = false;
  }
}
