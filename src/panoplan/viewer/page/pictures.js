// The open room's photo, fetched as sharp as it is needed.

import { photoTexture } from "../../exports/web/photo-material.js";
import { request } from "./api.js";
import { messageOf } from "./notices.js";

/**
 * @import { Texture } from "three"
 * @import { Query } from "./api.js"
 */

export class Picture {
  /** @type {Texture | null} */
  texture = null;
  /** @type {string | null} Why there is none. */
  problem = null;

  #path;
  #query;
  #width = 0;
  #loading = Promise.resolve();

  /**
   * @param {string} path
   * @param {Query} query
   */
  constructor(path, query = {}) {
    this.#path = path;
    this.#query = query;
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
      const response = await request(this.#path, { ...this.#query, width });
      const image = await createImageBitmap(await response.blob());
      if (width !== this.#width) return;
      this.texture?.dispose();
      this.texture = photoTexture(image);
    } catch (refusal) {
      if (!this.texture) this.problem = messageOf(refusal);
    }
  }
}
