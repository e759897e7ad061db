// What the page calls each kind of thing.

/** @import { EditorScene, FixtureHandle } from "#python" */

/** @type {Record<FixtureHandle["kind"], string>} */
export const FIXTURES = {
  wc: "WC",
  basin: "Basin",
  bath: "Bath",
  shower: "Shower",
  kitchen_units: "Kitchen units",
  stairs: "Stairs",
};

/** @type {Record<NonNullable<EditorScene["type"]>, string>} */
export const ROOM_TYPES = {
  living: "Living room",
  dining: "Dining room",
  kitchen: "Kitchen",
  bedroom: "Bedroom",
  bathroom: "Bathroom",
  hall: "Hall",
  closet: "Closet",
  utility: "Utility room",
  office: "Office",
  stairs: "Stairs",
  garage: "Garage",
  balcony: "Balcony",
};

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
