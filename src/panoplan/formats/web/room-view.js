// The room in 3D, with the near walls and the ceiling cut away. The photo is cast onto the mesh
// from where the camera stood, so a changed mesh needs no new texture.

import { Painter } from "./painter.js";
import { clamp, combine, dot, facing } from "./vectors.js";
import { View } from "./view.js";

const FOCAL = 2.2; // In halves of the view's shorter side.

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
  vec3 plain = paint * (0.9 + 0.1 * dot(normal, vec3(0.5, 0.7, 0.5)));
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
    this.#longitude = (this.scene?.direction ?? 0) + 0.6;
    this.#latitude = -0.72;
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
    gl.uniform1f(painter.uniform("near"), scene.radius / 100);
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

  #camera() {
    const axes = facing(this.#longitude, this.#latitude);
    const back = (this.scene.radius * FOCAL * 0.98) / this.#zoom;
    const eye = combine([1, this.scene.centre], [-back, axes.ahead]);
    // The view widens as the eye moves in, as it must for a look around inside.
    const focal = Math.max(FOCAL / Math.max(this.#zoom, 1) ** 0.3, 1.1);
    return { axes, eye, pixels: (focal * Math.min(this.width, this.height)) / 2 };
  }
}
