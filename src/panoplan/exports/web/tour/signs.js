// What is drawn over the main view: spots on the floor, doors and names. And what a click does.

import { byId, html, pathData, svg } from "../dom.js";
import { distance, towards, vector } from "../space.js";
import { cheapest, doorAlong, linkTowards } from "./choosing.js";

/**
 * @import { TourLink } from "#python"
 * @import { Spot } from "../dom.js"
 * @import { Stage } from "./stage.js"
 * @import { Visit } from "./visit.js"
 */

const RING_RADIUS = 0.19;
const RING = Array.from({ length: 28 }, (_, step) => towards((step * Math.PI) / 14, 0));
const FURTHEST_CLICK = 8; // Metres.
const ON_A_SPOT = 0.5;
const REST_MILLISECONDS = 250;

export class Signs {
  #visit;
  #stage;
  /** @type {{ element: HTMLElement, at: number[], size: number[] }[]} */
  #signs = [];
  /** @type {Spot | null} */
  #hover = null;
  #resting = 0;

  /**
   * @param {Visit} visit
   * @param {Stage} stage
   */
  constructor(visit, stage) {
    this.#visit = visit;
    this.#stage = stage;
    stage.decorate = () => this.#marks();
    stage.onPress = () => ({ click: (_, at) => this.#click(at) });
    stage.element.addEventListener("pointermove", (event) => {
      const isHovering = event.pointerType === "mouse" && !event.buttons;
      this.#hover = isHovering ? stage.positionOf(event) : null;
      stage.redraw(false);
    });
    stage.element.addEventListener("pointerleave", () => {
      this.#hover = null;
      stage.redraw(false);
    });
  }

  /** Those of the visitor's stop whose place is known. The storey switch serves for the others. */
  get links() {
    const { stop, tour } = this.#visit;
    const isPlaced = (/** @type {TourLink} */ { kind, to }) =>
      kind !== "jump" || (tour.stops[to].level === stop?.level && !tour.levels[stop.level].loose);
    return stop?.links.filter(isPlaced) ?? [];
  }

  get #floor() {
    return this.#visit.tour.levels[this.#visit.level].bounds[0][2];
  }

  /** Makes the names for the visitor's new place. */
  update() {
    const visit = this.#visit;
    const { stops, levels } = visit.tour;
    /** @type {(kind: string, text: string, at: number[], onclick: () => void) => any} */
    const sign = (kind, text, at, onclick) => ({
      element: html("button", { class: `sign ${kind}`, dir: "auto", onclick }, text),
      at,
    });
    const ways = this.links
      .filter(({ kind }) => kind !== "walk")
      .map((link) => sign(link.kind, link.text, link.at, () => visit.follow(() => link)));
    const rooms = levels[visit.level].rooms
      .filter(({ name }) => name)
      .map(({ name, middle: [x, y, z], stop }) =>
        sign("room", name, [x, y, z + 1], () => stop !== null && visit.goTo(stops[stop])),
      );
    this.#signs = visit.isMoving ? [] : { walk: ways, house: rooms, plan: [] }[visit.mode];
    byId("signs").replaceChildren(...this.#signs.map(({ element }) => element));
    for (const made of this.#signs)
      made.size = [made.element.offsetWidth, made.element.offsetHeight];
  }

  /** The nearer of two names that would overlap is shown. */
  place() {
    const eye = this.#stage.eye.position.toArray();
    /** @type {{ spot: Spot, size: number[] }[]} */
    const taken = [];
    const nearestFirst = this.#signs.toSorted((a, b) => distance(a.at, eye) - distance(b.at, eye));
    for (const { element, at, size } of nearestFirst) {
      const spot = this.#stage.toScreen(at);
      const covers = (/** @type {(typeof taken)[0]} */ other) =>
        spot?.every(
          (value, axis) => 2 * Math.abs(value - other.spot[axis]) < size[axis] + other.size[axis],
        );
      // A way out must never be hidden, so it steps down instead.
      while (spot && this.#visit.mode === "walk" && taken.some(covers)) spot[1] += 4;
      const isShown = spot && !taken.some(covers);
      element.style.visibility = isShown ? "visible" : "hidden";
      if (!isShown) continue;
      taken.push({ spot, size });
      element.style.translate = `${spot[0] - size[0] / 2}px ${spot[1] - size[1] / 2}px`;
    }
  }

  /** @param {Spot} at */
  #linkAt(at) {
    const { stop } = this.#visit;
    if (!stop) return undefined;
    const ray = this.#stage.eye.rayThrough(at);
    const floor = this.#stage.pointOn(at, this.#floor);
    const spot = this.links.find(
      (link) => link.kind === "walk" && floor && floor.distanceTo(vector(link.at)) < ON_A_SPOT,
    );
    const [x, y] = stop.viewpoint.position;
    const reach = Math.min(floor ? Math.hypot(floor.x - x, floor.y - y) : Infinity, FURTHEST_CLICK);
    const bearing = Math.atan2(ray.x, ray.y);
    return spot ?? doorAlong(stop, ray) ?? linkTowards(stop, this.links, bearing, reach);
  }

  /** @param {Spot} at */
  #stopAt(at) {
    const { tour, level } = this.#visit;
    const floor = this.#stage.pointOn(at, this.#floor);
    if (!floor) return undefined;
    const away = (/** @type {number[]} */ [x, y]) => Math.hypot(floor.x - x, floor.y - y);
    const near = tour.stops.filter(
      (stop) => stop.level === level && away(stop.viewpoint.position) < FURTHEST_CLICK / 2,
    );
    return cheapest(near, (stop) => away(stop.viewpoint.position));
  }

  /** @param {Spot} at */
  #click(at) {
    const visit = this.#visit;
    if (visit.mode === "walk") return visit.follow(() => this.#linkAt(at));
    const stop = this.#stopAt(at);
    if (stop) visit.goTo(stop);
  }

  /** @type {(point: number[], className: string, radius?: number) => import("../dom.js").Drawn} */
  #ring([x, y], className, radius = RING_RADIUS) {
    const spots = RING.map((step) =>
      this.#stage.toScreen([x + radius * step.x, y + radius * step.y, this.#floor]),
    );
    return svg("path", { class: className, d: spots.includes(null) ? "" : pathData(spots, true) });
  }

  #marks() {
    const [visit, stage, hover] = [this.#visit, this.#stage, this.#hover];
    clearTimeout(this.#resting);
    if (visit.isMoving) return [];
    if (visit.mode !== "walk") {
      const chosen = hover && this.#stopAt(hover);
      stage.element.classList.toggle("leads", Boolean(chosen));
      return visit.tour.stops
        .filter(({ level }) => level === visit.level)
        .map((stop) => {
          const isLit = stop === chosen || stop === visit.stop;
          return this.#ring(stop.viewpoint.position, isLit ? "spot chosen" : "spot");
        });
    }
    const chosen = hover && this.#linkAt(hover);
    const likely =
      chosen ?? (visit.stop && linkTowards(visit.stop, this.links, stage.pose.longitude));
    if (likely) this.#resting = setTimeout(() => visit.prepare(likely), REST_MILLISECONDS);
    stage.element.classList.toggle("leads", Boolean(chosen));
    const marks = this.links
      .filter(({ kind }) => kind === "walk")
      .map((link) => this.#ring(link.at, link.to === chosen?.to ? "spot chosen" : "spot"));
    const corners = chosen?.door?.map((corner) => stage.toScreen(corner));
    if (corners && !corners.includes(null)) {
      marks.push(svg("path", { class: "doorway", d: pathData(corners, true) }));
    }
    return marks;
  }
}
