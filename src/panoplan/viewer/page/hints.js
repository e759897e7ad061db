// The line at the foot of the page that says what can be done with what is under the pointer.

import { byId } from "#web/dom.js";
import { state, watch } from "./store.js";
import { partAt } from "./tools.js";

/** @param {string} kind */
const opening = (kind) => `Click a wall to add a ${kind}, or drag across the ${kind} in the photo.`;

/** @type {Record<string, string>} */
const FOR_TOOL = {
  select: "Drag a corner or a line. Click a length to type it. Scroll to zoom.",
  corner: "Click a wall to split it. Dragging one half then makes a step.",
  door: opening("door"),
  window: opening("window"),
  passage: opening("passage"),
  swing: "Click beside each door in the plan: near its hinge, on the side that it opens to.",
  fixture:
    "Choose a kind, then click the floor or drag across it. Drag stairs from foot to head. Esc when done.",
  split: "Drag a line across a room in the plan.",
  draw: "Drag a rectangle in the plan, or click each corner and press Enter.",
  move: "Drag in the plan. R turns it by a quarter, and [ or ] a little. Esc when done.",
  north: "Drag in the plan, towards the north.",
  join: "Click the same door in both photos. Or drag the room in the plan, turn it with R, and press Enter.",
  measure: "Click two corners, or two points on the floor, the walls or the ceiling, in any view.",
  trace:
    "Click each corner in turn, on the floor or the ceiling. Enter or a double-click finishes, Backspace takes one back.",
};

/** @type {Record<string, string>} */
const FOR_PART = {
  corner: "Drag the corner. Hold Alt to move it alone, off the square. Delete removes it.",
  wall: "Drag to move the wall. Double-click to split it. Delete removes it.",
  "wall floor":
    "Drag to move the wall. With Shift, the whole floor moves and the ceiling lines stay.",
  "wall ceiling": "Drag to raise or lower the ceiling. With Shift, the wall moves instead.",
  opening: "Drag the middle to slide it, or a side to resize it. Delete removes it.",
  fixture: "Drag to move it. R turns it, and Delete removes it.",
  length: "Click to type this wall's true length.",
};

/** @type {Record<string, string>} */
const IN_HOME = {
  select:
    "Click a room or a photo's spot. Drag its corners and lines, or click a length to type it.",
};
const ALONE = " With Ctrl, the next room stays.";

/** @param {import("./tools.js").Target | null} target */
function show(target) {
  const over = state.tool === "select" && target;
  const hint = over && (FOR_PART[`${over.part} ${over.side}`] ?? FOR_PART[over.part]);
  const shared = state.home && over && ["wall", "corner"].includes(over.part) ? ALONE : "";
  byId("hint").textContent = state.scene
    ? (hint && hint + shared) || (state.home && IN_HOME[state.tool]) || FOR_TOOL[state.tool]
    : "";
}

export function showHints() {
  watch(["tool", "room"], () => show(null));
  byId("stage").addEventListener("pointerover", (event) => state.dragging || show(partAt(event)));
}
