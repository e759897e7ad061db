// Typing a wall's length right where it is written.

import { byId, html } from "#web/dom.js";
import { edit } from "./editing.js";
import { LengthField } from "./length-field.js";
import { placeNear } from "./notices.js";
import { holdEnter } from "./slips.js";
import { watch } from "./store.js";

/**
 * @import { EditorScene } from "#python"
 * @import { Submit } from "./length-field.js"
 */

const popup = byId("length-popup");

function close() {
  popup.hidden = true;
}

/**
 * @param {EditorScene} scene
 * @param {number} index
 * @param {MouseEvent} event
 */
export function askWallLength(scene, index, event) {
  const { id: wall, length, sets_scale } = scene.walls[index];
  /** @type {(rescale: boolean) => Submit} */
  const sender = (rescale) => async (text, seen) => {
    await edit({ op: "type_wall", wall, text, rescale }, seen);
    close();
  };
  const field = new LengthField(`Wall ${wall}`, sender(false));
  /** @type {(label: string, rescale: boolean) => HTMLElement} */
  function button(label, rescale) {
    function onclick() {
      holdEnter();
      field.takeAsTyped();
      field.send(sender(rescale));
    }
    // Not every browser gives a button the focus, and the box would then send on its own.
    const onpointerdown = (/** @type {Event} */ press) => press.preventDefault();
    return html(
      "button",
      { class: rescale ? "sends" : "sends primary", onclick, onpointerdown },
      label,
    );
  }
  const explanation = sets_scale
    ? "Everything rescales to this length."
    : "The scale is already measured, so the wall changes.";
  field.show(length);
  popup.replaceChildren(
    field.element,
    html("p", { class: "quiet" }, explanation),
    html(
      "div",
      { class: "buttons" },
      button(sets_scale ? "Set the scale" : "Change wall", false),
      !sets_scale && button("Rescale instead", true),
    ),
  );
  placeNear(popup, event);
  field.input.focus();
}

popup.addEventListener("focusout", () =>
  setTimeout(() => popup.contains(document.activeElement) || close()),
);
popup.addEventListener("keydown", ({ key }) => key === "Escape" && close());
watch(["roomId"], close);
