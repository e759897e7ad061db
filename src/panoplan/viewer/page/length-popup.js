// Typing a wall's length right where it is written.

import { byId, html } from "../web/dom.js";
import { edit } from "./editing.js";
import { LengthField } from "./length-field.js";
import { placeNear } from "./notices.js";
import { state, watch } from "./store.js";

const popup = byId("length-popup");

function close() {
  popup.hidden = true;
}

export function askWallLength(wall, event) {
  const { length, sets_scale } = state.scene.walls[wall];
  const sender = (rescale) => async (text, room) => {
    await edit({ op: "type_wall", wall, text, rescale }, room);
    close();
  };
  const field = new LengthField(`Wall ${wall + 1}`, sender(false));
  const button = (label, classes, rescale) =>
    html(
      "button",
      {
        class: classes,
        // Keeping the focus in the box stops it from sending on its own.
        onpointerdown: (press) => press.preventDefault(),
        onclick: () => field.send(sender(rescale)).then((accepted) => accepted && close()),
      },
      label,
    );
  const explanation = sets_scale
    ? "Everything rescales to this length."
    : "The scale is already measured, so the wall changes.";
  field.show(length);
  field.input.addEventListener("blur", () =>
    setTimeout(
      () => popup.contains(field.input) && !popup.contains(document.activeElement) && close(),
    ),
  );
  popup.replaceChildren(
    field.element,
    html("p", { class: "quiet" }, explanation),
    html(
      "div",
      { class: "buttons" },
      button(sets_scale ? "Set the scale" : "Change wall", "primary", false),
      !sets_scale && button("Rescale instead", "", true),
    ),
  );
  placeNear(popup, [event.clientX, event.clientY]);
  field.input.focus();
}

watch(["roomId"], close);
