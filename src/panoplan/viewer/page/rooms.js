// The list of rooms, the current one, and keeping both in step with the server.

import { get, post } from "./api.js";
import { toast } from "./notices.js";
import { state, update } from "./store.js";

const POLL_MILLISECONDS = 1000;

let listedAt = 0;
// An edit clears a room's confidence, but must not move it in the list under the person's hands.
const firstConfidence = new Map();

export const isWaiting = (room) => !("checked" in room || room.error);
const isUnchecked = (room) => !room.checked && !room.error;

export async function refreshList() {
  const { time, rooms } = await get("rooms", { since: listedAt, watch: state.roomId ?? "" });
  listedAt = Math.max(listedAt, time);
  if (!rooms.length) return;
  const known = new Map(state.rooms);
  for (const room of rooms) {
    if (room.foreign && room.id !== state.roomId) known.delete(room.id);
    else known.set(room.id, room);
    if (room.confidence != null) firstConfidence.set(room.id, room.confidence);
  }
  update({ rooms: known, order: ordered(known, state.byConfidence) });
}

function ordered(rooms, byConfidence) {
  const rank = (id) => firstConfidence.get(id) ?? 2;
  const ids = [...rooms.keys()];
  return byConfidence ? ids.sort((a, b) => rank(a) - rank(b)) : ids;
}

export async function sortRooms(byConfidence) {
  update({ byConfidence, order: ordered(state.rooms, byConfidence) });
  if (!byConfidence) return;
  const { room } = state;
  await predictAll();
  const first = state.order.find((id) => isUnchecked(state.rooms.get(id)));
  // Unless the person has meanwhile begun elsewhere.
  if (first && state.byConfidence && state.room === room && !state.dragging) await openRoom(first);
}

export async function openRoom(id) {
  if (id !== state.roomId) {
    history.replaceState(null, "", `#${id}`);
    const blank = { room: null, scene: null, selection: null, marks: null, tool: "select" };
    update({ roomId: id, ...blank });
  }
  const place = state.order.indexOf(id);
  const ahead = state.order.slice(place + 1, place + 3).join(",");
  const room = await get(`rooms/${id}`, { ahead }).catch((error) => ({ id, error }));
  if (!room.foreign) return showRoom(room);
  // A JSON file that turned out to be no layout.
  const rooms = new Map([...state.rooms].filter(([other]) => other !== id));
  update({ rooms, order: ordered(rooms, state.byConfidence) });
  if (id !== state.roomId) return;
  if (rooms.size) await openRoom(state.order[place] ?? state.order.at(-1));
  else update({ roomId: null });
}

/** Resolves once every room has been read or predicted. `report` is told how many are left. */
export async function predictAll(report = () => {}) {
  await post("predict-all");
  for (;;) {
    await refreshList();
    const left = [...state.rooms.values()].filter(isWaiting).length;
    if (!left) return;
    report(left);
    await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS / 2));
  }
}

/** Takes the server's word on a room, unless the person has moved on to another. */
export function showRoom(room) {
  if (room.id !== state.roomId) return;
  const [before, after] = [state.room?.scene, room.scene];
  const sameParts = ["walls", "openings"].every((it) => before?.[it].length === after?.[it].length);
  const moved = room.revision !== state.room?.revision;
  update({
    room,
    scene: after,
    selection: sameParts ? state.selection : null,
    marks: moved ? null : state.marks,
  });
}

export async function step(by) {
  const id = state.order[state.order.indexOf(state.roomId) + by];
  if (id) await openRoom(id);
}

/** The next room that nobody has checked, going round the list. */
export async function openNextUnchecked() {
  const place = state.order.indexOf(state.roomId);
  const others = [...state.order.slice(place + 1), ...state.order.slice(0, place)];
  // A room less confident than this one may have been found meanwhile.
  const waiting = state.byConfidence ? state.order.filter((id) => id !== state.roomId) : others;
  const next = waiting.find((id) => isUnchecked(state.rooms.get(id)));
  if (next) await openRoom(next);
  else toast("No room is left to check.");
}

/** Follows changes made in the background, in another tab or by another program. */
export function keepInStep(isEditing) {
  async function catchUp() {
    if (document.hidden) return;
    await refreshList();
    const listed = state.rooms.get(state.roomId);
    const behind = state.room && listed && listed.revision !== state.room.revision;
    if (!behind || isEditing()) return;
    const known = state.room;
    const room = await get(`rooms/${state.roomId}`);
    if (state.room === known && !isEditing()) showRoom(room);
  }
  // A lost server already has its banner.
  const quietly = () => catchUp().catch(() => {});
  const poll = () => setTimeout(() => quietly().then(poll), POLL_MILLISECONDS);
  poll();
  addEventListener("focus", quietly);
}
