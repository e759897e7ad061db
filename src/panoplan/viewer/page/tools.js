// What a press in a view does, for each tool.

import { byId } from "../web/dom.js";
import { post } from "./api.js";
import { edit, Preview, settled } from "./editing.js";
import { askWallLength } from "./length-popup.js";
import { tip } from "./notices.js";
import { state, update, watch } from "./store.js";

const OPENING_TOOLS = ["door", "window", "passage"];
const CLOSING_PIXELS = 9;

const snapping = (event) => state.snap !== event.altKey;
const refusedAt = (event) => (refusal) => tip(refusal.message, event);

export function partAt(event) {
  const { part, index, side } = event.target.closest?.("[data-part]")?.dataset ?? {};
  return part ? { part, index: Number(index), side } : null;
}

export function chooseTool(tool) {
  if (state.scene) update({ tool: tool === state.tool ? "select" : tool, marks: null });
}

/** A drag that previews `describe(event, position)` and commits it on release. */
function dragging(view, describe, after = () => {}) {
  let lastEvent;
  const preview = new Preview((refusal) => {
    tip(refusal?.message, lastEvent);
    byId("ring").classList.toggle("refused", refusal !== null);
  });
  return {
    move(event, at) {
      lastEvent = event;
      // The ring follows at once, and the room as soon as Python has answered.
      byId("ring").style.translate = `${event.clientX}px ${event.clientY}px`;
      update({ dragging: true, marks: null });
      preview.show(describe(event, at));
    },
    end(event, at) {
      tip(null);
      preview.commit(describe(event, at)).then(after, refusedAt(event));
      update({ dragging: false });
    },
    cancel() {
      tip(null);
      preview.cancel();
      update({ dragging: false });
    },
  };
}

function dragCorner(view, { index, side }, pressed) {
  const { corners, floor_z, ceiling_z } = state.scene;
  const ceiling = side === "ceiling";
  const corner = view.toScreen([...corners[index].at, ceiling ? ceiling_z : floor_z]);
  return dragging(view, (event, at) => {
    // The corner keeps its distance from the pointer, so that it does not jump when grabbed.
    const to = view.pointer(at.map((value, axis) => value + corner[axis] - pressed[axis]));
    return { op: "move_corner", corner: index, to, ceiling, snap: snapping(event) };
  });
}

function dragWall(view, { index: wall, side }, pressed) {
  const [grab, ceiling] = [view.pointer(pressed), side === "ceiling"];
  return dragging(view, (event, at) => {
    const to = view.pointer(at);
    if (side && ceiling !== event.shiftKey) return { op: `move_${side}`, wall, ray: to.ray };
    return { op: "move_wall", wall, grab, to, ceiling, snap: snapping(event) };
  });
}

function dragOpening(view, { index: opening, side }, pressed) {
  const grab = view.pointer(pressed);
  return dragging(view, (_, at) => ({
    op: "move_opening",
    opening,
    side,
    grab,
    to: view.pointer(at),
  }));
}

function select(view, target, pressed) {
  if (!target) return { click: () => update({ selection: null }) };
  const part = target.part === "length" ? "wall" : target.part;
  update({ selection: { part, index: target.index } });
  if (target.part === "length") return { click: (event) => askWallLength(target.index, event) };
  return { corner: dragCorner, wall: dragWall, opening: dragOpening }[part](view, target, pressed);
}

function addCorner(view, target, event, at) {
  const wall = target?.part === "wall" ? target.index : undefined;
  const done = () => update({ tool: "select" });
  edit({ op: "add_corner", at: view.pointer(at), wall }).then(done, refusedAt(event));
}

function addOpening(view, kind, pressed) {
  const placed = { op: "add_opening", kind, at: view.pointer(pressed) };
  const done = ({ scene }) =>
    update({ tool: "select", selection: { part: "opening", index: scene.openings.length - 1 } });
  return {
    ...dragging(view, (_, at) => ({ ...placed, to: view.pointer(at) }), done),
    click: (event) => edit(placed).then(done, refusedAt(event)),
  };
}

let marking = Promise.resolve();

/** Clicks may come faster than answers, so each waits for the one before. */
function mark(event, nextPointers) {
  const { tool, roomId } = state;
  async function place() {
    await settled();
    const pointers = nextPointers(state.marks?.pointers ?? []);
    const answer = await post(`rooms/${roomId}/points`, { pointers, corners: tool === "trace" });
    if (state.tool === tool && state.roomId === roomId) update({ marks: { ...answer, pointers } });
  }
  marking = marking.then(place).catch(refusedAt(event));
}

function measure(view, event, at) {
  const pointer = view.pointer(at);
  mark(event, (before) => (before.length === 1 ? [...before, pointer] : [pointer]));
}

function trace(view, event, at) {
  const points = state.marks?.points ?? [];
  const first = points.length >= 3 && view.toScreen(points[0]);
  if (first && Math.hypot(first[0] - at[0], first[1] - at[1]) < CLOSING_PIXELS) {
    finishTrace(event).catch(refusedAt(event));
  } else {
    const pointer = view.pointer(at);
    mark(event, (before) => [...before, pointer]);
  }
}

export async function finishTrace(event) {
  await marking;
  const corners = state.marks?.pointers ?? [];
  if (corners.length < 3) throw new Error("Click at least three corners first");
  await edit({ op: "trace", corners, snap: snapping(event) });
  update({ tool: "select", marks: null, selection: null });
}

export async function removeSelected() {
  if (state.tool === "trace" && state.marks) {
    const [pointers, points] = [state.marks.pointers, state.marks.points].map((it) =>
      it.slice(0, -1),
    );
    update({ marks: { pointers, points } });
  } else if (state.selection) {
    const { part, index } = state.selection;
    await edit({ op: `remove_${part}`, [part]: index });
  }
}

/** A view that is not `editable` can only be measured in. */
export function useTools(view, editable) {
  let target = null;
  view.onPress = (event, pressed) => {
    const { tool } = state;
    target = partAt(event);
    if (tool === "measure") return { click: (click, at) => measure(view, click, at) };
    if (!editable) return null;
    if (tool === "trace") return { click: (click, at) => trace(view, click, at) };
    if (tool === "corner") return { click: (click, at) => addCorner(view, target, click, at) };
    if (OPENING_TOOLS.includes(tool)) return addOpening(view, tool, pressed);
    return select(view, target, pressed);
  };
  view.element.addEventListener("dblclick", (event) => {
    if (state.tool !== "select" || target?.part !== "wall") return;
    addCorner(view, target, event, view.positionOf(event));
  });
}

watch(["dragging"], () => Object.assign(byId("ring"), { hidden: !state.dragging, className: "" }));
watch(["tool", "snap"], () => {
  document.body.dataset.tool = state.tool;
  for (const button of document.querySelectorAll("button[data-tool]")) {
    button.ariaPressed = button.dataset.tool === state.tool;
  }
  byId("snap").ariaPressed = state.snap;
});
