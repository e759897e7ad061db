// A view's WebGL canvas.

import { WebGLRenderer } from "three";
import { html } from "./dom.js";

/**
 * @import { Camera, Object3D } from "three"
 * @import { View } from "./view.js"
 */

export class Canvas {
  /** @type {WebGLRenderer | null} */
  #renderer = null;
  #view;
  #size = "";

  /**
   * @param {View<any>} view
   * @param {boolean} solid Whether it shows things that have edges and hide each other.
   */
  constructor(view, solid) {
    this.#view = view;
    try {
      this.#renderer = new WebGLRenderer({ alpha: true, antialias: solid, depth: solid });
    } catch {
      const apology = "This view needs WebGL 2, which is turned off in this browser.";
      view.element.prepend(html("p", { class: "no-webgl" }, apology));
      return;
    }
    view.element.prepend(this.#renderer.domElement);
    this.#renderer.domElement.addEventListener("webglcontextrestored", () => view.redraw());
  }

  /**
   * @param {Object3D} things
   * @param {Camera} camera
   */
  show(things, camera) {
    const { width, height } = this.#view;
    const size = `${width} ${height} ${devicePixelRatio}`;
    if (size !== this.#size) this.#renderer?.setDrawingBufferSize(width, height, devicePixelRatio);
    this.#size = size;
    this.#renderer?.render(things, camera);
  }
}
