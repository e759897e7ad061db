// The room in 3D, with the near walls and the ceiling cut away. The photo is cast onto the mesh
// from where the camera stood, so a changed mesh needs no new texture.

import { Painter } from "./painter.js";
import { clamp, combine, dot, facing } from "./vectors.js";
import { View } from "./view.js";

const FOCAL = 3; // In halves of the view's shorter side.
const FILL = 0.92;
const [FIRST_TURN, FIRST_TILT] = [0.6, -0.72];

const VERTEX = `
in vec3 position;
uniform mat3 axes;
uniform vec3 eye;
uniform vec2 focal;
uniform float near;
out vec3 place;

void main() {
  place = position;
  vec3 seen = (position - eye) * axes;
  gl_Position = vec4(seen.xy * focal, seen.z - 2.0 * near, seen.z);
}`;

const FRAGMENT = `
in vec3 place;
uniform highp sampler2D table;
uniform vec3 paint;
uniform float photoShare;
out vec4 colour;

void main() {
  vec3 normal = normalize(cross(dFdx(place), dFdy(place)));
  vec3 plain = paint * (0.99 + 0.09 * dot(normal, vec3(0.5, 0.7, 0.5)));
  // What a wall hides from the camera is not in the photo.
  float reach = texture(table, vec2(0.5 + atan(place.x, place.y) / (2.0 * PI), 0.5)).r;
  float seen = step(length(place.xy), reach * 1.02);
  colour = vec4(mix(plain, photoAt(place), photoShare * seen), 1.0);
}`;

export class RoomView extends View {
  #longitude = 0;
  #latitude = 0;
  #zoom = 1;

  constructor(element) {
    super(element);
    this.painter = new Painter(this, VERTEX, FRAGMENT, { antialias: true });
  }

  setScene(scene) {
    this.scene = scene;
    this.redraw();
  }

  /** Looks in from above one corner. */
  reset() {
    this.#longitude = (this.scene?.direction ?? 0) + FIRST_TURN;
    this.#latitude = FIRST_TILT;
    this.#zoom = 1;
    this.redraw();
  }

  pan(right, down) {
    this.#longitude += right * 0.008;
    this.#latitude = clamp(this.#latitude - down * 0.008, -1.55, 0.4);
  }

  zoom(factor) {
    this.#zoom = clamp(this.#zoom * factor, 0.5, 40);
  }

  toScreen(point) {
    const { axes, eye, pixels } = this.#camera();
    const offset = combine([1, point], [-1, eye]);
    const depth = dot(offset, axes.ahead);
    if (depth < 0.01) return null;
    const [right, up] = [axes.right, axes.up].map((axis) => (dot(offset, axis) / depth) * pixels);
    return [this.width / 2 + right, this.height / 2 - up];
  }

  /** The screen points of a straight line in the room. */
  line(from, to) {
    return [this.toScreen(from), this.toScreen(to)];
  }

  pointer([x, y]) {
    const { axes, eye, pixels } = this.#camera();
    const [right, up] = [(x - this.width / 2) / pixels, (this.height / 2 - y) / pixels];
    return { origin: eye, ray: combine([1, axes.ahead], [right, axes.right], [up, axes.up]) };
  }

  drawPicture() {
    const { painter, scene } = this;
    const gl = painter.begin(scene?.levelling);
    if (!gl) return;
    const { axes, eye, pixels } = this.#camera();
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.CULL_FACE);
    painter.setAxes(axes);
    gl.uniform3fv(painter.uniform("eye"), eye);
    gl.uniform2f(painter.uniform("focal"), (2 * pixels) / this.width, (2 * pixels) / this.height);
    gl.uniform1f(painter.uniform("near"), this.#fittingDistance() / 300);
    gl.uniform1f(painter.uniform("photoShare"), painter.hasPhoto ? 1 : 0);
    painter.setTable(scene.reach);
    painter.setPositions(scene.surfaces.flatMap((surface) => surface.triangles));
    let first = 0;
    for (const { colour, triangles } of scene.surfaces) {
      gl.uniform3fv(painter.uniform("paint"), combine([1 / 255, colour]));
      gl.drawArrays(gl.TRIANGLES, first, triangles.length / 3);
      first += triangles.length / 3;
    }
  }

  get #pixels() {
    return (FOCAL * Math.min(this.width, this.height)) / 2;
  }

  /** How far back the eye must be for the whole room to show, as it first appears. */
  #fittingDistance() {
    const { right, up, ahead } = facing(this.scene.direction + FIRST_TURN, FIRST_TILT);
    const needs = this.scene.extremes.map((corner) => {
      const offset = combine([1, corner], [-1, this.scene.centre]);
      const spread = Math.max(
        Math.abs(dot(offset, right)) / this.width,
        Math.abs(dot(offset, up)) / this.height,
      );
      return (2 * spread * this.#pixels) / FILL - dot(offset, ahead);
    });
    return Math.max(...needs);
  }

  #camera() {
    const axes = facing(this.#longitude, this.#latitude);
    const eye = combine(
      [1, this.scene.centre],
      [-this.#fittingDistance() / this.#zoom, axes.ahead],
    );
    // The view widens as the eye moves in, as it must for a look around inside.
    return { axes, eye, pixels: this.#pixels * clamp(this.#zoom ** -0.3, 0.4, 1) };
  }
}
