// The page's state. Whoever shows a part of it watches that part.

export const state = {
  /** Summaries by id, and the ids in the order of the list. */
  rooms: new Map(),
  order: [],
  byConfidence: false,
  roomId: null,
  /** The server's last word on the current room. */
  room: null,
  /** What the views draw: the room's scene, or the preview of a drag. */
  scene: null,
  /** A sentence while the page waits for something slow. */
  busy: null,
  connected: true,
  /** The server's fixed facts: formats, limits and the folder for dropped photos. */
  setup: null,
  units: "metric",
  tool: "select",
  snap: true,
  /** { part: "corner" | "wall" | "opening", index } */
  selection: null,
  dragging: false,
  /** { pointers, points, label }, for the measuring tape and for a traced outline. */
  marks: null,
};

const watchers = [];

export function update(changes) {
  const changed = Object.keys(changes).filter((key) => state[key] !== changes[key]);
  Object.assign(state, changes);
  for (const { keys, react } of watchers) {
    if (keys.some((key) => changed.includes(key))) react();
  }
}

export function watch(keys, react) {
  watchers.push({ keys, react });
}
