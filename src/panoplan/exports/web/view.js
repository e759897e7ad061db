// What the photo, the plan and the 3D room have in common: a size, panning, zooming, and
// drawing only when something has changed.

import { draw, svgElement } from "./dom.js";

const DRAG_PIXELS = 3;

export class View {
  width = 0;
  height = 0;
  scene = null;
  /** Returns further SVG elements to draw on top. */
  decorate = () => [];
  /** May claim a press, by returning any of { move, end, click, cancel }. Otherwise it pans. */
  onPress = () => null;

  #frame = 0;
  #pictureIsStale = true;
  #gesture = null;
  #touches = new Map();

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
    else this.pan(at[0] - last[0], at[1] - last[1]);
    this.redraw();
  }

  #release(event) {
    const gesture = this.#gesture;
    this.#touches.delete(event.pointerId);
    if (!gesture || this.#touches.size) return;
    this.#gesture = null;
    gesture.handlers[gesture.dragging ? "end" : "click"]?.(event, this.positionOf(event));
  }

  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    // A pinch on a touchpad arrives as small steps with Ctrl held.
    this.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), this.positionOf(event));
    this.redraw();
  }
}

function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}
