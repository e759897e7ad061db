// What a press does with the tools that only a home has.

import { within } from "#web/dom.js";
import { midway } from "#web/space.js";
import { dragging, snapping } from "../drags.js";
import { edit, lookAt } from "../editing.js";
import { traceTo } from "../marking.js";
import { complain, tip } from "../notices.js";
import { homeOf, state, update } from "../store.js";
import { currentHome, roomInFocus, roomsOf } from "./focus.js";
import { chooseDoor, dragGhost } from "./joining.js";

/**
 * @import { Spot } from "#web/dom.js"
 * @import { Gesture } from "#web/view.js"
 * @import { Press } from "../tools.js"
 * @typedef {(at: Spot) => [number, number]} ToPlan
 */

/**
 * The room or the photo's spot that an event happened on.
 * @param {Event} event
 * @returns {import("../store.js").Focus}
 */
export function placeAt(event) {
  const { inRoom, photo } = within(event, ".view [data-in-room], [data-photo]")?.dataset ?? {};
  return photo ? { photo } : inRoom ? { in_room: Number(inRoom) } : {};
}

/**
 * A click that goes to another room or photo, if the press was on one.
 * @param {Press} press
 * @returns {Gesture | null}
 */
export function goThere({ place }) {
  const elsewhere = place.photo || (place.in_room && place.in_room !== state.home?.room);
  return elsewhere ? { click: () => lookAt(place).catch(complain) } : null;
}

const backToSelect = () => update({ tool: "select" });

/** @type {(tool: (press: Press, toPlan: ToPlan) => Gesture) => (press: Press) => Gesture} */
const inPlan = (tool) => (press) => {
  if (!press.view.pointer(press.pressed).plan) {
    return { click: (event) => tip("Use this tool in the plan.", event) };
  }
  return tool(press, (at) => press.view.pointer(at).plan ?? [0, 0]);
};

const split = inPlan(({ view, pressed, place }, toPlan) => {
  const [start, wall] = [toPlan(pressed), state.splitWith === "wall"];
  /**
   * A line is often begun outside the room that it is meant for.
   * @param {Spot} end
   */
  function roomCrossed(end) {
    const [[x, y], box] = [midway(pressed, end), view.element.getBoundingClientRect()];
    const under = document.elementsFromPoint(box.left + x, box.top + y);
    const floor = under.find((element) => element.matches(".room-floor"));
    return Number(floor?.getAttribute("data-in-room") ?? place.in_room ?? currentHome().room);
  }
  const line = dragging((event, at) => {
    const room = roomCrossed(at);
    return { op: "split_room", room, start, end: toPlan(at), wall, snap: snapping(event) };
  }, backToSelect);
  return { ...line, click: (event) => tip("Drag a line across the room.", event, "question") };
});

const draw = inPlan(({ view, pressed }, toPlan) => {
  const [onto, first] = [currentHome().room, toPlan(pressed)];
  /** @type {Gesture} */
  const corner = { click: (event, at) => traceTo(view, event, at, snapping(event)) };
  if (state.marks) return corner;
  const rectangle = dragging(
    (event, at) => ({ op: "draw_room", onto, corners: [first, toPlan(at)], snap: snapping(event) }),
    backToSelect,
  );
  return { ...rectangle, ...corner };
});

const move = inPlan((press, toPlan) => {
  const { photo, in_room } = press.place;
  const [home, grab] = [currentHome(), toPlan(press.pressed)];
  const room = roomsOf(home).find(({ id }) => id === in_room);
  if (photo) {
    const spot = dragging((_, at) => ({ op: "move_photo", photo, to: toPlan(at), degrees: 0 }));
    return { ...spot, ...goThere(press) };
  }
  if (!room) return {};
  const gesture = dragging(
    (event, at) => {
      const [to, common] = [toPlan(at), { room: room.id, degrees: 0, snap: snapping(event) }];
      if (state.moving === "storey") return { op: "move_storey", grab, to, ...common };
      const [x, y] = [0, 1].map((axis) => room.centre[axis] + to[axis] - grab[axis]);
      return { op: "place_part", onto: room.id, at: [x, y], ...common };
    },
    undefined,
    { in_room: room.id },
  );
  return { ...gesture, ...goThere(press) };
});

/**
 * Turns what the Move tool would move, about the current room's middle.
 * @param {number} degrees
 */
export function turnMoved(degrees) {
  const { id: room, centre } = roomInFocus(currentHome());
  /** @type {[number, number]} */
  const at = [centre[0], centre[1]];
  const common = { room, degrees, snap: false };
  if (state.moving === "storey") return edit({ op: "move_storey", grab: at, to: at, ...common });
  return edit({ op: "place_part", onto: room, at, ...common });
}

const north = inPlan(({ pressed, scene }, toPlan) => {
  const from = toPlan(pressed);
  return {
    move(_, at) {
      update({
        marks: { pointers: [], points: [from, toPlan(at)].map((end) => [...end, scene.floor_z]) },
      });
    },
    end(_, at) {
      const to = toPlan(at);
      const degrees = Math.round((Math.atan2(to[0] - from[0], to[1] - from[1]) * 180) / Math.PI);
      edit({ op: "set_north", degrees: (degrees + 360) % 360 }).then(backToSelect, complain);
    },
    click: (event) => tip("Drag towards the north.", event, "question"),
  };
});

/**
 * The opening that was pressed, or else the direction in the photo, where one was missed.
 * @param {Press} press
 * @param {import("#python").HomeScene | null} home As the pressed view shows it.
 * @returns {import("./joining.js").Door | null}
 */
function doorAt({ view, scene, target, pressed }, home) {
  const { ray } = view.pointer(pressed);
  if (!home) return null;
  if (target?.part === "door") return { room: Number(target.side), opening: target.index };
  if (target?.part === "opening")
    return { room: home.room, opening: scene.openings[target.index].id };
  return ray && home.photo ? { photo: home.photo, ray } : null;
}

/** @type {(press: Press) => Gesture} */
function join(press) {
  if (press.target?.part === "ghost") return dragGhost(press);
  const door = !press.place.photo && doorAt(press, state.home);
  return door ? { click: () => chooseDoor("fixed", door) } : (goThere(press) ?? {});
}

/** @type {(press: Press) => Gesture} */
export function pressLoosePhoto(press) {
  const door = doorAt(press, homeOf(state.joining?.loose ?? null));
  return door ? { click: () => chooseDoor("loose", door) } : {};
}

export const HOME_TOOLS = { split, draw, move, north, join };
