// The page's state. Whoever shows a part of it watches that part.

/**
 * @import { EditorScene, FixtureHandle, HomeEditorScene, HomePreview, HomeScene, OpenRoom, PointsRequest, RoomRow, Setup } from "#python"
 * @typedef {"corner" | "wall" | "opening" | "fixture"} Part
 * @typedef {{ part: Part, id: number, inList?: boolean }} Selection
 *   With `inList`, its length has the focus in the panel, and it is only pointed out.
 * @typedef {{ in_room?: number, photo?: string }} Focus What of a home is meant.
 * @typedef {PointsRequest["pointers"][number]} Mark
 * @typedef {{ pointers: Mark[], points: number[][], label?: string | null }} Marks
 */

export const state = {
  /** @type {Map<string, RoomRow>} */
  rooms: new Map(),
  /** @type {string[]} The rooms' ids, in the order of the list. */
  order: [],
  byConfidence: false,
  /** @type {string | null} */
  roomId: null,
  /** @type {OpenRoom | null} The server's last word on the current room. */
  room: null,
  /** @type {string | null} Why the current room can't be shown. */
  failure: null,
  /** @type {EditorScene | HomePreview | null} What the views draw: the room's scene, or a drag's preview. */
  scene: null,
  /** @type {string | null} A sentence while the page waits for something slow. */
  busy: null,
  /** @type {"answering" | "silent" | "stopped"} */
  server: "answering",
  /** How many changes were sent and are not yet answered. */
  unsaved: 0,
  /** How many changes a stopped server never got. */
  lost: 0,
  /** @type {Setup | null} */
  setup: null,
  units: "metric",
  tool: "select",
  snap: true,
  /** @type {FixtureHandle["kind"]} What the fixture tool places. */
  fixtureKind: "wc",
  /** @type {Selection | null} */
  selection: null,
  dragging: false,
  /** @type {Marks | null} The measuring tape, or an outline being traced. */
  marks: null,

  /** @type {HomeScene | null} Where the open "room" is a whole home. */
  home: null,
  /** @type {import("./home/joining.js").Joining | null} */
  joining: null,
  /** @type {import("#python").Listing["building"]} The last job of joining photos. */
  building: null,
  /** @type {"room" | "photo" | "storey" | "home"} */
  panel: "room",
  /** @type {"room" | "storey"} What the Move tool moves. */
  moving: "room",
  /** @type {"wall" | "edge"} What the Split tool leaves between the halves. */
  splitWith: "wall",
  /** Whether the 3D view also shows the storeys above the current one. */
  wholeHouse: false,
  /** Whether Enter in the name's box goes on to the next room that has none. */
  namingAll: false,
};

/** @typedef {keyof typeof state} Key */

/** @type {{ keys: Key[], react: () => unknown }[]} */
const watchers = [];

/** @param {Partial<typeof state>} changes */
export function update(changes) {
  const keys = /** @type {Key[]} */ (Object.keys(changes));
  const changed = keys.filter((key) => state[key] !== changes[key]);
  Object.assign(state, changes);
  for (const watcher of watchers) {
    if (watcher.keys.some((key) => changed.includes(key))) watcher.react();
  }
}

/**
 * @param {Key[]} keys
 * @param {() => unknown} react
 */
export function watch(keys, react) {
  watchers.push({ keys, react });
}

/** The open room, for what can't be done without one. */
export function currentRoom() {
  if (!state.room) throw new Error("No room is open");
  return state.room;
}

/** @param {OpenRoom | null} room */
export function homeOf(room) {
  return /** @type {Partial<HomeEditorScene> | null | undefined} */ (room?.scene)?.home ?? null;
}

/**
 * @param {OpenRoom | null} room
 * @returns {Focus}
 */
export function focusOf(room) {
  const home = homeOf(room);
  return { in_room: home?.room, photo: home?.photo ?? undefined };
}

/**
 * Where a scene lists a part, or -1 once it is gone.
 * @param {EditorScene} scene
 * @param {Selection} selection
 */
export function indexIn(scene, { part, id }) {
  return scene[`${part}s`].findIndex((listed) => listed.id === id);
}
