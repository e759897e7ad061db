// The list of rooms, the current one, and keeping both in step with the server.

import { get, post } from "./api.js";
import { messageOf, toast } from "./notices.js";
import { focusOf, homeOf, indexIn, state, update } from "./store.js";

/**
 * @import { Listing, OpenRoom, RoomRow } from "#python"
 * @import { Focus } from "./store.js"
 */

const POLL_MILLISECONDS = 1000;
const SILENCE_MILLISECONDS = 4000;

let listedAt = 0;
/** @type {Map<string, number>} An edit must not move a room in the list under the person's hands. */
const firstConfidence = new Map();
/** @type {Set<string>} The rooms that were looked at and left unchecked. */
const skipped = new Set();

/** @param {RoomRow} room */
export const isWaiting = (room) => !("checked" in room || room.error || room.home);
/** @param {RoomRow} room */
export const isCheckable = (room) => !room.error && !room.left_out && !room.home;
/** @param {string} id */
export const isHome = (id) => Boolean(state.rooms.get(id)?.home);

/** @param {string} id */
function isUnchecked(id) {
  const room = state.rooms.get(id);
  return room && isCheckable(room) && !room.checked;
}

export async function refreshList() {
  /** @type {Listing} */
  const listing = await get("rooms", { since: listedAt, watch: state.roomId ?? "" });
  // Answers may overtake each other.
  if (listing.time < listedAt) return;
  listedAt = listing.time;
  if (listing.rooms.length || listing.order) takeListing(listing);
  update({ building: listing.building ?? null });
}

/** @param {Listing} listing */
function takeListing({ rooms: changed, order = [...state.rooms.keys()] }) {
  const rows = new Map(state.rooms);
  for (const room of changed) {
    rows.set(room.id, room);
    if (room.confidence != null) firstConfidence.set(room.id, room.confidence);
  }
  const listed = order.flatMap((id) => rows.get(id) ?? []);
  const kept = listed.filter(({ id, foreign }) => !foreign || id === state.roomId);
  const rooms = new Map(kept.map((room) => [room.id, room]));
  update({ rooms, order: ordered(rooms, state.byConfidence) });
}

/**
 * @param {Map<string, RoomRow>} rooms
 * @param {boolean} byConfidence
 */
function ordered(rooms, byConfidence) {
  /** @param {RoomRow} row */
  const rank = ({ id, home }) => (home ? -1 : byConfidence ? (firstConfidence.get(id) ?? 2) : 0);
  const rows = [...rooms.values()].sort((a, b) => rank(a) - rank(b));
  return rows.map(({ id }) => id);
}

/**
 * @param {boolean} byConfidence
 * @param {boolean} stay In the current room, even if another then comes first.
 */
export async function sortRooms(byConfidence, stay = false) {
  update({ byConfidence, order: ordered(state.rooms, byConfidence) });
  if (!byConfidence) return;
  const { room } = state;
  await predictAll();
  const first = state.order.find(isUnchecked);
  const begunElsewhere = state.room !== room || state.dragging || state.tool !== "select";
  if (!first || !state.byConfidence || begunElsewhere || stay) return;
  await openRoom(first);
  skipped.clear();
}

/**
 * @param {string} id
 * @param {Focus} focus
 * @returns {Promise<OpenRoom>}
 */
export function fetchRoom(id, focus = id === state.room?.id ? focusOf(state.room) : {}) {
  const place = state.order.indexOf(id);
  return get(`rooms/${id}`, { ...focus, ahead: state.order.slice(place + 1, place + 3).join(",") });
}

/**
 * @param {string} id
 * @param {Focus} [focus]
 */
export async function openRoom(id, focus) {
  if (id !== state.roomId) {
    if (state.roomId && isUnchecked(state.roomId)) skipped.add(state.roomId);
    history.replaceState(null, "", `#${id}`);
    const blank = {
      room: null,
      failure: null,
      scene: null,
      home: null,
      selection: null,
      marks: null,
    };
    update({ roomId: id, tool: "select", ...blank });
  }
  const place = state.order.indexOf(id);
  const room = await fetchRoom(id, focus).catch((error) => {
    if (id === state.roomId) update({ failure: messageOf(error) });
  });
  if (!room) return;
  if (!room.foreign) return showRoom(room);
  const rooms = new Map([...state.rooms].filter(([other]) => other !== id));
  update({ rooms, order: ordered(rooms, state.byConfidence) });
  if (id !== state.roomId) return;
  if (rooms.size) await openRoom(state.order[Math.min(place, rooms.size - 1)]);
  else update({ roomId: null });
}

/**
 * Resolves once every room has been read or predicted.
 * @param {(left: number) => void} report
 */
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

/**
 * Takes the server's word on a room, unless the person has moved on to another.
 * @param {OpenRoom} room
 */
export function showRoom(room) {
  if (room.id !== state.roomId) return;
  const { scene } = room;
  const home = homeOf(room);
  const selection = home?.room === state.home?.room ? state.selection : null;
  const tapeIsStale = state.tool === "measure" && room.revision !== state.room?.revision;
  const marksAreStale = tapeIsStale || state.tool === "north" || home?.part !== state.home?.part;
  if (home) history.replaceState(null, "", `#${room.id}/${home.room}`);
  update({
    room,
    scene,
    home,
    failure: room.error?.message ?? null,
    selection: scene && selection && indexIn(scene, selection) >= 0 ? selection : null,
    marks: marksAreStale ? null : state.marks,
  });
}

/** @param {number} by */
export async function step(by) {
  const id = state.order[state.order.indexOf(state.roomId ?? "") + by];
  if (id) await openRoom(id);
}

/** Goes on from a file that was refused, to the first that is not. */
export async function passRefused() {
  while (state.room?.error && state.roomId !== state.order.at(-1)) await step(1);
}

/** The next room that nobody has checked or skipped, going round the list. */
export async function openNextUnchecked() {
  // By confidence from the top, since a less confident room may have been found meanwhile.
  const from = state.byConfidence ? 0 : state.order.indexOf(state.roomId ?? "");
  const round = [...state.order.slice(from), ...state.order.slice(0, from)];
  const left = round.filter((id) => id !== state.roomId && isUnchecked(id));
  const next = left.find((id) => !skipped.has(id));
  if (next) await openRoom(next);
  else if (left.length) toast(`No room is left to check, but for ${left.length} that you skipped.`);
  else toast("No room is left to check.");
}

/**
 * Follows changes made in the background, in another tab or by another program.
 * @param {() => boolean} isEditing
 */
export function keepInStep(isEditing) {
  async function catchUp() {
    if (document.hidden) return;
    const silence = setTimeout(() => update({ server: "silent" }), SILENCE_MILLISECONDS);
    await refreshList().finally(() => clearTimeout(silence));
    const known = state.room;
    const isOpen = state.rooms.has(state.roomId ?? "");
    if (!isOpen && state.order.length && !state.busy) return openRoom(state.order[0]);
    const listed = known && state.rooms.get(known.id);
    if (!listed || listed.revision === known.revision || isEditing()) return;
    const room = await fetchRoom(known.id);
    if (state.room === known && !isEditing()) showRoom(room);
  }
  // A lost server already has its banner.
  const quietly = () => catchUp().catch(() => {});
  const poll = () => void setTimeout(() => quietly().then(poll), POLL_MILLISECONDS);
  poll();
  addEventListener("focus", quietly);
}
