// The levelled photo: flat, or as a look around from where the camera stood.

import { Painter } from "../web/painter.js";
import { clamp, combine, dot, facing, unit } from "../web/vectors.js";
import { View } from "../web/view.js";

const TURN = 2 * Math.PI;
const ARC_STEP = 0.03; // Radians between the points of a curved line.

const VERTEX = `
in vec3 position;
uniform vec2 halfSize;
out vec2 offset;

void main() {
  offset = position.xy * halfSize;
  gl_Position = vec4(position, 1.0);
}`;

const FRAGMENT = `
in vec2 offset;
uniform bool around;
uniform mat3 axes;
uniform vec2 centre;
out vec4 colour;

void main() {
  vec2 angles = centre + offset;
  vec3 onSphere = vec3(vec2(sin(angles.x), cos(angles.x)) * cos(angles.y), sin(angles.y));
  vec3 seen = photoAt(around ? axes * vec3(offset, 1.0) : onSphere);
  colour = around || abs(angles.y) < PI / 2.0 ? vec4(seen, 1.0) : vec4(0.0);
}`;

const wrap = (angle) => angle - TURN * Math.round(angle / TURN);

export class PhotoView extends View {
  around = false;
  #longitude = 0;
  #latitude = 0;
  #zoom = 1;

  constructor(element) {
    super(element);
    this.painter = new Painter(this, VERTEX, FRAGMENT, { antialias: false, depth: false });
  }

  setScene(scene) {
    const sameFrame = String(scene?.levelling) === String(this.scene?.levelling);
    this.scene = scene;
    this.redraw(!sameFrame);
  }

  setAround(around) {
    this.around = around;
    this.#latitude = 0;
    this.#zoom = 1;
    this.redraw();
  }

  reset() {
    this.#longitude = 0;
    this.setAround(this.around);
  }

  /** Pixels to the radian, at the middle of the view. */
  get #scale() {
    const whole = this.around ? Math.max(this.width / 4.6, this.height / 2.4) : this.width / TURN;
    return whole * this.#zoom;
  }

  pan(right, down) {
    const halfHeight = this.around ? 0 : this.height / 2 / this.#scale;
    const furthest = Math.max(Math.PI / 2 - halfHeight, 0);
    this.#longitude = wrap(this.#longitude - right / this.#scale);
    this.#latitude = clamp(this.#latitude + down / this.#scale, -furthest, furthest);
  }

  zoom(factor, at) {
    const { ray } = this.pointer(at);
    this.#zoom = clamp(this.#zoom * factor, this.around ? 0.6 : 1, 16);
    const now = this.toScreen(ray) ?? at;
    const damping = this.around ? dot(unit(ray), this.#axes.ahead) ** 2 : 1;
    this.pan((at[0] - now[0]) * damping, (at[1] - now[1]) * damping);
  }

  get #axes() {
    return facing(this.#longitude, this.#latitude);
  }

  /** Null for a point behind the viewer. */
  toScreen(point) {
    let right = wrap(Math.atan2(point[0], point[1]) - this.#longitude);
    let up = Math.atan2(point[2], Math.hypot(point[0], point[1])) - this.#latitude;
    if (this.around) {
      const axes = this.#axes;
      const depth = dot(point, axes.ahead);
      if (depth < 0.1 * Math.hypot(...point)) return null;
      [right, up] = [dot(point, axes.right) / depth, dot(point, axes.up) / depth];
    }
    return [this.width / 2 + right * this.#scale, this.height / 2 - up * this.#scale];
  }

  pointer([x, y]) {
    const [right, up] = [(x - this.width / 2) / this.#scale, (this.height / 2 - y) / this.#scale];
    if (!this.around) {
      const latitude = clamp(this.#latitude + up, -1.57, 1.57);
      return { ray: facing(this.#longitude + right, latitude).ahead };
    }
    const axes = this.#axes;
    return { ray: combine([1, axes.ahead], [right, axes.right], [up, axes.up]) };
  }

  /** The screen points of a straight line in the room, which may run off the edge. */
  line(from, to) {
    const [start, end] = [unit(from), unit(to)];
    const angle = Math.max(Math.acos(clamp(dot(start, end), -1, 1)), 1e-6);
    const steps = Math.ceil(angle / ARC_STEP);
    const points = [];
    for (let step = 0; step <= steps; step += 1) {
      const part = (angle * step) / steps;
      points.push(this.toScreen(combine([Math.sin(angle - part), start], [Math.sin(part), end])));
    }
    return points;
  }

  /** The flat view wraps round, so a shape across its seam is drawn once on each side. */
  copies(points) {
    if (this.around) return [points];
    const period = TURN * this.#scale;
    let last = points[0][0];
    const joined = points.map(([x, y]) => [
      (last = x + period * Math.round((last - x) / period)),
      y,
    ]);
    return [-period, 0, period]
      .map((shift) => joined.map(([x, y]) => [x + shift, y]))
      .filter((copy) => copy.some(([x]) => x > -20 && x < this.width + 20));
  }

  drawPicture() {
    const { painter } = this;
    const gl = painter.begin(painter.hasPhoto && this.scene?.levelling);
    if (!gl) return;
    const halfSize = [this.width, this.height].map((side) => side / 2 / this.#scale);
    painter.setAxes(this.#axes);
    gl.uniform1i(painter.uniform("around"), this.around);
    gl.uniform2fv(painter.uniform("halfSize"), halfSize);
    gl.uniform2f(painter.uniform("centre"), this.#longitude, this.#latitude);
    painter.setPositions([-1, -1, 0, 3, -1, 0, -1, 3, 0]);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }
}
