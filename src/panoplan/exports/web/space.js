// Directions in a room or a storey, where X is right, Y is ahead and Z is up.

import { MathUtils, PerspectiveCamera, Vector3 } from "three";

/** @import { Spot } from "./dom.js" */

export const { clamp } = MathUtils;
export const UP = new Vector3(0, 0, 1);

/** @param {number[]} point */
export const vector = ([x, y, z = 0]) => new Vector3(x, y, z);

/** @type {(from: number[], to: number[]) => number} */
export const distance = (from, to) => vector(from).distanceTo(vector(to));

/** @type {(from: number[], to: number[]) => number[]} */
export const midway = (from, to) => from.map((value, axis) => (value + to[axis]) / 2);

/**
 * A point of a plan with `angle` added to its longitude.
 * @param {number[]} point
 * @param {number} angle
 * @returns {[number, number]}
 */
export function turned(point, angle) {
  const { x, y } = vector(point).applyAxisAngle(UP, -angle);
  return [x, y];
}

/**
 * @param {number} longitude Clockwise from +Y.
 * @param {number} latitude
 */
export function towards(longitude, latitude) {
  const flat = Math.cos(latitude);
  return new Vector3(Math.sin(longitude) * flat, Math.cos(longitude) * flat, Math.sin(latitude));
}

/** A camera that speaks in a view's pixels. */
export class Eye extends PerspectiveCamera {
  #size = [1, 1];

  /**
   * @param {{ width: number, height: number }} view
   * @param {Vector3} position
   * @param {Vector3} ahead
   * @param {number} focal In pixels.
   */
  aim({ width, height }, position, ahead, focal) {
    this.#size = [width, height];
    this.aspect = width / height;
    this.fov = MathUtils.radToDeg(2 * Math.atan(height / 2 / focal));
    this.up = UP;
    this.position.copy(position);
    this.lookAt(ahead.clone().add(position));
    this.updateProjectionMatrix();
    this.updateMatrixWorld();
    return this;
  }

  /**
   * Null for a point behind the camera, or all but beside it.
   * @param {Vector3} point
   * @returns {Spot | null}
   */
  toScreen(point) {
    const seen = point.clone().applyMatrix4(this.matrixWorldInverse);
    if (-seen.z <= 0.1 * seen.length()) return null;
    const { x, y } = seen.applyMatrix4(this.projectionMatrix);
    return [((1 + x) * this.#size[0]) / 2, ((1 - y) * this.#size[1]) / 2];
  }

  /** @param {Spot} spot */
  rayThrough([x, y]) {
    const onScreen = new Vector3((2 * x) / this.#size[0] - 1, 1 - (2 * y) / this.#size[1], 0.5);
    return onScreen.unproject(this).sub(this.position).normalize();
  }
}
