// Photos, each fetched as sharp as it is needed.

import { photoTexture } from "#web/photo-material.js";
import { request } from "./api.js";
import { messageOf } from "./notices.js";

/** @import { Texture } from "three" */

class Picture {
  /** @type {Texture | null} */
  texture = null;
  /** @type {string | null} Why there is none. */
  problem = null;

  #room;
  #photo;
  #width = 0;
  #loading = Promise.resolve();

  /**
   * @param {string} room
   * @param {string} photo
   */
  constructor(room, photo) {
    this.#room = room;
    this.#photo = photo;
  }

  /**
   * Resolves once it is at least this wide, or has failed.
   * @param {number} width
   */
  load(width) {
    if (width > this.#width) this.#loading = this.#fetch((this.#width = width));
    return this.#loading;
  }

  dispose() {
    this.#width = Infinity;
    this.texture?.dispose();
    this.texture = null;
  }

  /** @param {number} width */
  async #fetch(width) {
    try {
      const query = { width, photo: this.#photo || undefined };
      const response = await request(`rooms/${this.#room}/photo`, query);
      const image = await createImageBitmap(await response.blob());
      if (width !== this.#width) return;
      this.texture?.dispose();
      this.texture = photoTexture(image);
    } catch (refusal) {
      if (!this.texture) this.problem = messageOf(refusal);
    }
  }
}

/** The photos of one room or home, by name. It keeps those that were asked for last. */
export class Album {
  /** @type {Map<string, Picture>} */
  #pictures = new Map();
  #room;
  #most;

  /**
   * @param {string} room Its id in the list.
   * @param {number} most
   */
  constructor(room, most) {
    this.#room = room;
    this.#most = most;
  }

  /** @param {string} photo */
  picture(photo) {
    const picture = this.#pictures.get(photo) ?? new Picture(this.#room, photo);
    this.#pictures.delete(photo);
    this.#pictures.set(photo, picture);
    for (const [name, oldest] of [...this.#pictures].slice(0, -this.#most)) {
      oldest.dispose();
      this.#pictures.delete(name);
    }
    return picture;
  }

  /** @param {string} photo */
  textureOf(photo) {
    return this.#pictures.get(photo)?.texture ?? null;
  }

  dispose() {
    for (const picture of this.#pictures.values()) picture.dispose();
  }
}
