// Where the visitor is, and the moves that take them elsewhere.

import { MathUtils, QuadraticBezierCurve3 } from "three";
import { clamp, distance, vector } from "../space.js";
import { decode, Pictures } from "./pictures.js";

/**
 * @import { TourData, TourLink, TourStop } from "#python"
 * @import { Cast } from "./house.js"
 * @import { Stage } from "./stage.js"
 * @typedef {"walk" | "house" | "plan"} Mode
 */

const [FADE, FLIGHT] = [450, 1200]; // Milliseconds.
const AT_A_STOP = { distance: 0, latitude: -0.12, zoom: 1 };
const OVER_A_CORNER = 0.5;

export class Visit {
  /** @type {Mode} */
  mode = "walk";
  /** @type {TourStop | null} */
  stop = null;
  /** The level on show, which in a walk is the stop's. */
  level = 0;
  isMoving = false;
  /** Called when any of those has changed. */
  onChange = () => {};
  /** @type {(error: unknown) => void} */
  onError = () => {};

  #stage;
  /** @type {string[]} */
  #inUse = [];
  #pictures = new Pictures((id) => this.#inUse.includes(id));
  /** @type {Promise<void> | undefined} */
  #houseTexture;
  /** @type {(() => Promise<void>) | null} */
  #next = null;

  /**
   * @param {TourData} tour
   * @param {Stage} stage
   */
  constructor(tour, stage) {
    this.tour = tour;
    this.#stage = stage;
  }

