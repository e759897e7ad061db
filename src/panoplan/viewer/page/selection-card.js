// What can be done with the selected corner, wall, opening or fixture.

import { byId, html } from "#web/dom.js";
import { commandButton } from "./commands.js";
import { edit } from "./editing.js";
import { roomInFocus } from "./home/focus.js";
import { LengthField } from "./length-field.js";
import { indexIn, state, watch } from "./store.js";
import { actionButton, buttonRow, choices } from "./widgets.js";
import { FIXTURES } from "./words.js";

/**
 * @import { EditorScene, LeafFacts } from "#python"
 * @import { Submit } from "./length-field.js"
 * @import { Part } from "./store.js"
 * @typedef {{ parts: Node[], refresh: (scene: EditorScene, index: number) => string }} Card
 *   `refresh` gives its title.
 */

const KINDS = { door: "Door", window: "Window", passage: "Passage" };
const LEAVES = { unknown: "No swing", single: "Single", double: "Double", sliding: "Sliding" };
const OPENING_SIZES = /** @type {const} */ ([
  ["width", "Width"],
  ["height", "Height"],
  ["bottom", "Above floor"],
  ["start", "From the left"],
]);
const FIXTURE_SIZES = /** @type {const} */ ([
  ["width", "Width"],
  ["depth", "Depth"],
]);

const remove = () => commandButton("remove", "Remove");

/** @type {(id: number) => Card} */
function cornerCard(id) {
  return { parts: [buttonRow(remove())], refresh: () => `Corner ${id}` };
}

/** @type {(id: number) => Card} */
function wallCard(id) {
  const open = commandButton("toggle-open", "No wall here");
  return {
    parts: [buttonRow(open, remove())],
    refresh({ walls }, index) {
      open.ariaPressed = String(walls[index].open);
      return `Wall ${id}`;
    },
  };
}

/**
 * How a door opens.
 * @param {number} opening
 */
function leafControls(opening) {
  /** @type {LeafFacts | null} */
  let leaf = null;
  /** @param {Partial<LeafFacts>} changes */
  function change(changes) {
    const { kind = "single", hinge, opens } = leaf ?? {};
    const whole = { kind, hinge: hinge ?? "start", opens: opens ?? "in", ...changes };
    return edit({ op: "set_leaf", opening, leaf: whole });
  }
  const kinds = choices(LEAVES, (kind) =>
    kind === "unknown" ? edit({ op: "set_leaf", opening, leaf: null }) : change({ kind }),
  );
  const flips = buttonRow(
    actionButton("Other hinge", () => change({ hinge: leaf?.hinge === "start" ? "end" : "start" })),
    actionButton("Other way", () => change({ opens: leaf?.opens === "in" ? "out" : "in" })),
  );
  return {
    element: html("div", { class: "stack leaf" }, kinds.element, flips),
    /** @param {LeafFacts | null} shown */
    show(shown) {
      leaf = shown;
      kinds.show(leaf?.kind ?? "unknown");
      flips.hidden = !leaf;
    },
  };
}

/** @type {(opening: number) => Card} */
function openingCard(opening) {
  const kinds = choices(KINDS, (kind) => edit({ op: "set_kind", opening, kind }));
  const leaf = leafControls(opening);
  const entrance = actionButton("Entrance", () =>
    edit({ op: "set_entrance", opening: state.home?.entrance === opening ? null : opening }),
  );
  const detach = actionButton("Detach here", () => edit({ op: "detach_at", opening }), {
    title: "These rooms were joined wrongly. The smaller side comes loose.",
  });
  const fields = OPENING_SIZES.map(([size, label]) => {
    /** @type {Submit} */
    const submit = (text, seen) => edit({ op: "size_opening", opening, size, text }, seen);
    const field = new LengthField(label, submit, { "data-size": size });
    return { size, field: field.measuring(size, opening) };
  });
  return {
    parts: [
      kinds.element,
      ...fields.map(({ field }) => field.element),
      leaf.element,
      buttonRow(entrance, detach, remove()),
    ],
    refresh({ openings }, index) {
      const shown = openings[index];
      const mark = state.home && roomInFocus(state.home).openings.find(({ id }) => id === opening);
      entrance.hidden = !mark || mark.kind === "window";
      entrance.ariaPressed = String(state.home?.entrance === opening);
      detach.hidden = !mark?.joins;
      kinds.show(shown.kind);
      leaf.show(shown.leaf);
      leaf.element.hidden = shown.kind !== "door";
      for (const { size, field } of fields) field.show(shown[size], shown.measured.includes(size));
      return KINDS[shown.kind];
    },
  };
}

/** @type {(fixture: number) => Card} */
function fixtureCard(fixture) {
  const fields = FIXTURE_SIZES.map(([size, label]) => {
    /** @type {Submit} */
    const submit = (text, seen) => edit({ op: "size_fixture", fixture, size, text }, seen);
    return { size, field: new LengthField(label, submit, { "data-size": size }) };
  });
  return {
    parts: [
      ...fields.map(({ field }) => field.element),
      buttonRow(commandButton("quarter-turn", "Turn"), remove()),
    ],
    refresh({ fixtures }, index) {
      for (const { size, field } of fields) field.show(fixtures[index][size]);
      return FIXTURES[fixtures[index].kind];
    },
  };
}

/** @type {Record<Part, (id: number) => Card>} */
const CARDS = { corner: cornerCard, wall: wallCard, opening: openingCard, fixture: fixtureCard };

const [element, title] = [byId("selection"), html("h2")];
/** @type {{ key: string, card: Card | null }} */
let shown = { key: "", card: null };

watch(["selection", "scene"], () => {
  const { scene, selection } = state;
  // A card would open over the list that the person is typing in.
  const chosen = scene && selection && !selection.inList ? selection : null;
  const key = chosen ? `${state.roomId} ${state.home?.room} ${chosen.part} ${chosen.id}` : "";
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
