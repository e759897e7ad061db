// Drags: each is previewed as it goes, and saved on release.

import { byId } from "#web/dom.js";
import { distance } from "#web/space.js";
import { Preview } from "./editing.js";
import { hideTip, messageOf, tip } from "./notices.js";
import { state, update, watch } from "./store.js";

/**
 * @import { EditorScene, HomePreview, OpenRoom } from "#python"
 * @import { Spot } from "#web/dom.js"
 * @import { Gesture, View } from "#web/view.js"
 * @import { Edit } from "./editing.js"
 * @import { Focus, Part } from "./store.js"
 * @typedef {{ view: View<any>, scene: EditorScene, pressed: Spot, index: number, side?: string }} Grab
 */

const END_PIXELS = 12;

/** @param {MouseEvent | KeyboardEvent} event */
export const snapping = (event) => state.snap !== event.altKey;

/** @param {MouseEvent} event */
const movesAlone = (event) => state.home !== null && (event.ctrlKey || event.metaKey);

/**
 * A home's preview holds only what changed.
 * @param {EditorScene | HomePreview} preview
 * @param {boolean} elsewhere It is about another room than the current one.
 */
function completed(preview, elsewhere) {
  const saved = state.room?.scene;
  if (!saved || !("changed" in preview)) return preview;
  const stale = new Set([...preview.removed, ...preview.changed.map(({ id }) => id)]);
  const rooms = [...saved.model.rooms.filter(({ id }) => !stale.has(id)), ...preview.model.rooms];
  const { changed, changed_photos, removed } = preview;
  // Another room's handles would not fit the photo on show.
  const handles = elsewhere ? { ...saved, changed, changed_photos, removed } : preview;
  return { ...handles, plan: saved.plan, model: { ...saved.model, rooms } };
}

/**
 * @param {(event: PointerEvent, at: Spot) => Edit} describe The edit for a pointer's position.
 * @param {(room: OpenRoom) => void} after
 * @param {Focus} [focus] The room of a home that it is about, if not the current one.
 * @returns {Gesture}
 */
export function dragging(describe, after = () => {}, focus) {
  /** @type {PointerEvent} */
  let lastEvent;
  const preview = new Preview((answer) => {
    byId("ring").classList.toggle("refused", answer instanceof Error);
    if (answer instanceof Error) return tip(answer.message, lastEvent);
    update({ scene: completed(answer, (focus?.in_room ?? state.home?.room) !== state.home?.room) });
    tip(answer.question ?? null, lastEvent, "question");
  }, focus);
  const showSaved = () => update({ scene: state.room?.scene ?? null });
  return {
    move(event, at) {
      lastEvent = event;
      // The ring follows at once, and the room as soon as Python has answered.
      byId("ring").style.translate = `${event.clientX}px ${event.clientY}px`;
      update({ dragging: true, marks: null });
      preview.show(describe(event, at), movesAlone(event));
    },
    end(event, at) {
      hideTip();
      preview.commit(describe(event, at), movesAlone(event)).then(after, (refusal) => {
        showSaved();
        tip(messageOf(refusal), event);
      });
      update({ dragging: false });
    },
    cancel() {
      hideTip();
      preview.stop();
      showSaved();
      update({ dragging: false });
    },
  };
}

/** @param {Grab} grab */
function dragCorner({ view, scene, pressed, index, side }) {
  const { id: corner, at: place } = scene.corners[index];
  const ceiling = side === "ceiling";
  const spot = view.toScreen([...place, ceiling ? scene.ceiling_z : scene.floor_z]) ?? pressed;
  return dragging((event, at) => {
    // The corner keeps its distance from the pointer, so that it does not jump when grabbed.
    const to = view.pointer(at.map((value, axis) => value + spot[axis] - pressed[axis]));
    return { op: "move_corner", corner, to, ceiling, snap: snapping(event) };
  });
}

/** @param {Grab} grab */
function dragWall({ view, scene, pressed, index, side }) {
  const [wall, grab, ceiling] = [scene.walls[index].id, view.pointer(pressed), side === "ceiling"];
  return dragging((event, at) => {
    const to = view.pointer(at);
    if (to.ray && ceiling !== event.shiftKey) {
      return { op: ceiling ? "move_ceiling" : "move_floor", wall, ray: to.ray };
    }
    return { op: "move_wall", wall, grab, to, ceiling, snap: snapping(event) };
  });
}

export const OPENING_SIDES = /** @type {const} */ (["top", "end", "bottom", "start"]);

/** @param {Grab} grab */
function dragOpening({ view, scene, pressed, index, side: grabbed }) {
  const [opening, grab] = [scene.openings[index].id, view.pointer(pressed)];
  const [start, end] = scene.openings[index].corners.map((at) => view.toScreen(at) ?? pressed);
  const reach = Math.min(END_PIXELS, distance(start, end) / 3);
  const nearEnd =
    distance(pressed, start) < reach ? "start" : distance(pressed, end) < reach && "end";
  const side = OPENING_SIDES.find((name) => name === (grabbed ?? (grab.plan && nearEnd)));
  return dragging((_, at) => ({ op: "move_opening", opening, side, grab, to: view.pointer(at) }));
}

/** @param {Grab} grab */
function dragFixture({ view, scene, pressed, index }) {
  const [fixture, grab] = [scene.fixtures[index].id, view.pointer(pressed)];
  return dragging((event, at) => {
    return { op: "move_fixture", fixture, grab, to: view.pointer(at), snap: snapping(event) };
  });
}

/** @type {Record<Part, (grab: Grab) => Gesture>} */
export const DRAGS = {
  corner: dragCorner,
  wall: dragWall,
  opening: dragOpening,
  fixture: dragFixture,
};

watch(["dragging"], () => Object.assign(byId("ring"), { hidden: !state.dragging, className: "" }));
