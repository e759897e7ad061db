// What of a home is being looked at: one room, from one of its photos.

import { lookAt } from "../editing.js";
import { state } from "../store.js";

/** @import { HomeScene } from "#python" */

/** The open home, for what can't be done without one. */
export function currentHome() {
  if (!state.home) throw new Error("That needs a home. Join the photos into one first.");
  return state.home;
}

/** @param {HomeScene} home */
export const roomsOf = (home) => home.parts.flatMap((part) => part.rooms);

/** @param {HomeScene} home */
export const storeysOf = (home) => home.parts.filter((part) => !part.loose);

/** @type {(home: HomeScene, room: number) => import("#python").PartFacts} */
export function partWith(home, room) {
  return home.parts.find((part) => part.rooms.some(({ id }) => id === room)) ?? home.parts[0];
}

/** @param {HomeScene} home */
export function roomInFocus(home) {
  const { rooms } = home.parts[home.part];
  return rooms.find(({ id }) => id === home.room) ?? rooms[0];
}

/**
 * Names the photo on show, and says if its room has others.
 * @param {HomeScene} home
 */
export function photoCaption(home) {
  const own = home.parts[home.part].photos.filter(({ room }) => room === home.room);
  const place = own.findIndex(({ name }) => name === home.photo) + 1;
  const photo = own.length > 1 ? `${home.photo} (${place} of ${own.length})` : home.photo;
  return [...new Set([roomInFocus(home).title, photo])].filter(Boolean).join(" · ");
}

/**
 * Those that stand in a room, room by room.
 * @param {import("#python").PartFacts[]} parts
 */
export function photosOf(parts) {
  return parts.flatMap(({ rooms, photos }) =>
    rooms.flatMap(({ id }) => photos.filter(({ room }) => room === id)),
  );
}

/** @param {number} by */
export async function stepPhoto(by) {
  const home = currentHome();
  const photos = photosOf(home.parts);
  const next = photos[photos.findIndex(({ name }) => name === home.photo) + by];
  if (next) await lookAt({ photo: next.name });
}
