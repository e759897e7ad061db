// The keyboard: arrows or W, A, S and D to turn and walk.

import { linkTowards } from "./choosing.js";

/**
 * @import { Signs } from "./signs.js"
 * @import { Stage } from "./stage.js"
 * @import { Visit } from "./visit.js"
 */

const TURNS = /** @type {Record<string, number>} */ ({
  ArrowLeft: -1,
  KeyA: -1,
  ArrowRight: 1,
  KeyD: 1,
});
const RADIANS_PER_MILLISECOND = 0.0016;
const TILT = 0.12;

/**
 * @param {Visit} visit
 * @param {Stage} stage
 * @param {Signs} signs
 */
export function listenToKeys(visit, stage, signs) {
  /** @type {Set<string>} */
  const held = new Set();
  let turning = 0;

  /** @param {number} last */
  function keepTurning(last) {
    const now = performance.now();
    const way = [...held].reduce((sum, code) => sum + TURNS[code], 0);
    stage.turn(way * RADIANS_PER_MILLISECOND * (now - last), 0);
    turning = held.size && requestAnimationFrame(() => keepTurning(now));
  }

  /** @type {(way: number, tilts: boolean) => void} */
  function step(way, tilts) {
    if (tilts || visit.mode === "house") return stage.turn(0, way * TILT);
    if (visit.mode !== "walk") return;
    visit.follow(() => {
      const bearing = stage.pose.longitude + (way > 0 ? 0 : Math.PI);
      return visit.stop ? linkTowards(visit.stop, signs.links, bearing) : undefined;
    });
  }

  addEventListener("keydown", (event) => {
    const { code, key, shiftKey, repeat } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open]")) return;
    if (code in TURNS) {
      held.add(code);
      if (!turning) keepTurning(performance.now() - 30);
    } else if (["ArrowUp", "KeyW", "ArrowDown", "KeyS"].includes(code)) {
      // A held key must not leave a step waiting when it is let go.
      if (!(repeat && visit.isMoving))
        step(code === "ArrowUp" || code === "KeyW" ? 1 : -1, shiftKey);
    } else if (key === "PageUp" || key === "PageDown") {
      visit.setLevel(visit.level + (key === "PageUp" ? 1 : -1));
    } else if (["+", "=", "-"].includes(key)) stage.zoom(key === "-" ? 1 / 1.2 : 1.2);
    else if (key === "Escape") visit.setMode("walk");
    else return;
    event.preventDefault();
  });
  addEventListener("keyup", ({ code }) => held.delete(code));
  addEventListener("blur", () => held.clear());
}
