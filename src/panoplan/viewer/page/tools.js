// What a press in a view does, for each tool.

import { all, byId, within } from "../../exports/web/dom.js";
import { distance } from "../../exports/web/space.js";
import { dragging, DRAGS, snapping } from "./drags.js";
import { edit } from "./editing.js";
import { askWallLength } from "./length-popup.js";
import { finishTrace, measureTo, traceTo } from "./marking.js";
import { messageOf, tip } from "./notices.js";
import { state, update, watch } from "./store.js";
import { choices } from "./widgets.js";
import { FIXTURES } from "./words.js";

/**
 * @import { EditorScene, OpeningHandle, OpenRoom } from "#python"
 * @import { Spot } from "../../exports/web/dom.js"
 * @import { Gesture, View } from "../../exports/web/view.js"
 * @import { Part } from "./store.js"
 * @typedef {{ part: Part | "length", index: number, side?: string }} Target
 * @typedef {{ view: View<any>, scene: EditorScene, target: Target | null, pressed: Spot }} Press
 */

const [DOUBLE_MILLISECONDS, DOUBLE_PIXELS] = [400, 4];

/** @param {MouseEvent} event */
const refusedAt = (event) => (/** @type {unknown} */ refusal) => tip(messageOf(refusal), event);

/**
 * @param {Event} event
 * @returns {Target | null}
 */
export function partAt(event) {
  const { part, index, side } = within(event, "[data-part]")?.dataset ?? {};
  return part ? { part: /** @type {Target["part"]} */ (part), index: Number(index), side } : null;
}

/** @param {string} tool */
export function chooseTool(tool) {
  update({ tool: tool === state.tool ? "select" : tool, marks: null });
}

/** @type {(press: Press) => Gesture} */
function select({ view, scene, target, pressed }) {
  if (!target) return { click: () => update({ selection: null }) };
  const { index, side } = target;
  const part = target.part === "length" ? "wall" : target.part;
  update({ selection: { part, id: scene[`${part}s`][index].id } });
  if (target.part === "length") return { click: (event) => askWallLength(scene, index, event) };
  return DRAGS[part]({ view, scene, pressed, index, side });
}

/** @type {(press: Press, event: MouseEvent) => void} */
function addCorner({ view, scene, target, pressed }, event) {
  const wall = target?.part === "wall" ? scene.walls[target.index].id : null;
  const done = () => update({ tool: "select" });
  edit({ op: "add_corner", at: view.pointer(pressed), wall }).then(done, refusedAt(event));
}

/** @param {OpenRoom} room */
function selectAdded({ id, added }) {
  if (id !== state.roomId || !added || added.part === "room") return;
  update({ tool: "select", selection: { part: added.part, id: added.id } });
}

/** @type {(press: Press) => Gesture} */
function addFixture({ view, pressed }) {
  const placed = { kind: state.fixtureKind, at: view.pointer(pressed) };
  return {
    click: (event) => edit({ op: "add_fixture", ...placed }).then(selectAdded, refusedAt(event)),
  };
}

/** @type {(kind: OpeningHandle["kind"]) => (press: Press) => Gesture} */
const addOpening =
  (kind) =>
  ({ view, pressed }) => {
    const placed = { op: /** @type {const} */ ("add_opening"), kind, at: view.pointer(pressed) };
    return {
      ...dragging((_, at) => ({ ...placed, to: view.pointer(at) }), selectAdded),
      click: (event) => edit(placed).then(selectAdded, refusedAt(event)),
    };
  };

/** @type {(press: Press) => Gesture} */
function measure({ view, scene, target }) {
  const dot = target?.part === "corner" && {
    corner: scene.corners[target.index].id,
    ceiling: target.side === "ceiling",
  };
  return { click: (event, at) => measureTo(event, dot && !event.altKey ? dot : view.pointer(at)) };
}

/** @type {Record<string, (press: Press) => Gesture>} */
export const TOOLS = {
  select,
  measure,
  corner: (press) => ({ click: (event) => addCorner(press, event) }),
  door: addOpening("door"),
  window: addOpening("window"),
  passage: addOpening("passage"),
  fixture: addFixture,
  trace: ({ view }) => ({ click: (event, at) => traceTo(view, event, at, snapping(event)) }),
};

/**
 * @param {View<any>} view
 * @param {boolean} editable If not, it can only be measured in.
 */
export function useTools(view, editable) {
  /** @type {(Press & { tool: string, time: number })[]} The last two. */
  let presses = [];
  view.onPress = (event, pressed) => {
    const { tool, scene } = state;
    if (!scene || !(editable || tool === "measure")) return null;
    const last = presses.at(-1);
    const press = { view, scene, target: partAt(event), pressed, tool, time: event.timeStamp };
    presses = [...presses.slice(-1), press];
    // A tool that was double-clicked with acts once.
    const isRepeat =
      last?.tool === tool &&
      tool !== "select" &&
      press.time - last.time < DOUBLE_MILLISECONDS &&
      distance(last.pressed, pressed) < DOUBLE_PIXELS;
    return isRepeat ? null : TOOLS[tool](press);
  };
  view.element.addEventListener("dblclick", (event) => {
    const [first, second] = presses;
    if (!second || first.tool !== state.tool) return;
    if (state.tool === "trace") finishTrace(snapping(event)).catch(refusedAt(event));
    else if (state.tool === "select" && second.target?.part === "wall") addCorner(second, event);
  });
}

const fixtureKinds = choices(FIXTURES, (fixtureKind) => update({ fixtureKind }));
byId("fixture-kinds").append(fixtureKinds.element);

watch(["tool", "snap", "fixtureKind"], () => {
  fixtureKinds.show(state.fixtureKind);
  byId("fixture-kinds").hidden = state.tool !== "fixture";
  document.body.dataset.tool = state.tool;
  for (const button of all("button[data-tool]")) {
    button.ariaPressed = String(button.dataset.tool === state.tool);
  }
  byId("snap").ariaPressed = String(state.snap);
});
