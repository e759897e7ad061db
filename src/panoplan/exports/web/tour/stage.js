// The tour's main view: a look around from a stop, or down on the doll's house.

import { Box3, MathUtils, Vector3 } from "three";
import { Canvas } from "../canvas.js";
import { clamp, Eye, towards, vector } from "../space.js";
import { View } from "../view.js";
import { House } from "./house.js";

/**
 * @import { TourLevel } from "#python"
 * @import { Spot } from "../dom.js"
 * @import { Cast } from "./house.js"
 * @typedef {object} Pose
 * @property {Vector3} centre What the eye turns about.
 * @property {number} distance From the eye to the centre: 0 at a stop.
 * @property {number} longitude
 * @property {number} latitude
 * @property {number} zoom
 */

const TURN = 2 * Math.PI;
const [HOUSE_TILT, HOUSE_ZOOM] = [-0.85, 2.2];
const STEEPEST = 1.35;
const COAST_MILLISECONDS = 260;
const prefersStill = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {number} angle */
export const wrapped = (angle) => MathUtils.euclideanModulo(angle + Math.PI, TURN) - Math.PI;

/** @extends {View<TourLevel[]>} */
export class Stage extends View {
  /** @type {Pose} */
  pose = { centre: new Vector3(), distance: 0, longitude: 0, latitude: -0.12, zoom: 1 };
  /** @type {Cast[]} */
  casts = [];
  level = 0;
  eye = Object.assign(new Eye(), { near: 0.05, far: 1000 });
  /** Called after each picture. */
  onDrawn = () => {};

  #canvas = new Canvas(this, true);
  /** Pixels per millisecond, of the last drag. */
  #speed = [0, 0];
  #draggedAt = 0;
  #coasting = 0;

  /**
   * @param {HTMLElement} element
   * @param {TourLevel[]} levels
   */
  constructor(element, levels) {
    super(element);
    this.house = new House(levels);
    [this.width, this.height] = [element.clientWidth, element.clientHeight];
    this.setScene(levels);
    element.addEventListener("pointerdown", () => this.#halt());
    element.addEventListener("pointerup", () => this.#coast());
  }

  /** @param {number} zoom */
  #focal(zoom) {
    return zoom * Math.max(this.width / 2.3, this.height / 2.1, 1);
  }

  /** @type {View["pan"]} */
  pan(right, down) {
    const now = performance.now();
    const time = Math.max(now - this.#draggedAt, 8);
    this.#speed = [right, down].map((step, axis) => (this.#speed[axis] + step / time) / 2);
    this.#draggedAt = now;
    this.#drag(right, down);
  }

  /** @type {(right: number, down: number) => void} */
  #drag(right, down) {
    const rate = this.pose.distance ? -0.007 : 1 / this.#focal(this.pose.zoom);
    this.turn(-right * rate, down * rate);
  }

  /** @type {(right: number, up: number) => void} */
  turn(right, up) {
    const { pose } = this;
    pose.longitude += right;
    pose.latitude = clamp(pose.latitude + up, -STEEPEST, pose.distance ? -0.1 : STEEPEST);
    this.redraw();
  }

  /** @param {number} factor */
  zoom(factor) {
    const { pose } = this;
    const [least, most] = pose.distance ? [0.6 * HOUSE_ZOOM, 5 * HOUSE_ZOOM] : [0.75, 4];
    pose.zoom = clamp(pose.zoom * factor, least, most);
    this.redraw();
  }

  #halt() {
    cancelAnimationFrame(this.#coasting);
    this.#speed = [0, 0];
  }

  /** A flick goes on turning for a moment. */
  #coast() {
    let last = performance.now();
    if (last - this.#draggedAt > 60 || prefersStill.matches) return;
    const step = () => {
      const kept = Math.exp((last - (last = performance.now())) / COAST_MILLISECONDS);
      const [right, down] = this.#speed.map((speed) => speed * COAST_MILLISECONDS * (1 - kept));
      this.#drag(right, down);
      this.#speed = this.#speed.map((speed) => speed * kept);
      if (Math.hypot(...this.#speed) > 0.01) this.#coasting = requestAnimationFrame(step);
    };
    cancelAnimationFrame(this.#coasting);
    this.#coasting = requestAnimationFrame(step);
  }

  /**
   * The pose from which a level and those under it fill the view, however it is turned.
   * @param {number} level
   * @returns {Omit<Pose, "longitude">}
   */
  overview(level) {
    const corners = this.house.stack(level).flatMap(({ bounds }) => bounds.map(vector));
    const box = new Box3().setFromPoints(corners);
    const radius = box.getSize(new Vector3()).length() / 2;
    const room = Math.min(this.width * 0.53, this.height * 0.42);
    const distance = radius * Math.hypot(1, this.#focal(HOUSE_ZOOM) / Math.max(room, 1));
    const centre = box.getCenter(new Vector3());
    // The controls cover the foot of the view.
    centre.z -= 0.15 * radius;
    return { centre, distance, latitude: HOUSE_TILT, zoom: HOUSE_ZOOM };
  }

  /**
   * Moves smoothly. What `goal` leaves out stays in the visitor's hands.
   * @param {Partial<Pose>} goal
   * @param {number} milliseconds
   * @param {(share: number) => void} each Called for each picture, with how far the move has got.
   */
  async glide(goal, milliseconds, each = () => {}) {
    this.#halt();
    const from = { ...this.pose };
    if (goal.longitude !== undefined) {
      goal = { ...goal, longitude: from.longitude + wrapped(goal.longitude - from.longitude) };
    }
    // The first picture hands new photos to the graphics card, which takes a while.
    each(1e-3);
    this.redraw();
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    for (let share = 0; share < 1;) {
      const elapsed = prefersStill.matches ? milliseconds : performance.now() - start;
      share = MathUtils.smoothstep(elapsed, 0, milliseconds);
      const { centre, ...numbers } = goal;
      if (centre) this.pose.centre = share < 1 ? from.centre.clone().lerp(centre, share) : centre;
      for (const key of /** @type {(keyof typeof numbers)[]} */ (Object.keys(numbers))) {
        this.pose[key] = MathUtils.lerp(from[key], numbers[key] ?? 0, share);
      }
      each(share);
      this.redraw();
      await new Promise(requestAnimationFrame);
    }
  }

  /** @type {View["toScreen"]} */
  toScreen(point) {
    return this.eye.toScreen(vector(point));
  }

  /**
   * Where the view meets a level plane, if it does.
   * @param {Spot} at
   * @param {number} height
   */
  pointOn(at, height) {
    const ray = this.eye.rayThrough(at);
    const length = (height - this.eye.position.z) / ray.z;
    return length > 0 && length < Infinity ? ray.setLength(length).add(this.eye.position) : null;
  }

  drawPicture() {
    const { centre, distance, longitude, latitude, zoom } = this.pose;
    const ahead = towards(longitude, latitude);
    this.eye.near = Math.max(0.05, distance / 50);
    this.eye.aim(this, centre.clone().addScaledVector(ahead, -distance), ahead, this.#focal(zoom));
    this.house.arrange(this.level, this.casts, this.eye.position);
    this.#canvas.show(this.house, this.eye);
    this.onDrawn();
  }
}
