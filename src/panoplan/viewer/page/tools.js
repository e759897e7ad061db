// What a press in a view does, for each tool.

import { within } from "#web/dom.js";
import { distance } from "#web/space.js";
import { dragging, DRAGS, snapping } from "./drags.js";
import { edit } from "./editing.js";
import { goThere, HOME_TOOLS, placeAt } from "./home/tools.js";
import { askWallLength } from "./length-popup.js";
import { finishTrace, isOutlining, measureTo, traceTo } from "./marking.js";
import { messageOf, tip } from "./notices.js";
import { state, update } from "./store.js";

/**
 * @import { AddFixture, AddOpening, EditorScene, OpeningHandle, OpenRoom } from "#python"
 * @import { Spot } from "#web/dom.js"
 * @import { Gesture, View } from "#web/view.js"
 * @import { Focus, Part } from "./store.js"
 * @typedef {{ part: Part | "length" | "ghost" | "door", index: number, side?: string }} Target
 * @typedef {object} Press
 * @property {View<any>} view
 * @property {EditorScene} scene
 * @property {Spot} pressed
 * @property {Target | null} target
 * @property {Focus} place The room or the photo's spot under it, in a home.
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
function select(press) {
  const { view, scene, target, pressed } = press;
  if (!target || target.part === "ghost" || target.part === "door") {
    return goThere(press) ?? { click: () => update({ selection: null }) };
  }
  const { index, side } = target;
  const part = target.part === "length" ? "wall" : target.part;
  update({ panel: "room", selection: { part, id: scene[`${part}s`][index].id } });
  if (target.part === "length") return { click: (event) => askWallLength(scene, index, event) };
  return DRAGS[part]({ view, scene, pressed, index, side });
}

/**
 * In a home's plan, a thing is added to the room that was pressed, whichever is the current one.
 * @param {Press} press
 */
function roomPressed({ place }) {
  const { in_room } = place;
  return in_room && in_room !== state.home?.room ? { in_room } : undefined;
}

/** @type {(press: Press, event: MouseEvent) => void} */
function addCorner(press, event) {
  const { view, scene, target, pressed } = press;
  const wall = target?.part === "wall" ? scene.walls[target.index].id : null;
  const done = () => update({ tool: "select" });
  const added = edit(
    { op: "add_corner", at: view.pointer(pressed), wall },
    undefined,
    roomPressed(press),
  );
  added.then(done, refusedAt(event));
}

/** @param {OpenRoom} room */
function selectAdded({ id, added }) {
  if (id !== state.roomId || !added || added.part === "room") return;
  // Fixtures come in sets, so their tool stays.
  const tool = added.part === "fixture" ? state.tool : "select";
  update({ tool, selection: { part: added.part, id: added.id } });
}

/**
 * A click adds one of the usual size, and a drag one that spans it.
 * @param {Press} press
 * @param {Omit<AddOpening, "at"> | Omit<AddFixture, "at">} what
 */
function adding(press, what) {
  const [{ view, pressed }, focus] = [press, roomPressed(press)];
  const placed = { ...what, at: view.pointer(pressed) };
  /** @type {Gesture} */
  const gesture = {
    ...dragging((_, at) => ({ ...placed, to: view.pointer(at) }), selectAdded, focus),
    click: (event) => edit(placed, undefined, focus).then(selectAdded, refusedAt(event)),
  };
  return gesture;
}

/** @type {(press: Press) => Gesture} */
function addFixture(press) {
  if (press.target?.part === "fixture") return select(press);
  return adding(press, { op: "add_fixture", kind: state.fixtureKind });
}

/** @type {(kind: OpeningHandle["kind"]) => (press: Press) => Gesture} */
const addOpening = (kind) => (press) => adding(press, { op: "add_opening", kind });

/** @type {(press: Press) => Gesture} */
const swing = ({ view, pressed }) => ({
  click: (event) => edit({ op: "swing_door", at: view.pointer(pressed) }).catch(refusedAt(event)),
});

/** @type {(press: Press) => Gesture} */
function measure({ view, scene, target }) {
  const dot = target?.part === "corner" && {
    corner: scene.corners[target.index].id,
    ceiling: target.side === "ceiling",
  };
  return { click: (event, at) => measureTo(event, dot && !event.altKey ? dot : view.pointer(at)) };
}

/** @type {Record<string, (press: Press) => Gesture>} */
const TOOLS = {
  ...HOME_TOOLS,
  select,
  measure,
  corner: (press) => ({ click: (event) => addCorner(press, event) }),
  door: addOpening("door"),
  window: addOpening("window"),
  passage: addOpening("passage"),
  swing,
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
    const press = {
      view,
      scene,
      target: partAt(event),
      place: placeAt(event),
      pressed,
      tool,
      time: event.timeStamp,
    };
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
    if (isOutlining()) finishTrace(snapping(event)).catch(refusedAt(event));
    else if (state.tool === "select" && second.target?.part === "wall") addCorner(second, event);
  });
}
