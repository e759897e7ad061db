// What the editor draws of a home, around the current room's own handles.

import { pathData, svg } from "#web/dom.js";
import { distance, midway, turned } from "#web/space.js";
import { chip, dot, grip, shape, stroke } from "../handles.js";
import { homeOf, state } from "../store.js";
import { storeysOf } from "./focus.js";

/**
 * @import { EditorScene, HomePreview, HomeScene, PhotoSpot, RoomOutline } from "#python"
 * @import { Attributes, Drawn } from "#web/dom.js"
 * @import { PhotoView } from "#web/photo-view.js"
 * @import { PlanView } from "#web/plan-view.js"
 * @import { Door } from "./joining.js"
 */

const SHORTEST_LABELLED = 52; // Pixels of wall.
const LABEL_OFFSET = 21;

/** @type {(view: PlanView, room: { corners: number[][] }, attributes: Attributes) => Drawn} */
function floor(view, { corners }, attributes) {
  return svg("path", { ...attributes, d: pathData(corners.map(view.toScreen, view), true) });
}

/**
 * A room as it would be, over the plan as it is.
 * @type {(view: PlanView, room: RoomOutline, classes: string) => Drawn}
 */
function outline(view, room, classes) {
  const gaps = room.openings.map(({ kind, start, end, joins }) => {
    const d = pathData(view.line(start, end));
    return svg("path", { class: `gap ${kind}${joins ? " joins" : ""}`, d });
  });
  const part = classes === "ghost" && "ghost";
  const [x, y] = view.toScreen(room.centre).map(Math.round);
  return svg(
    "g",
    { class: classes, "data-part": part },
    floor(view, room, { class: "body" }),
    room.fixtures.map((corners) => floor(view, { corners }, { class: "standing" })),
    gaps,
    part && svg("text", { x, y: y + 4 }, room.title),
  );
}

/** @type {(view: PlanView, photo: PhotoSpot, isCurrent: boolean) => Drawn} */
function spot(view, { name, position, heading, hidden }, isCurrent) {
  const at = view.toScreen(position);
  const edges = [-0.45, 0.45].map((side) => {
    const [x, y] = turned([0, 20], heading + side + (view.scene?.turn ?? 0));
    return [at[0] + x, at[1] - y];
  });
  const classes = `photo-spot${isCurrent ? " current" : ""}${hidden ? " unlisted" : ""}`;
  return svg(
    "g",
    { class: classes, "data-photo": name },
    isCurrent && svg("path", { class: "cone", d: pathData([at, ...edges], true) }),
    dot(at, "target", 8),
    dot(at, "camera", isCurrent ? 5 : 3.5),
  );
}

/**
 * The current room's lengths, outside its walls.
 * @type {(view: PlanView, scene: EditorScene) => Drawn[]}
 */
function lengths(view, { walls }) {
  const { labels = [], turn = 0 } = view.scene ?? {};
  const taken = labels
    .filter(({ role }) => ["entrance", "name", "area"].includes(role))
    .map(({ position }) => view.toScreen(turned(position, -turn)));
  return walls.flatMap(({ start, end, length }, index) => {
    const [from, to] = [view.toScreen(start), view.toScreen(end)];
    const span = distance(from, to);
    if (span < SHORTEST_LABELLED) return [];
    const [right, down] = [(to[1] - from[1]) / span, (from[0] - to[0]) / span];
    const away = [right * (LABEL_OFFSET + 2.6 * length.length), down * LABEL_OFFSET];
    const width = 7 * length.length + 12;
    const at = [0.5, 0.25, 0.75]
      .map((share) => from.map((value, axis) => value + share * (to[axis] - value) + away[axis]))
      .find((at) =>
        taken.every(([x, y]) => Math.abs(x - at[0]) > width || Math.abs(y - at[1]) > 19),
      );
    if (!at) return [];
    taken.push(at);
    return grip("length", index, null, "chip", chip(at, length));
  });
}

/** @type {(view: PlanView, degrees: number) => Drawn} */
function compass(view, degrees) {
  const angle = degrees + ((view.scene?.turn ?? 0) * 180) / Math.PI;
  const transform = `translate(${view.width - 28} ${view.height - 28}) rotate(${angle})`;
  const needle = svg("path", { d: "M0 -10L6 10L0 6L-6 10Z" });
  return svg("g", { class: "compass", transform }, needle, svg("text", { y: -13 }, "N"));
}

/** @type {(door: Door | undefined, room: number, opening: number) => boolean} */
const isDoor = (door, room, opening) =>
  door !== undefined && "opening" in door && door.room === room && door.opening === opening;

/**
 * The doors that lead nowhere yet.
 * @type {(view: PlanView, rooms: RoomOutline[]) => Drawn[]}
 */
