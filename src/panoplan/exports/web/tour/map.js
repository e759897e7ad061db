// The plan, small or large, with the stops and the way that the visitor looks.

import { byId, svg } from "../dom.js";
import { PlanView } from "../plan-view.js";
import { distance } from "../space.js";
import { cheapest } from "./choosing.js";

/**
 * @import { Stage } from "./stage.js"
 * @import { Visit } from "./visit.js"
 */

const CLICK_PIXELS = 60;

export class TourMap {
  #view = new PlanView(byId("plan"));
  #visit;
  #stage;
  #shown = "";

  /**
   * @param {Visit} visit
   * @param {Stage} stage
   */
  constructor(visit, stage) {
    this.#visit = visit;
    this.#stage = stage;
    this.#view.decorate = () => this.#marks();
    this.#view.onPress = () => ({
      click: (_, at) => {
        const nearest = cheapest(this.#spots(), ({ spot }) => distance(spot, at));
        if (nearest && distance(nearest.spot, at) < CLICK_PIXELS) visit.goTo(nearest.stop);
      },
    });
  }

  update() {
    const { tour, level, mode } = this.#visit;
    const { plan } = tour.levels[level];
    if (this.#shown !== `${level} ${mode}`) {
      const figures = plan.figures.filter(({ role }) => role !== "leader");
      this.#view.setScene(mode === "plan" ? plan : { ...plan, figures, labels: [] });
      this.#view.reset();
    }
    this.#shown = `${level} ${mode}`;
    this.redraw();
  }

  redraw() {
    this.#view.redraw(false);
  }

  #spots() {
    const { tour, level } = this.#visit;
    return tour.stops
      .filter((stop) => stop.level === level)
      .map((stop) => ({ stop, spot: this.#view.toScreen(stop.viewpoint.position) }));
  }

  #marks() {
    const { stop, level, mode } = this.#visit;
    const { pose, eye } = this.#stage;
    const size = mode === "plan" ? 4.5 : 2.5;
    const dots = this.#spots().map(({ spot: [cx, cy] }) =>
      svg("circle", { class: "stop", cx, cy, r: size }),
    );
    if (stop?.level !== level) return dots;
    const [x, y] = this.#view.toScreen(pose.distance ? stop.viewpoint.position : [...pose.centre]);
    const half = Math.atan(Math.tan((eye.fov * Math.PI) / 360) * eye.aspect);
    const reach = 11 * size;
    const [right, up] = [reach * Math.sin(half), reach * Math.cos(half)];
    const cone = `M0 0L${-right} ${-up}A${reach} ${reach} 0 0 1 ${right} ${-up}Z`;
    const transform = `translate(${x} ${y}) rotate(${(pose.longitude * 180) / Math.PI})`;
    const visitor = svg(
      "g",
      { class: "visitor", transform },
      svg("circle", { r: size + 2.5 }),
      !pose.distance && svg("path", { d: cone }),
    );
    return [...dots, visitor];
  }
}
