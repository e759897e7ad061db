// The home in 3D: as a doll's house, and as the screen that photos are cast onto during a walk.

import {
  BackSide,
  BufferGeometry,
  Float32BufferAttribute,
  Group,
  Mesh,
  Scene,
  ShaderMaterial,
  SphereGeometry,
} from "three";
import { PhotoMaterial } from "../photo-material.js";

/**
 * @import { Texture, Vector3 } from "three"
 * @import { LevelMesh, TourLevel, Viewpoint } from "#python"
 * @typedef {{ texture: Texture, viewpoint: Viewpoint, opacity: number }} Cast
 */

const BACKDROP_RADIUS = 30;

const VERTEX = `
attribute vec3 paint;
varying vec3 place, plainColour;
varying vec2 onTexture;
invariant gl_Position;

void main() {
  place = (modelMatrix * vec4(position, 1.0)).xyz;
  plainColour = paint / 255.0;
  onTexture = uv;
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}`;

const PAINTED = `
uniform sampler2D surfaces;
uniform bool hasTexture;
uniform float floorHeight;
varying vec3 place, plainColour;
varying vec2 onTexture;

void main() {
  float light = 0.94 + 0.1 * dot(normalize(cross(dFdx(place), dFdy(place))), vec3(0.4, 0.8, 0.6));
  vec3 textured = texture(surfaces, onTexture).rgb;
  vec3 colour = hasTexture && onTexture.x > -0.5 ? textured : plainColour * light;
  // Storeys under the chosen one show through its cut-away walls, and would be taken for it.
  gl_FragColor = vec4(place.z < floorHeight - 0.02 ? mix(colour, vec3(0.15, 0.18, 0.22), 0.7) : colour, 1.0);
}`;

const CAST = `
uniform float opacity;
varying vec3 place;

void main() {
  gl_FragColor = vec4(photoAt(toLevel * (place - photoPosition)), opacity);
}`;

/** @param {LevelMesh} mesh */
const geometryOf = ({ positions, texture_points, paint, triangles }) =>
  new BufferGeometry()
    .setAttribute("position", new Float32BufferAttribute(positions, 3))
    .setAttribute("uv", new Float32BufferAttribute(texture_points, 2))
    .setAttribute("paint", new Float32BufferAttribute(paint, 3))
    .setIndex(triangles);

/** @param {BufferGeometry} geometry */
const castOnto = (geometry) =>
  new Mesh(geometry, new PhotoMaterial(VERTEX, CAST, { opacity: { value: 1 } }));

/** One photo on a level's surfaces, and on a backdrop behind the gaps in them. */
class Screen extends Group {
  #onSurfaces = castOnto(new BufferGeometry());
  #onBackdrop = castOnto(new SphereGeometry(BACKDROP_RADIUS));

  /** @param {number} order Later ones are drawn over earlier ones. */
  constructor(order) {
    super();
    this.#onSurfaces.renderOrder = 2 * order;
    this.#onBackdrop.renderOrder = 2 * order + 1;
    this.#onBackdrop.material.side = BackSide;
    this.add(this.#onSurfaces, this.#onBackdrop);
  }

  /**
   * @param {Cast | undefined} cast
   * @param {BufferGeometry | null} surfaces
   * @param {Vector3} eye
   */
  show(cast, surfaces, eye) {
    this.visible = Boolean(cast?.opacity);
    if (!cast) return;
    this.#onSurfaces.visible = Boolean(surfaces);
    if (surfaces) this.#onSurfaces.geometry = surfaces;
    this.#onBackdrop.position.copy(eye);
    for (const { material } of [this.#onSurfaces, this.#onBackdrop]) {
      material.setPhoto(cast.texture, cast.viewpoint);
      material.uniforms.opacity.value = cast.opacity;
      material.transparent = true;
    }
  }
}

export class House extends Scene {
  #paint = new ShaderMaterial({
    vertexShader: VERTEX,
    fragmentShader: PAINTED,
    uniforms: {
      surfaces: { value: null },
      hasTexture: { value: false },
      floorHeight: { value: 0 },
    },
  });
  #screens = [new Screen(0), new Screen(1)];
  #levels;
  #meshes;

  /** @param {TourLevel[]} levels */
  constructor(levels) {
    super();
    this.#levels = levels;
    this.#meshes = levels.map(({ mesh }) => new Mesh(geometryOf(mesh), this.#paint));
    this.add(...this.#meshes, ...this.#screens);
  }

  /** @param {Texture} texture */
  setTexture(texture) {
    texture.anisotropy = 8;
    this.#paint.uniforms.surfaces.value = texture;
    this.#paint.uniforms.hasTexture.value = true;
  }

  /**
   * The levels that show with this one on top. Loose rooms stand apart from the storeys.
   * @param {number} top
   */
  stack(top) {
    return this.#levels[top].loose ? [this.#levels[top]] : this.#levels.slice(0, top + 1);
  }

  /**
   * @param {number} level
   * @param {Cast[]} casts At most two, the upper one last.
   * @param {Vector3} eye
   */
  arrange(level, casts, eye) {
    this.#paint.uniforms.floorHeight.value = this.#levels[level].bounds[0][2];
    const shown = casts[0]?.opacity === 1 ? [] : this.stack(level);
    this.#meshes.forEach((mesh, index) => (mesh.visible = shown.includes(this.#levels[index])));
    // From where a photo was taken, the surfaces make no difference.
    const isAway = casts.some(({ viewpoint }) => String(viewpoint.position) !== String([...eye]));
    const surfaces = isAway ? this.#meshes[level].geometry : null;
    this.#screens.forEach((screen, index) => screen.show(casts[index], surfaces, eye));
  }
}
