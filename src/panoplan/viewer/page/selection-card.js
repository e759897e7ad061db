// What can be done with the selected corner, wall or opening.

import { byId, html } from "../../exports/web/dom.js";
import { commandButton } from "./commands.js";
import { edit } from "./editing.js";
import { LengthField } from "./length-field.js";
import { complain } from "./notices.js";
import { indexIn, state, watch } from "./store.js";

/**
 * @import { EditorScene } from "#python"
 * @import { Part } from "./store.js"
 * @typedef {{ parts: Node[], refresh: (scene: EditorScene, index: number) => string }} Card
 *   `refresh` gives its title.
 */

const KINDS = /** @type {const} */ ([
  ["door", "Door"],
  ["window", "Window"],
  ["passage", "Passage"],
]);
const SIZES = /** @type {const} */ ([
  ["width", "Width"],
  ["height", "Height"],
  ["bottom", "Above the floor"],
  ["start", "From its left corner"],
]);

/** @param {Node[]} others */
const buttons = (...others) =>
  html("div", { class: "buttons" }, others, commandButton("remove", "Remove"));

/** @returns {Card} */
function cornerCard() {
  return { parts: [buttons()], refresh: (_, index) => `Corner ${index + 1}` };
}

/** @returns {Card} */
function wallCard() {
  const open = commandButton("toggle-open", "No wall here");
  return {
    parts: [buttons(open)],
    refresh({ walls }, index) {
      open.ariaPressed = String(walls[index].open);
      return `Wall ${index + 1}`;
    },
  };
}

/** @type {(opening: number) => Card} */
function openingCard(opening) {
  const kinds = KINDS.map(([kind, label]) => {
    const onclick = () => edit({ op: "set_kind", opening, kind }).catch(complain);
    return html("button", { "data-kind": kind, onclick }, label);
  });
  const fields = SIZES.map(([size, label]) => {
    /** @type {import("./length-field.js").Submit} */
    const submit = (text, seen) => edit({ op: "size_opening", opening, size, text }, seen);
    return { size, field: new LengthField(label, submit, { "data-size": size }) };
  });
  return {
    parts: [
      html("div", { class: "segments" }, kinds),
      ...fields.map(({ field }) => field.element),
      buttons(),
    ],
    refresh({ openings }, index) {
      for (const button of kinds)
        button.ariaPressed = String(button.dataset.kind === openings[index].kind);
      for (const { size, field } of fields) field.show(openings[index][size]);
      return "Opening";
    },
  };
}

/** @type {Record<Part, (id: number) => Card>} */
const CARDS = { corner: cornerCard, wall: wallCard, opening: openingCard };

const [element, title] = [byId("selection"), html("h2")];
/** @type {{ key: string, card: Card | null }} */
let shown = { key: "", card: null };

watch(["selection", "scene"], () => {
  const { scene, selection } = state;
  // A card would open over the list that the person is typing in.
  const chosen = scene && selection && !selection.inList ? selection : null;
  const key = chosen ? `${state.roomId} ${chosen.part} ${chosen.id}` : "";
  if (key !== shown.key) {
    // A length that is half typed is sent, as when the focus leaves it in any other way.
    for (const input of element.querySelectorAll("input")) input.blur();
    shown = { key, card: chosen && CARDS[chosen.part](chosen.id) };
    element.replaceChildren(title, ...(shown.card?.parts ?? []));
    element.hidden = !chosen;
  }
  const index = scene && chosen ? indexIn(scene, chosen) : -1;
  if (scene && shown.card && index >= 0) title.textContent = shown.card.refresh(scene, index);
});
