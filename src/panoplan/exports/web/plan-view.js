// The dimensioned plan, drawn from the same primitives as the SVG, the PDF and the DXF.

import { draw, pathData, svg, svgElement } from "./dom.js";
import { clamp } from "./vectors.js";
import { View } from "./view.js";

const MARGIN = 10;
const PIXELS_PER_MILLIMETRE = 4; // Line weights are given for paper.
const TEXT_PIXELS = [10, 14];

export class PlanView extends View {
  #centre = [0, 0];
  /** Pixels to the metre. */
  #scale = 1;
  #fittedSize = null;
  #holdStill = false;
  #moved = false;

  constructor(element) {
    super(element);
    this.drawing = svgElement("svg", "drawing");
    Object.assign(this.drawing, { role: "img", ariaLabel: "Floor plan" });
    element.prepend(this.drawing);
  }

  /** With `holdStill`, as during a drag, the plan is not fitted to the view again. */
  setScene(scene, holdStill = false) {
    this.scene = scene;
    this.#holdStill = holdStill;
    this.redraw();
  }

  reset() {
    this.#moved = false;
    this.#fittedSize = null;
    this.redraw();
  }

  pan(right, down) {
    this.#moved = true;
    this.#centre = [this.#centre[0] - right / this.#scale, this.#centre[1] + down / this.#scale];
  }

  zoom(factor, at) {
    const under = this.#onPaper(at);
    this.#scale = clamp(this.#scale * factor, 1, 5000);
    const now = this.#place(under);
    this.pan(at[0] - now[0], at[1] - now[1]);
  }

  toScreen(point) {
    return this.#place(turned(point, this.scene.plan.turn));
  }

  line(from, to) {
    return [this.toScreen(from), this.toScreen(to)];
  }

  pointer(at) {
    return { plan: turned(this.#onPaper(at), -this.scene.plan.turn) };
  }

  drawPicture() {
    const plan = this.scene?.plan;
    if (!plan) return draw(this.drawing, []);
    if (!this.#holdStill && !this.#moved) this.#fit(plan.bounds);
    draw(this.drawing, [
      ...plan.figures.map((figure) => this.#figure(figure, plan.styles[figure.role])),
      ...plan.labels.map((label) => this.#label(label, plan)),
    ]);
  }

  /** A small edit leaves the plan where it is, under the pointer. */
  #fit([low, high]) {
    const scale = Math.min(
      (this.width - 2 * MARGIN) / (high[0] - low[0]),
      (this.height - 2 * MARGIN) / (high[1] - low[1]),
    );
    const [[left, bottom], [right, top]] = [this.#place(low), this.#place(high)];
    const inside = left >= 0 && top >= 0 && right <= this.width && bottom <= this.height;
    const size = `${this.width}×${this.height}`;
    if (size === this.#fittedSize && inside && this.#scale > 0.85 * scale) return;
    this.#fittedSize = size;
    this.#scale = Math.max(scale, 0.001);
    this.#centre = [(low[0] + high[0]) / 2, (low[1] + high[1]) / 2];
  }

  #place([x, y]) {
    const [right, up] = [x - this.#centre[0], y - this.#centre[1]];
    return [this.width / 2 + right * this.#scale, this.height / 2 - up * this.#scale];
  }

  #onPaper([x, y]) {
    const [right, up] = [x - this.width / 2, this.height / 2 - y];
    return [this.#centre[0] + right / this.#scale, this.#centre[1] + up / this.#scale];
  }

  #figure({ role, closed, runs }, { fill, stroke, width, dash }) {
    return svg("path", {
      "data-role": role,
      d: runs
        .map((run) =>
          pathData(
            run.map((point) => this.#place(point)),
            closed,
          ),
        )
        .join(""),
      fill: fill ?? "none",
      "fill-rule": "evenodd",
      stroke,
      "stroke-width": width * PIXELS_PER_MILLIMETRE,
      "stroke-dasharray": dash.map((length) => length * PIXELS_PER_MILLIMETRE).join(" ") || null,
    });
  }

  #label({ role, text, position, size, angle, anchor, wall }, plan) {
    const [x, y] = this.#place(position);
    const pixels = (size / plan.text_size) * clamp(plan.text_size * this.#scale, ...TEXT_PIXELS);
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

/** A plan point with `angle` added to its longitude. */
function turned([x, y], angle) {
  const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
  return [x * cos + y * sin, y * cos - x * sin];
}
