// Which way a click or a key means.

import { Ray, Vector3 } from "three";
import { vector } from "../space.js";
import { wrapped } from "./stage.js";

/** @import { TourLink, TourStop } from "#python" */

const WIDEST_MISS = 0.7; // Radians.
const METRES_PER_RADIAN = 12;

/**
 * @template Thing
 * @param {Thing[]} things
 * @param {(thing: Thing) => number} cost
 * @returns {Thing | undefined}
 */
export const cheapest = (things, cost) => things.toSorted((one, two) => cost(one) - cost(two))[0];

/**
 * The link that leads most nearly along a bearing, and `reach` metres along it.
 * @param {TourStop} stop
 * @param {TourLink[]} links
 * @param {number} bearing
 */
export function linkTowards(stop, links, bearing, reach = 0) {
  const ways = links.map((link) => {
    const { x, y } = vector(link.at).sub(vector(stop.viewpoint.position));
    return { link, miss: Math.abs(wrapped(Math.atan2(x, y) - bearing)), far: Math.hypot(x, y) };
  });
  const ahead = ways.filter(({ miss }) => miss < WIDEST_MISS);
  return cheapest(ahead, ({ miss, far }) => miss * METRES_PER_RADIAN + Math.abs(far - reach))?.link;
}

/**
 * The link whose doorway a ray from the stop passes through.
 * @param {TourStop} stop
 * @param {Vector3} direction
 */
export function doorAlong(stop, direction) {
  const ray = new Ray(vector(stop.viewpoint.position), direction);
  return stop.links.find(({ door }) => {
    if (!door) return false;
    const [first, second, third, fourth] = door.map(vector);
    const hits = (/** @type {Vector3} */ corner) =>
      ray.intersectTriangle(first, corner, third, false, new Vector3());
    return hits(second) ?? hits(fourth);
  });
}
