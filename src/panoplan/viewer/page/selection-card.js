// What can be done with the selected corner, wall or opening.

import { byId, html } from "../web/dom.js";
import { commandButton } from "./commands.js";
import { edit } from "./editing.js";
import { LengthField } from "./length-field.js";
import { toast } from "./notices.js";
import { state, watch } from "./store.js";

const KINDS = { door: "Door", window: "Window", passage: "Passage" };
const SIZES = {
  width: "Width",
  height: "Height",
  bottom: "Above the floor",
  start: "From its left corner",
};

const card = byId("selection");
let shown = { key: null, refresh: () => {} };

const remove = () => commandButton("remove", "Remove");

function cornerCard(index) {
  return { title: `Corner ${index + 1}`, parts: [html("div", { class: "buttons" }, remove())] };
}

function wallCard(index) {
  const open = commandButton("toggle-open", "No wall here");
  return {
    title: `Wall ${index + 1}`,
    parts: [html("div", { class: "buttons" }, open, remove())],
    refresh: ({ walls }) => (open.ariaPressed = Boolean(walls[index]?.open)),
  };
}

function openingCard(opening) {
  const kinds = Object.entries(KINDS).map(([kind, label]) => {
    const onclick = () =>
      edit({ op: "set_kind", opening, kind }).catch((it) => toast(it.message, "error"));
    return html("button", { "data-kind": kind, onclick }, label);
  });
  const fields = Object.entries(SIZES).map(([size, label]) => {
    const submit = (text, room) => edit({ op: "size_opening", opening, size, text }, room);
    return [size, new LengthField(label, submit, { "data-size": size })];
  });
  return {
    title: "Opening",
    parts: [
      html("div", { class: "segments" }, kinds),
      ...fields.map(([, field]) => field.element),
      html("div", { class: "buttons" }, remove()),
    ],
    refresh({ openings }) {
      if (!openings[opening]) return;
      for (const button of kinds)
        button.ariaPressed = button.dataset.kind === openings[opening].kind;
      for (const [size, field] of fields) field.show(openings[opening][size]);
    },
  };
}

watch(["selection", "scene"], () => {
  const { part, index } = (state.scene && state.selection) ?? {};
  const key = part && `${state.roomId} ${part} ${index}`;
  if (key !== shown.key) {
    // A length that is half typed is sent, as when the focus leaves it in any other way.
    if (card.contains(document.activeElement)) document.activeElement.blur();
    const made = part && { corner: cornerCard, wall: wallCard, opening: openingCard }[part](index);
    card.replaceChildren(...(made ? [html("h2", {}, made.title), ...made.parts] : []));
    card.hidden = !made;
    shown = { key, refresh: made?.refresh };
  }
  if (part) shown.refresh?.(state.scene);
});
