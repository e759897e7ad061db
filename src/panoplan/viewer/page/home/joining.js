// Joining a loose part. The usual views show the storey that it may belong to, and a second photo
// shows the part. A suggestion or a drag lays it over the plan; two doors join it at once.

import { byId } from "#web/dom.js";
import { vector } from "#web/space.js";
import { snapping } from "../drags.js";
import { edit, lookAt, Preview, settled } from "../editing.js";
import { complain, messageOf } from "../notices.js";
import { fetchRoom } from "../rooms.js";
import { holdEnter } from "../slips.js";
import { currentRoom, homeOf, state, update, watch } from "../store.js";
import { actionButton, fill } from "../widgets.js";
import { currentHome, partWith, photoCaption, photosOf, storeysOf } from "./focus.js";

/**
 * @import { HomePreview, JoinDoors, OpenRoom, Suggestion } from "#python"
 * @import { Gesture } from "#web/view.js"
 * @import { Edit } from "../editing.js"
 * @import { Press } from "../tools.js"
 * @typedef {JoinDoors["door"]} Door
 * @typedef {object} Joining
 * @property {OpenRoom} loose The home, as seen from a photo of the loose part.
 * @property {number} room One of the part's rooms.
 * @property {{ loose?: Door, fixed?: Door }} doors Those that were clicked.
 * @property {number} degrees How far the part is turned.
 * @property {Edit | null} proposal
 * @property {HomePreview | null} ghost What the proposal would give.
 * @property {boolean} held It is being dragged.
 * @property {string} note
 */

const CLEARANCE = 1; // Metres between the storey and a part that has no place yet.

/** @type {Preview | null} */
let preview = null;
/** The part that the proposal lies on. */
let target = -1;
let lastTried = 0;
/** The storey that was last looked at, which the next loose part probably belongs to. */
let lastStorey = 0;

function dropPreview() {
  preview?.stop();
  preview = null;
}

function current() {
  if (!state.joining) throw new Error("No room is being joined");
  return state.joining;
}

/** @param {Partial<Joining>} changes */
function change(changes) {
  if (state.joining) update({ joining: { ...state.joining, ...changes } });
}

/** @type {Edit | null} Puts the part aside, to be dragged from there. It is no proposal. */
let parking = null;

/** @param {Edit} proposal */
function propose(proposal) {
  if (!preview) {
    preview = new Preview((answer, asked) => {
      if (answer instanceof Error) return change({ note: answer.message, proposal: null });
      if ("changed" in answer)
        change({
          ghost: answer,
          proposal: asked === parking ? null : asked,
          note: answer.notice ?? "",
        });
    });
  }
  preview.show(proposal);
}

/**
 * @param {number[]} at
 * @param {boolean} snap
 * @returns {Edit}
 */
function placing([x, y], snap) {
  const { room, degrees } = current();
  return { op: "place_part", room, onto: currentHome().room, at: [x, y], degrees, snap };
}

function placeAside() {
  const home = currentHome();
  const corners = home.parts[home.part].rooms.flatMap((room) => room.corners);
  const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
  const { rooms } = partWith(home, current().room);
  const centre = vector(rooms.find(({ id }) => id === current().room)?.centre ?? [0, 0]);
  const reaches = rooms.flatMap((room) => room.corners.map((at) => centre.distanceTo(vector(at))));
  const below = Math.min(...ys) - Math.max(...reaches) - CLEARANCE;
  parking = placing([(Math.min(...xs) + Math.max(...xs)) / 2, below], true);
  target = home.part;
  if (partWith(home, current().room) !== home.parts[home.part]) propose(parking);
}

/** @param {Suggestion} suggestion */
async function trySuggestion({ index, photo, degrees }) {
  if (photo !== state.home?.photo) await lookAt({ photo });
  change({ degrees });
  propose({ op: "accept_placement", room: current().room, index });
}

/** @param {number} room */
export async function startJoining(room) {
  await settled();
  lastTried = room;
  const home = currentHome();
  const loose = await fetchRoom(currentRoom().id, { in_room: room });
  const suggestion = partWith(home, room).suggestions.find(({ likely }) => likely);
  const onStorey = !home.parts[home.part].loose;
  const storeys = storeysOf(home).filter(({ rooms }) => rooms.length);
  const storey = storeys.find((part) => part === home.parts[lastStorey]) ?? storeys[0];
  if (suggestion) await lookAt({ photo: suggestion.photo });
  else if (!onStorey) await lookAt({ in_room: storey.rooms[0].id });
  dropPreview();
  const blank = { doors: {}, degrees: 0, proposal: null, ghost: null, held: false, note: "" };
  target = currentHome().part;
  update({ tool: "join", selection: null, marks: null, joining: { loose, room, ...blank } });
  if (suggestion) await trySuggestion(suggestion);
  else placeAside();
}

