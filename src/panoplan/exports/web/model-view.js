// Rooms in 3D, with the near walls and the ceilings cut away.

import { Scene, Vector3 } from "three";
import { Canvas } from "./canvas.js";
import { RoomMesh } from "./room-mesh.js";
import { clamp, Eye, towards, UP, vector } from "./space.js";
import { View } from "./view.js";

/**
 * @import { Texture } from "three"
 * @import { ModelScene, Pointer } from "#python"
 * @import { Spot } from "./dom.js"
 */

const FOCAL = 3; // In halves of the view's shorter side.
const FILL = 0.92;
const [FIRST_TURN, FIRST_TILT] = [0.6, -0.72];

/** @extends {View<ModelScene>} */
export class ModelView extends View {
  /**
   * A photo by its name, or null while there is none.
   * @type {(name: string) => Texture | null}
   */
  photoOf = () => null;

  #canvas = new Canvas(this, true);
  #things = new Scene();
  /** @type {Map<number, RoomMesh>} By the room's id. */
  #meshes = new Map();
  #eye = new Eye();
  #longitude = 0;
  #latitude = 0;
  #zoom = 1;

  /** Looks in from above one corner. */
  reset() {
    this.#longitude = (this.scene?.direction ?? 0) + FIRST_TURN;
    this.#latitude = FIRST_TILT;
    this.#zoom = 1;
    this.redraw();
  }

  /** @type {View["pan"]} */
  pan(right, down) {
    this.#longitude += right * 0.008;
    this.#latitude = clamp(this.#latitude - down * 0.008, -1.55, 0.4);
  }

  /** @type {View["zoom"]} */
  zoom(factor) {
    this.#zoom = clamp(this.#zoom * factor, 0.5, 40);
  }

  /** @type {View["toScreen"]} */
  toScreen(point) {
    return this.#eye.toScreen(vector(point));
  }

  /**
   * @param {Spot} at
   * @returns {Pointer}
   */
  pointer(at) {
    return { origin: this.#eye.position.toArray(), ray: this.#eye.rayThrough(at).toArray() };
  }

  drawPicture() {
    this.#things.clear();
    for (const room of this.scene?.rooms ?? []) {
      const mesh = this.#meshes.get(room.id) ?? new RoomMesh();
      mesh.show(room, room.viewpoint && this.photoOf(room.viewpoint.photo));
      this.#meshes.set(room.id, mesh);
      this.#things.add(mesh);
    }
    if (this.scene) this.#aim(this.scene);
    this.#canvas.show(this.#things, this.#eye);
  }

  get #focal() {
    return (FOCAL * Math.min(this.width, this.height)) / 2;
  }

  /**
   * How far back the eye must be for everything to show, as it first appears.
   * @param {ModelScene} model
   */
  #fittingDistance({ direction, extremes, centre }) {
    const ahead = towards(direction + FIRST_TURN, FIRST_TILT);
    const right = new Vector3().crossVectors(ahead, UP).normalize();
    const up = new Vector3().crossVectors(right, ahead);
    const needs = extremes.map((corner) => {
      const offset = vector(corner).sub(vector(centre));
      const spread = Math.max(
        Math.abs(offset.dot(right)) / this.width,
        Math.abs(offset.dot(up)) / this.height,
      );
      return (2 * spread * this.#focal) / FILL - offset.dot(ahead);
    });
    return Math.max(...needs);
  }

  /** @param {ModelScene} model */
  #aim(model) {
    const ahead = towards(this.#longitude, this.#latitude);
    const fitting = this.#fittingDistance(model);
    const position = vector(model.centre).addScaledVector(ahead, -fitting / this.#zoom);
    Object.assign(this.#eye, { near: fitting / 300, far: fitting * 5 });
    // The view widens as the eye moves in, as it must for a look around inside.
    this.#eye.aim(this, position, ahead, this.#focal * clamp(this.#zoom ** -0.3, 0.4, 1));
  }
}
