// What the photo, the plan and the 3D model have in common: a size, panning, zooming, and
// drawing only when something has changed.

import { draw, svgElement } from "./dom.js";
import { distance } from "./space.js";

/**
 * @import { Pointer } from "#python"
 * @import { Drawn, Spot } from "./dom.js"
 * @typedef {(event: PointerEvent, at: Spot) => unknown} Handler
 * @typedef {{ move?: Handler, end?: Handler, click?: Handler, cancel?: () => void }} Gesture
 */

const DRAG_PIXELS = 3;

/**
 * A kind of view fills in the methods from `reset` to `drawPicture`.
 * @template [Scene=unknown]
 */
export class View {
  width = 0;
  height = 0;
  /** @type {Scene | null} */
  scene = null;
  /** Whether one finger moves the picture. If not, it is left to scroll the page. */
  followsOneFinger = true;
  /**
   * Further SVG elements to draw on top.
   * @type {() => Drawn[]}
   */
  decorate = () => [];
  /**
   * May claim a press. Otherwise it pans.
   * @type {(event: PointerEvent, at: Spot) => Gesture | null}
   */
  onPress = () => null;

  #frame = 0;
  #pictureIsStale = true;
  /** @type {{ start: Spot, handlers: Gesture, dragging: boolean } | null} */
  #gesture = null;
  /** @type {Map<number, Spot>} */
  #touches = new Map();

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.overlay = svgElement("svg", "overlay");
    element.append(this.overlay);
    new ResizeObserver(() => {
      [this.width, this.height] = [element.clientWidth, element.clientHeight];
      this.redraw();
    }).observe(element);
    element.addEventListener("pointerdown", (event) => this.#press(event));
    element.addEventListener("pointermove", (event) => this.#move(event));
    element.addEventListener("pointerup", (event) => this.#release(event));
    element.addEventListener("pointercancel", () => this.cancelGesture());
    element.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  /** @param {Scene | null} scene */
  setScene(scene) {
    this.scene = scene;
    this.redraw();
  }

  reset() {}

  /** @type {(right: number, down: number) => void} */
  pan() {}

  /** @type {(factor: number, at: Spot) => void} */
  zoom() {}

  /**
   * Null for a point that the view can't show.
   * @type {(point: number[]) => Spot | null}
   */
  toScreen() {
    return null;
  }

  /**
   * What Python is told about a place in the view.
   * @type {(at: Spot) => Pointer}
   */
  pointer() {
    return {};
  }

  drawPicture() {}

  /**
   * The screen points of a straight line in the room, which may run off the edge.
   * @type {(from: number[], to: number[]) => (Spot | null)[]}
   */
  line(from, to) {
    return [this.toScreen(from), this.toScreen(to)];
  }

  /**
   * Each place where a shape shows.
   * @type {(points: (Spot | null)[]) => (Spot | null)[][]}
   */
  copies(points) {
    return [points];
  }

  /** With `picture` false, only the overlay is drawn again. */
  redraw(picture = true) {
    this.#pictureIsStale ||= picture;
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      if (!this.width || !this.height) return;
      if (this.#pictureIsStale) this.drawPicture();
      this.#pictureIsStale = false;
      draw(this.overlay, this.scene ? this.decorate() : []);
    });
  }

  /** @param {MouseEvent} event */
  positionOf(event) {
    const box = this.element.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  /** Returns whether there was a gesture to cancel. */
  cancelGesture() {
    const gesture = this.#gesture;
    this.#gesture = null;
    this.#touches.clear();
    gesture?.handlers.cancel?.();
    return gesture !== null;
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button > 1) return;
    const at = this.positionOf(event);
    this.element.setPointerCapture(event.pointerId);
    this.#touches.set(event.pointerId, at);
    this.#gesture?.handlers.cancel?.();
    const alone = this.#touches.size === 1;
    const handlers = (alone && event.button === 0 && this.scene && this.onPress(event, at)) || {};
    this.#gesture = { start: at, handlers, dragging: !alone };
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [gesture, last] = [this.#gesture, this.#touches.get(event.pointerId)];
    if (!gesture || !last) return;
    const at = this.positionOf(event);
    gesture.dragging ||= distance(at, gesture.start) > DRAG_PIXELS;
    if (!gesture.dragging) return;
    this.#touches.set(event.pointerId, at);
    if (gesture.handlers.move) return gesture.handlers.move(event, at);
    const other = [...this.#touches.values()].find((touch) => touch !== at);
    if (other) this.zoom(distance(at, other) / Math.max(distance(last, other), 1), other);
    else if (this.followsOneFinger || event.pointerType !== "touch")
      this.pan(at[0] - last[0], at[1] - last[1]);
    this.redraw();
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const gesture = this.#gesture;
    this.#touches.delete(event.pointerId);
    if (!gesture || this.#touches.size) return;
    this.#gesture = null;
    gesture.handlers[gesture.dragging ? "end" : "click"]?.(event, this.positionOf(event));
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    // A pinch on a touchpad arrives as small steps with Ctrl held.
    this.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), this.positionOf(event));
    this.redraw();
  }
}
