// Clicks that mark points: the two ends of the measuring tape, or the corners of a trace.

import { distance } from "#web/space.js";
import { post } from "./api.js";
import { edit, settled } from "./editing.js";
import { messageOf, tip } from "./notices.js";
import { holdEnter } from "./slips.js";
import { currentRoom, focusOf, state, update } from "./store.js";

/**
 * @import { Pointer, Points } from "#python"
 * @import { Spot } from "#web/dom.js"
 * @import { Mark } from "./store.js"
 * @import { View } from "#web/view.js"
 */

const SAME_PLACE_PIXELS = 9;

export const STILL_TRACING = "Finish the trace with Enter first, or drop it with Esc.";

let marking = Promise.resolve();
let unanswered = 0;
let finishing = false;

/** Whether clicks mark corners: of the room anew, or of a new one. */
export const isOutlining = () => state.tool === "trace" || state.tool === "draw";
export const isTracing = () => isOutlining() && (unanswered > 0 || state.marks !== null);

/**
 * Clicks may come faster than answers, so each waits for the one before.
 * @param {MouseEvent} event
 * @param {(before: Mark[]) => Mark[]} nextPointers
 */
function mark(event, nextPointers) {
  const [{ tool }, room] = [state, currentRoom()];
  const corners = isOutlining();
  async function place() {
    await settled();
    const pointers = nextPointers(state.marks?.pointers ?? []);
    /** @type {Points} */
    const answer = await post(`rooms/${room.id}/points`, { pointers, corners }, focusOf(room));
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
    const { pointers = [], points = [] } = state.marks ?? {};
    if (points.length < 3) throw new Error("Click at least three corners first");
    if (state.tool === "draw" && state.home) {
      /** @type {[number, number][]} */
      const corners = points.map(([x, y]) => [x, y]);
      await edit({ op: "draw_room", onto: state.home.room, corners, snap });
    } else await edit({ op: "trace", corners: /** @type {Pointer[]} */ (pointers), snap });
    update({ tool: "select", marks: null, selection: null });
    holdEnter();
  } finally {
    finishing = false;
  }
}
