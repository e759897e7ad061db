// The page's pictures, decoded as they are needed. A phone has room for only a few at once.

import { photoTexture } from "../photo-material.js";

/** @import { Texture } from "three" */

const MOST_KEPT = 4;
const POLL_MILLISECONDS = 50;

/**
 * A picture by its element's id. The browser may still be reading that part of the page.
 * @param {string} id
 */
export async function decode(id) {
  const whole = () => document.getElementById(id)?.nextElementSibling;
  while (!whole() && document.readyState === "loading") {
    await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS));
  }
  if (!whole()) throw new Error("This file is cut short. Ask for it again.");
  const response = await fetch(document.getElementById(id)?.textContent ?? "");
  return photoTexture(await createImageBitmap(await response.blob()));
}

export class Pictures {
  /** @type {Map<string, Promise<Texture>>} The one that was last asked for comes last. */
  #kept = new Map();
  #isShown;

  /** @param {(id: string) => boolean} isShown */
  constructor(isShown) {
    this.#isShown = isShown;
  }

  /**
   * Null for a stop that has no picture.
   * @param {string} id
   */
  async get(id) {
    if (!id) return null;
    const texture = this.#kept.get(id) ?? decode(id);
    this.#kept.delete(id);
    this.#kept.set(id, texture);
    for (const [old, unused] of this.#kept) {
      if (this.#kept.size <= MOST_KEPT || old === id || this.#isShown(old)) continue;
      this.#kept.delete(old);
      unused.then(release, () => {});
    }
    return texture;
  }
}

/** @param {Texture} texture */
function release(texture) {
  texture.dispose();
  /** @type {ImageBitmap} */ (texture.image).close();
}