function freeDoors(view, rooms) {
  return rooms.flatMap((room) =>
    room.openings
      .filter(({ kind, joins }) => kind !== "window" && !joins)
      .map(({ id, start, end }) => {
        const chosen = isDoor(state.joining?.doors.fixed, room.id, id) ? " selected" : "";
        const at = view.toScreen(midway(start, end));
        return grip("door", id, String(room.id), `free${chosen}`, [
          dot(at, "target", 9),
          dot(at, "mark", 5),
        ]);
      }),
  );
}

/** @type {(view: PlanView, scene: EditorScene | HomePreview, home: HomeScene, own: Drawn[]) => Drawn[]} */
export function aroundPlanHandles(view, scene, home, own) {
  const { tool, joining, moving } = state;
  const { rooms, photos, loose } = home.parts[home.part];
  const { changed = [], changed_photos = [] } = "changed" in scene ? scene : {};
  const storeys = storeysOf(home);
  const other = !loose && (storeys[home.part - 1] ?? storeys[home.part + 1]);
  const aligning = tool === "move" && moving === "storey" && other ? other.rooms : [];
  // The current room last, so that a press on a shared wall is its own.
  const floors = rooms
    .toSorted((a, b) => Number(a.id === home.room) - Number(b.id === home.room))
    .map((room) => {
      const classes = room.id === home.room ? "room-floor current" : "room-floor";
      return floor(view, room, { class: classes, "data-in-room": room.id });
    });
  const spots = photos
    .map((photo) => changed_photos.find(({ name }) => name === photo.name) ?? photo)
    .map((photo) => spot(view, photo, photo.name === home.photo));
  const layers = [
    floors,
    changed.map((room) => outline(view, room, "changed")),
    aligning
      .flatMap((room) => [room.corners, ...room.fixtures])
      .map((corners) => floor(view, { corners }, { class: "other-storey" })),
    joining ? [] : own,
    spots,
    tool === "select" ? lengths(view, scene) : [],
    (joining?.ghost?.changed ?? [])
      .filter(({ id }) => !rooms.some((room) => room.id === id))
      .map((room) => outline(view, room, "ghost")),
    joining ? freeDoors(view, rooms) : [],
    home.north === null || loose ? [] : [compass(view, home.north)],
  ];
  return layers.map((layer) => svg("g", {}, layer));
}

/**
 * Where a door was clicked, in the photo that it was clicked in.
 * @type {(view: PhotoView, scene: EditorScene, home: HomeScene | null, door?: Door) => Drawn[]}
 */
function clickedDoor(view, scene, home, door) {
  if (!door || !home || !scene.viewpoint) return [];
  const { position, heading } = scene.viewpoint;
  const frame = scene.openings.find(({ id }) => isDoor(door, home.room, id))?.corners;
  const ray = "ray" in door &&
    door.photo === home.photo && [...turned(door.ray, heading), door.ray[2]];
  const point = ray
    ? position.map((value, axis) => value + ray[axis])
    : frame && midway(frame[0], frame[2]);
  const at = point && view.toScreen(point);
  return at ? [svg("g", { class: "chip tape" }, chip(at, "This door"))] : [];
}

/** @type {(view: PhotoView, scene: EditorScene, home: HomeScene, own: Drawn[]) => Drawn[]} */
export function aroundPhotoHandles(view, scene, home, own) {
  /** @type {(from: number[], to: number[], classes: string) => Drawn} */
  function footOfWall(from, to, classes) {
    const d = shape(view, view.line([...from, scene.floor_z], [...to, scene.floor_z]));
    return svg("g", { class: classes }, stroke(d).slice(1));
  }
  const { photos, rooms } = home.parts[home.part];
  const spots = photos
    .filter(({ name }) => home.spots_in_sight.includes(name))
    .flatMap(({ name, position }) => {
      const at = view.toScreen([...position, scene.floor_z]);
      const shapes = at && [
        dot(at, "target", 7),
        svg("ellipse", { cx: at[0].toFixed(1), cy: at[1].toFixed(1), rx: 8, ry: 4 }),
      ];
      return shapes ? svg("g", { class: "photo-spot", "data-photo": name }, shapes) : [];
    });
  const ghosts = ((state.joining?.proposal && state.joining.ghost?.changed) || [])
    .filter(({ id }) => !rooms.some((room) => room.id === id))
    .flatMap(({ corners }) =>
      corners.map((from, index) =>
        footOfWall(from, corners[(index + 1) % corners.length], "ghost"),
      ),
    );
  const beyond = state.dragging
    ? []
    : home.beyond.map(([from, to]) => footOfWall(from, to, "beyond"));
  const door = clickedDoor(view, scene, home, state.joining?.doors.fixed);
  return [beyond, ghosts, own, spots, door].map((layer) => svg("g", {}, layer));
}

/** @type {(view: PhotoView, scene: EditorScene) => Drawn[]} */
export function looseDoorHandles(view, scene) {
  const { loose = null, doors = {} } = state.joining ?? {};
  return clickedDoor(view, scene, homeOf(loose), doors.loose);
}