  /** With every photo hidden, there is only the doll's house. */
  start() {
    const { first, stops } = this.tour;
    return this.#move(async () => {
      const { pose } = this.#stage;
      if (first === null) {
        this.mode = "house";
        Object.assign(pose, this.#stage.overview(0), { longitude: OVER_A_CORNER });
        return;
      }
      const stop = stops[first];
      this.#stage.casts = await this.#castsOf(stop);
      this.#arrive(stop);
      Object.assign(pose, { centre: vector(stop.viewpoint.position), longitude: stop.bearing });
    });
  }

  /**
   * Decodes a photo that is likely to be wanted next.
   * @param {TourLink} link
   */
  prepare(link) {
    this.#pictures.get(this.tour.stops[link.to].viewpoint.photo).catch(() => {});
  }

  /**
   * The link is chosen when the move starts, which may be after the one under way.
   * @param {() => TourLink | undefined} choose
   */
  follow(choose) {
    return this.#move(async () => {
      const link = choose();
      if (!link) return;
      const stop = this.tour.stops[link.to];
      await (link.kind === "walk" || link.kind === "door"
        ? this.#walk(stop, link)
        : this.#fade(stop));
    });
  }

  /**
   * From any view.
   * @param {TourStop} stop
   */
  goTo(stop) {
    return this.#move(() => this.#enter(stop));
  }

  /** @param {Mode} mode */
  setMode(mode) {
    return this.#move(async () => {
      if (mode === this.mode) return;
      if (mode === "plan") this.mode = mode;
      else if (mode === "house") await this.#flyOut();
      else await this.#enter(this.#stopOn(this.level));
    });
  }

  /** @param {number} level */
  setLevel(level) {
    return this.#move(async () => {
      if (level === this.level || !this.tour.levels[level]) return;
      const stop = this.#stopOn(level);
      if (this.mode === "walk" && stop?.level === level) return this.#fade(stop);
      this.level = level;
      if (this.mode !== "plan") await this.#flyOut();
    });
  }

  /**
   * The visitor's own, or the nearest above or below. A level that has none gives their own.
   * @param {number} level
   */
  #stopOn(level) {
    const { stop } = this;
    if (!stop || stop.level === level) return stop;
    const away = (/** @type {TourStop} */ other) =>
      distance(other.viewpoint.position, stop.viewpoint.position);
    const there = this.tour.stops.filter((other) => other.level === level);
    return there.sort((one, other) => away(one) - away(other))[0] ?? stop;
  }

  /**
   * One move at a time. Of those asked for meanwhile, the last is made.
   * @param {() => Promise<void>} move
   */
  async #move(move) {
    this.#next = move;
    if (this.isMoving) return;
    this.isMoving = true;
    while (this.#next) {
      const next = this.#next;
      this.#next = null;
      await next().catch(this.onError);
    }
    this.isMoving = false;
    this.onChange();
    this.#stage.redraw();
  }

  /**
   * None if the stop has no picture.
   * @param {TourStop} stop
   * @returns {Promise<Cast[]>}
   */
  async #castsOf({ viewpoint }) {
    this.#inUse = [viewpoint.photo, this.stop?.viewpoint.photo ?? ""];
    const texture = await this.#pictures.get(viewpoint.photo);
    return texture ? [{ texture, viewpoint, opacity: 1 }] : [];
  }

  /** @param {TourStop} stop */
  #arrive(stop) {
    this.stop = stop;
    this.mode = "walk";
    this.level = this.#stage.level = stop.level;
    this.onChange();
  }

  /** @param {TourStop | null} stop */
  async #enter(stop) {
    if (!stop) return;
    if (this.#stage.pose.distance) return this.#flyIn(stop);
    if (stop === this.stop) return this.#arrive(stop);
    return this.#fade(stop);
  }

  /**
   * Both photos are cast onto the rooms, so that walls and doors stay where they are.
   * @param {TourStop} stop
   * @param {TourLink} link
   */
  async #walk(stop, link) {
    const stage = this.#stage;
    const [before, after] = [stage.casts, await this.#castsOf(stop)];
    const [from, to] = [stage.pose.centre, vector(stop.viewpoint.position)];
    const middle = from.clone().lerp(to, 0.5);
    const isInSight = this.stop?.links.some((way) => way.kind === "walk" && way.to === link.to);
    // This control point takes the curve through the door, halfway along.
    const bend = vector(link.at).setZ(middle.z).multiplyScalar(2).sub(middle);
    const path = new QuadraticBezierCurve3(from, isInSight ? middle : bend, to);
    this.#arrive(stop);
    // A walk keeps its heading, unless it would end with the visitor's nose to a wall.
    const turns = MathUtils.euclideanModulo(stage.pose.longitude / (2 * Math.PI) + 0.5, 1);
    const isBlind = stop.blind[Math.floor(turns * stop.blind.length)];
    const goal = isBlind ? { zoom: 1, longitude: stop.bearing } : { zoom: 1 };
    await stage.glide(goal, clamp(500 + 170 * path.getLength(), 600, 1500), (share) => {
      stage.pose.centre = path.getPoint(share);
      const opacity = MathUtils.smoothstep(share, 0.15, 0.85);
      stage.casts = [...before, ...after.map((cast) => ({ ...cast, opacity }))];
    });
    stage.pose.centre = to;
    stage.casts = after;
  }

  /**
   * To a stop that no known way leads to, facing its best view.
   * @param {TourStop} stop
   */
  async #fade(stop) {
    const stage = this.#stage;
    const after = await this.#castsOf(stop);
    const { position } = stop.viewpoint;
    // The old photo is carried along, and turned so that it seems not to move.
    const turn = stop.bearing - stage.pose.longitude;
    const before = stage.casts.map((cast) => ({
      ...cast,
      viewpoint: { ...cast.viewpoint, position, heading: cast.viewpoint.heading + turn },
    }));
    Object.assign(stage.pose, { centre: vector(position), longitude: stop.bearing });
    this.#arrive(stop);
    await stage.glide(AT_A_STOP, FADE, (opacity) => {
      stage.casts = [...before, ...after.map((cast) => ({ ...cast, opacity }))];
    });
    stage.casts = after;
  }

  /** @param {TourStop} stop */
  async #flyIn(stop) {
    const stage = this.#stage;
    const casts = await this.#castsOf(stop);
    const goal = { ...AT_A_STOP, centre: vector(stop.viewpoint.position), longitude: stop.bearing };
    this.#arrive(stop);
    await stage.glide(goal, FLIGHT, () => this.#castNearby(casts));
  }

  async #flyOut() {
    const stage = this.#stage;
    const { texture } = this.tour;
    if (texture)
      this.#houseTexture ??= decode(texture).then((made) => stage.house.setTexture(made));
    await this.#houseTexture;
    const casts = stage.level === this.level ? stage.casts : [];
    const time = stage.pose.distance ? FADE : FLIGHT;
    this.mode = "house";
    stage.level = this.level;
    this.onChange();
    await stage.glide(stage.overview(this.level), time, () => this.#castNearby(casts));
    stage.casts = [];
  }

  /**
   * A photo takes the place of the doll's house as the eye nears where it was taken.
   * @param {Cast[]} casts
   */
  #castNearby(casts) {
    const opacity = 1 - MathUtils.smoothstep(this.#stage.pose.distance, 0.1, 2.5);
    this.#stage.casts = casts.map((cast) => ({ ...cast, opacity }));
  }
}
