// One room's surfaces. The photo is cast onto them from where the camera stood, so a changed
// shape needs no new texture.

import {
  BufferGeometry,
  DataTexture,
  Float32BufferAttribute,
  FloatType,
  Mesh,
  RedFormat,
} from "three";
import { PhotoMaterial } from "./photo-material.js";

/**
 * @import { Texture } from "three"
 * @import { RoomModel } from "#python"
 */

const VERTEX = `
attribute vec3 paint;
varying vec3 place;
varying vec3 plainColour;

void main() {
  place = position;
  plainColour = paint / 255.0;
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}`;

const FRAGMENT = `
uniform highp sampler2D reach;
varying vec3 place;
varying vec3 plainColour;

void main() {
  vec3 normal = normalize(cross(dFdx(place), dFdy(place)));
  vec3 plain = plainColour * (0.99 + 0.09 * dot(normal, vec3(0.5, 0.7, 0.5)));
  vec3 ray = toLevel * (place - photoPosition);
  // What a wall hides from the camera is not in the photo.
  float furthest = texture(reach, vec2(0.5 + atan(ray.x, ray.y) / (2.0 * PI), 0.5)).r;
  float seen = hasPhoto ? step(length(ray.xy), furthest * 1.02) : 0.0;
  gl_FragColor = vec4(mix(plain, photoAt(ray), seen), 1.0);
}`;

/** @extends {Mesh<BufferGeometry, PhotoMaterial>} */
export class RoomMesh extends Mesh {
  /** @type {RoomModel | null} */
  #room = null;

  constructor() {
    super(new BufferGeometry(), new PhotoMaterial(VERTEX, FRAGMENT, { reach: { value: null } }));
  }

  /**
   * @param {RoomModel} room
   * @param {Texture | null} photo
   */
  show(room, photo) {
    this.material.setPhoto(photo, room.viewpoint);
    if (room === this.#room) return;
    this.#room = room;
    this.position.z = room.lift;

    const positions = room.surfaces.flatMap(({ triangles }) => triangles);
    const paint = room.surfaces.flatMap(({ triangles, colour }) =>
      triangles.map((_, index) => colour[index % 3]),
    );
    this.geometry.dispose();
    this.geometry = new BufferGeometry()
      .setAttribute("position", new Float32BufferAttribute(positions, 3))
      .setAttribute("paint", new Float32BufferAttribute(paint, 3));

    const { reach } = this.material.uniforms;
    const distances = new Float32Array(room.reach);
    reach.value?.dispose();
    reach.value = new DataTexture(distances, distances.length, 1, RedFormat, FloatType);
    reach.value.needsUpdate = true;
  }
}
