// The dimensioned plan, drawn from the same primitives as the SVG, the PDF and the DXF.

import { draw, pathData, svg, svgElement } from "./dom.js";
import { clamp, midway, turned } from "./space.js";
import { View } from "./view.js";

/**
 * @import { Figure, Paint, PlanLabel, PlanScene, Pointer } from "#python"
 * @import { Spot } from "./dom.js"
 */

const MARGIN = 10;
const PIXELS_PER_MILLIMETRE = 4; // Line weights are given for paper.
const [SMALLEST_TEXT, LARGEST_TEXT] = [10, 14];

/** @extends {View<PlanScene>} */
export class PlanView extends View {
  /** Pixels to the metre. */
  scale = 1;

  #drawing = svgElement("svg", "drawing");
  #centre = [0, 0];
  #fittedSize = "";
  #holdStill = false;
  #moved = false;

  /** @param {HTMLElement} element */
  constructor(element) {
    super(element);
    Object.assign(this.#drawing, { role: "img", ariaLabel: "Floor plan" });
    element.prepend(this.#drawing);
  }

  /**
   * With `holdStill`, as during a drag, the plan is not fitted to the view again.
   * @param {PlanScene | null} plan
   */
  setScene(plan, holdStill = false) {
    this.#holdStill = holdStill;
    super.setScene(plan);
  }

  reset() {
    this.#moved = false;
    this.#fittedSize = "";
    this.redraw();
  }

  /**
   * Some of the plan always stays in sight.
   * @type {View["pan"]}
   */
  pan(right, down) {
    if (!this.scene) return;
    const [low, high] = this.scene.bounds;
    const moved = [this.#centre[0] - right / this.scale, this.#centre[1] + down / this.scale];
    const slack = [this.width, this.height].map((side) => side / 4 / this.scale);
    this.#moved = true;
    this.#centre = moved.map((value, axis) =>
      clamp(value, low[axis] - slack[axis], high[axis] + slack[axis]),
    );
  }

  /** @type {View["zoom"]} */
  zoom(factor, at) {
    const under = this.#onPaper(at);
    this.scale = clamp(this.scale * factor, 1, 5000);
    const now = this.#place(under);
    this.pan(at[0] - now[0], at[1] - now[1]);
  }

  /** @param {number[]} point */
  toScreen(point) {
    return this.#place(turned(point, this.scene?.turn ?? 0));
  }

  /** @param {Spot} at */
  pointAt(at) {
    return turned(this.#onPaper(at), -(this.scene?.turn ?? 0));
  }

  /**
   * @param {Spot} at
   * @returns {Pointer}
   */
  pointer(at) {
    return { plan: this.pointAt(at) };
  }

  drawPicture() {
    const plan = this.scene;
    if (!plan) return draw(this.#drawing, []);
    if (!this.#holdStill && !this.#moved) this.#fit(plan.bounds);
    // Text stops shrinking with the plan, and an area would then run into its name.
    const isCrowded = plan.text_size * this.scale < 0.75 * SMALLEST_TEXT;
    const labels = plan.labels.filter(({ role }) => !(isCrowded && role === "area"));
    draw(this.#drawing, [
      ...plan.figures.map((figure) => this.#figure(figure, plan.styles[figure.role])),
      ...labels.map((label) => this.#label(label, plan)),
    ]);
  }

  /**
   * A small edit leaves the plan where it is, under the pointer.
   * @param {number[][]} bounds
   */
  #fit([low, high]) {
    const scale = Math.min(
      (this.width - 2 * MARGIN) / (high[0] - low[0]),
      (this.height - 2 * MARGIN) / (high[1] - low[1]),
    );
    const [[left, bottom], [right, top]] = [this.#place(low), this.#place(high)];
    const inside = left >= 0 && top >= 0 && right <= this.width && bottom <= this.height;
    const size = `${this.width}×${this.height}`;
    if (size === this.#fittedSize && inside && this.scale > 0.85 * scale) return;
    this.#fittedSize = size;
    this.scale = Math.max(scale, 0.001);
    this.#centre = midway(low, high);
  }

  /** @param {number[]} point */
  #place([x, y]) {
    const [right, up] = [x - this.#centre[0], y - this.#centre[1]];
    return [this.width / 2 + right * this.scale, this.height / 2 - up * this.scale];
  }

  /** @param {Spot} spot */
  #onPaper([x, y]) {
    const [right, up] = [x - this.width / 2, this.height / 2 - y];
    return [this.#centre[0] + right / this.scale, this.#centre[1] + up / this.scale];
  }

  /**
   * @param {Figure} figure
   * @param {Paint} paint
   */
  #figure({ role, closed, runs }, { fill, stroke, width, dash }) {
    const placed = runs.map((run) => run.map((point) => this.#place(point)));
    return svg("path", {
      "data-role": role,
      d: placed.map((run) => pathData(run, closed)).join(""),
      fill: fill ?? "none",
      "fill-rule": "evenodd",
      stroke,
      "stroke-width": width * PIXELS_PER_MILLIMETRE,
      "stroke-dasharray": dash.map((length) => length * PIXELS_PER_MILLIMETRE).join(" ") || null,
    });
  }

  /**
   * @param {PlanLabel} label
   * @param {PlanScene} plan
   */
  #label({ role, text, position, size, angle, anchor, wall }, plan) {
    const [x, y] = this.#place(position);
    const usual = clamp(plan.text_size * this.scale, SMALLEST_TEXT, LARGEST_TEXT);
    const pixels = (size / plan.text_size) * usual;
    const { fill, bold } = plan.text_styles[role];
    const attributes = {
      "data-role": role,
      "data-part": wall === undefined ? null : "length",
      "data-index": wall,
      transform: `translate(${x.toFixed(1)} ${y.toFixed(1)}) rotate(${-angle.toFixed(1)})`,
      y: ((plan.cap_height * pixels) / 2).toFixed(1),
      "font-size": Math.round(pixels * 2) / 2,
      "font-weight": bold && "bold",
      "text-anchor": anchor,
      fill,
    };
    return svg("text", attributes, text);
  }
}
