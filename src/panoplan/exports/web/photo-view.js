// The levelled photo: flat, or as a look around from where the camera stood.

import { Matrix3, Mesh, PlaneGeometry, Vector2, Vector3 } from "three";
import { Canvas } from "./canvas.js";
import { PhotoMaterial } from "./photo-material.js";
import { clamp, Eye, towards, UP, vector } from "./space.js";
import { View } from "./view.js";

/**
 * @import { Texture } from "three"
 * @import { Pointer, Viewpoint } from "#python"
 * @import { Spot } from "./dom.js"
 */

const TURN = 2 * Math.PI;
const ARC_STEP = 0.03; // Radians between the points of a curved line.
const STEEPEST = 1.57;

const VERTEX = `
uniform vec2 halfSize;
varying vec2 offset;

void main() {
  offset = position.xy * halfSize;
  gl_Position = vec4(position, 1.0);
}`;

const FRAGMENT = `
uniform bool around;
uniform mat3 axes;
uniform vec2 centre;
varying vec2 offset;

void main() {
  vec2 angles = centre + offset;
  vec3 onSphere = vec3(vec2(sin(angles.x), cos(angles.x)) * cos(angles.y), sin(angles.y));
  vec3 seen = photoAt(around ? axes * vec3(offset, -1.0) : onSphere);
  gl_FragColor = around || abs(angles.y) < PI / 2.0 ? vec4(seen, 1.0) : vec4(0.0);
}`;

/** @param {number} angle */
const wrap = (angle) => angle - TURN * Math.round(angle / TURN);

/**
 * It is given points in the frame that its viewpoint is in, and gives rays in the photo's own.
 * @extends {View<Viewpoint>}
 */
export class PhotoView extends View {
  around = false;

  #canvas = new Canvas(this, false);
  #material = new PhotoMaterial(VERTEX, FRAGMENT, {
    around: { value: false },
    axes: { value: new Matrix3() },
    centre: { value: new Vector2() },
    halfSize: { value: new Vector2() },
  });
  #screen = Object.assign(new Mesh(new PlaneGeometry(2, 2), this.#material), {
    frustumCulled: false,
  });
  /** @type {Texture | null} */
  #photo = null;
  #eye = new Eye();
  #aimedFor = "";
  #longitude = 0;
  #latitude = 0;
  #zoom = 1;

  /** @param {Viewpoint | null} viewpoint */
  setScene(viewpoint) {
    const sameFrame = String(viewpoint?.levelling) === String(this.scene?.levelling);
    this.scene = viewpoint;
    this.redraw(!sameFrame);
  }

  /** @param {Texture | null} photo */
  setPhoto(photo) {
    if (photo !== this.#photo) this.redraw();
    this.#photo = photo;
  }

  /** @param {boolean} around */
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
  get scale() {
    const whole = this.around ? Math.max(this.width / 4.6, this.height / 2.4) : this.width / TURN;
    return whole * this.#zoom;
  }

  /** @type {View["pan"]} */
  pan(right, down) {
    const halfHeight = this.around ? 0 : this.height / 2 / this.scale;
    const furthest = Math.max(STEEPEST - halfHeight, 0);
    this.#longitude = wrap(this.#longitude - right / this.scale);
    this.#latitude = clamp(this.#latitude + down / this.scale, -furthest, furthest);
  }

  /** @type {View["zoom"]} */
  zoom(factor, at) {
    const ray = this.#rayThrough(at);
    this.#zoom = clamp(this.#zoom * factor, this.around ? 0.6 : 1, 16);
    const now = this.#spotOf(ray) ?? at;
    const damping = this.around ? ray.dot(towards(this.#longitude, this.#latitude)) ** 2 : 1;
    this.pan((at[0] - now[0]) * damping, (at[1] - now[1]) * damping);
  }

  /** @type {View["toScreen"]} */
  toScreen(point) {
    return this.#spotOf(this.#rayTo(point));
  }

  /**
   * @param {Spot} at
   * @returns {Pointer}
   */
  pointer(at) {
    return { ray: this.#rayThrough(at).toArray() };
  }

  /** @type {View["line"]} */
  line(from, to) {
    const [start, end] = [this.#rayTo(from), this.#rayTo(to)];
    const angle = start.angleTo(end);
    const axis = new Vector3().crossVectors(start, end).normalize();
    const steps = Math.ceil(angle / ARC_STEP) || 1;
    return Array.from({ length: steps + 1 }, (_, step) =>
      this.#spotOf(start.clone().applyAxisAngle(axis, (angle * step) / steps)),
    );
  }

  /**
   * The flat view wraps round, so a shape across its seam is drawn once on each side.
   * @type {View["copies"]}
   */
  copies(points) {
    if (this.around) return [points];
    const spots = points.filter((point) => point !== null);
    const period = TURN * this.scale;
    let last = spots[0][0];
    const joined = spots.map(([x, y]) => [
      (last = x + period * Math.round((last - x) / period)),
      y,
    ]);
    return [-period, 0, period]
      .map((shift) => joined.map(([x, y]) => [x + shift, y]))
      .filter((copy) => copy.some(([x]) => x > -20 && x < this.width + 20));
  }

  drawPicture() {
    const { around, axes, centre, halfSize } = this.#material.uniforms;
    this.#material.setPhoto(this.#photo, this.scene);
    this.#screen.visible = Boolean(this.#photo && this.scene);
    around.value = this.around;
    axes.value.setFromMatrix4(this.#aimedEye.matrixWorld);
    centre.value.set(this.#longitude, this.#latitude);
    halfSize.value.set(this.width, this.height).divideScalar(2 * this.scale);
    this.#canvas.show(this.#screen, this.#eye);
  }

  get #aimedEye() {
    const aim = [this.#longitude, this.#latitude, this.scale, this.width, this.height].join();
    if (aim !== this.#aimedFor) {
      this.#eye.aim(this, new Vector3(), towards(this.#longitude, this.#latitude), this.scale);
    }
    this.#aimedFor = aim;
    return this.#eye;
  }

  /** @param {number[]} point */
  #rayTo(point) {
    const { position = [0, 0, 0], heading = 0 } = this.scene ?? {};
    return vector(point).sub(vector(position)).applyAxisAngle(UP, heading);
  }

  /** @param {Spot} spot */
  #rayThrough([x, y]) {
    if (this.around) return this.#aimedEye.rayThrough([x, y]);
    const [right, up] = [(x - this.width / 2) / this.scale, (this.height / 2 - y) / this.scale];
    return towards(this.#longitude + right, clamp(this.#latitude + up, -STEEPEST, STEEPEST));
  }

  /** @param {Vector3} ray */
  #spotOf(ray) {
    if (this.around) return this.#aimedEye.toScreen(ray);
    const right = wrap(Math.atan2(ray.x, ray.y) - this.#longitude);
    const up = Math.atan2(ray.z, Math.hypot(ray.x, ray.y)) - this.#latitude;
    return [this.width / 2 + right * this.scale, this.height / 2 - up * this.scale];
  }
}