/** The loose part after the one last tried, so that one that won't join blocks no other. */
export function joinNext() {
  const home = currentHome();
  const loose = home.parts.filter((part) => part.loose && part.rooms.length);
  const shown = !state.joining && loose.find((part) => part === home.parts[home.part]);
  const last = loose.findIndex(({ rooms }) => rooms.some(({ id }) => id === lastTried));
  const part = shown || loose[(last + 1) % loose.length];
  return startJoining(shown ? home.room : part.rooms[0].id);
}

/** @param {Edit} how */
async function join(how) {
  await edit(how, currentRoom(), { in_room: current().room });
  update({ tool: "select" });
  holdEnter();
}

export async function acceptProposal() {
  await preview?.answered();
  const { proposal } = current();
  if (!proposal) throw new Error("Drag the room to its place first");
  await join(proposal);
}

function ghostCentre() {
  const { ghost, room } = current();
  return ghost?.changed.find(({ id }) => id === room)?.centre;
}

/** @param {number} degrees */
export function turnGhost(degrees) {
  const centre = ghostCentre();
  change({ degrees: (current().degrees + degrees + 360) % 360 });
  if (!centre) return;
  const turned = placing(centre, state.snap);
  if (!current().proposal) parking = turned;
  propose(turned);
}

/** @type {(press: Press) => Gesture} */
export function dragGhost({ view, pressed }) {
  const [centre, grabbed] = [ghostCentre() ?? [0, 0], view.pointer(pressed).plan ?? [0, 0]];
  return {
    move(event, at) {
      const now = view.pointer(at).plan ?? grabbed;
      const moved = [0, 1].map((axis) => centre[axis] + now[axis] - grabbed[axis]);
      if (!current().held) change({ held: true });
      propose(placing(moved, snapping(event)));
    },
    end: () => change({ held: false }),
    cancel: () => change({ held: false }),
  };
}

/**
 * @param {"loose" | "fixed"} side
 * @param {Door} door
 */
export function chooseDoor(side, door) {
  /** @type {Joining["doors"]} */
  const doors = { ...current().doors, [side]: door };
  const { loose, fixed } = doors;
  change({ doors });
  if (!loose || !fixed) return;
  join({ op: "join_doors", door: loose, to: fixed }).catch((refusal) => {
    change({ doors: {}, note: messageOf(refusal) ?? "" });
    complain(refusal);
  });
}

/** @param {number} by */
async function stepLoosePhoto(by) {
  const { loose, room } = current();
  const photos = photosOf([partWith(currentHome(), room)]);
  const place = photos.findIndex(({ name }) => name === homeOf(loose)?.photo);
  const photo = photos.at((place + by) % photos.length)?.name;
  if (photo) change({ loose: await fetchRoom(loose.id, { photo }) });
}

async function makeStorey() {
  const rooms = partWith(currentHome(), current().room).rooms.map(({ id }) => id);
  await join({ op: "move_to_storey", rooms, onto: null });
}

watch(["home"], () => {
  const { home } = state;
  if (home && !home.parts[home.part].loose) lastStorey = home.part;
});

watch(["joining"], () => {
  const { joining, home } = state;
  document.body.classList.toggle("joining", joining !== null);
  if (!joining || !home) return;
  const { rooms, photos, suggestions, advice } = partWith(home, joining.room);
  const tried = joining.proposal?.op === "accept_placement" ? joining.proposal.index : -1;
  const offers = suggestions.map((suggestion) => ({ suggestion, on: suggestion.index === tried }));
  fill(byId("suggestions"), offers, ({ suggestion, on }) =>
    actionButton(suggestion.text, () => trySuggestion(suggestion), { "aria-pressed": String(on) }),
  );
  byId("join-title").textContent = rooms.map(({ title }) => title).join(", ");
  byId("loose-caption").textContent = photoCaption(homeOf(joining.loose) ?? home);
  byId("no-suggestions").hidden = suggestions.length > 0;
  byId("join-advice").textContent = advice;
  byId("join-note").textContent = joining.note;
  byId("skip-loose").hidden = home.parts.filter((part) => part.loose).length < 2;
  byId("loose-stepper").hidden = photos.length < 2;
  byId("join-here").toggleAttribute("disabled", !joining.proposal);
});

watch(["tool", "room"], () => {
  const { joining, room, tool, home } = state;
  if (!joining) return;
  if (tool !== "join" || !home || room?.revision !== joining.loose.revision) {
    dropPreview();
    update({ joining: null, tool: tool === "join" ? "select" : tool });
  } else if (home.part !== target) {
    dropPreview();
    change({ ghost: null, proposal: null, doors: { loose: joining.doors.loose } });
    placeAside();
  }
});

byId("loose-previous").onclick = () => stepLoosePhoto(-1).catch(complain);
byId("loose-next").onclick = () => stepLoosePhoto(1).catch(complain);
byId("skip-loose").onclick = () => joinNext().catch(complain);
byId("make-storey").onclick = () => makeStorey().catch(complain);
