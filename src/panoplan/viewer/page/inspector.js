// The panel on the right: the room's figures, its scale, and each wall's length.

import { byId, html, setText } from "../../exports/web/dom.js";
import { edit } from "./editing.js";
import { LengthField } from "./length-field.js";
import { state, update, watch } from "./store.js";

/** @import { EditorScene, OpenRoom } from "#python" */

const MOST_LISTED_WALLS = 48;

const roomHeight = new LengthField(
  "Room height",
  (text, seen) => edit({ op: "type_room_height", text }, seen),
  { id: "room-height" },
);
const cameraHeight = new LengthField(
  "Camera height",
  (text, seen) => edit({ op: "type_camera_height", text }, seen),
  { id: "camera-height" },
);
byId("heights").append(roomHeight.element, cameraHeight.element);
/** @type {Map<number, LengthField>} By the wall's id. */
let wallFields = new Map();

/** @param {number} wall */
function wallField(wall) {
  const field = new LengthField("", (text, seen) => edit({ op: "type_wall", wall, text }, seen));
  field.input.onfocus = () => update({ selection: { part: "wall", id: wall, inList: true } });
  field.input.onblur = () => state.selection?.inList && update({ selection: null });
  return field;
}

/** @type {WeakMap<Element, string>} */
const lastItems = new WeakMap();

/**
 * Builds an element's children again only if their items have changed.
 * @template Item
 * @param {Element} element
 * @param {Item[]} items
 * @param {(item: Item) => Node} build
 */
export function fill(element, items, build) {
  const key = JSON.stringify(items);
  if (lastItems.get(element) !== key) element.replaceChildren(...items.map(build));
  lastItems.set(element, key);
}

/** @type {(scene: EditorScene, room: OpenRoom) => void} */
function showFigures({ figures: [area, ...others], cautions }, { confidence }) {
  const rows = others.filter(([label]) => label !== "Ceiling height");
  if (confidence != null) rows.push(["Confidence", `${Math.round(confidence * 100)}%`]);
  setText(byId("area"), area[1]);
  fill(byId("figures"), rows, ([label, value]) =>
    html("div", {}, html("dt", {}, label), html("dd", {}, value)),
  );
  fill(byId("cautions"), cautions, (text) => html("p", { class: "caution" }, text));
}

/** @type {(scene: EditorScene, room: OpenRoom) => void} */
function showScale(scene, room) {
  const measured = scene.scale_source === "measured";
  setText(byId("scale-source"), scene.scale_source);
  byId("scale-source").className = measured ? "badge good" : "badge doubtful";
  setText(byId("scale-note"), scene.scale_note);
  byId("scale-advice").hidden = measured;
  roomHeight.show(scene.room_height);
  cameraHeight.show(scene.camera_height);
  byId("estimate-scale").hidden = measured || !room.edited || scene.scale_basis === "pooled";
  const alone = room.folder_size < 2;
  byId("share-scale").hidden = alone || !scene.own_measurement;
  byId("pool-scale").hidden = alone || measured;
}

/** @param {EditorScene} scene */
function showWalls({ walls }) {
  const listed = walls.slice(0, MOST_LISTED_WALLS);
  /** @type {typeof wallFields} */
  const fields = new Map();
  listed.forEach(({ id, length, status, measured, doubtful }, index) => {
    const field = wallFields.get(id) ?? wallField(id);
    const note = measured ? "measured" : status.replace(/^seen(, )?/, "");
    const classes = `badge${measured ? " good" : doubtful ? " doubtful" : ""}`;
    fill(field.caption, [[index, note]], () =>
      html("span", {}, `Wall ${index + 1} `, note && html("span", { class: classes }, note)),
    );
    const isSelected = state.selection?.part === "wall" && state.selection.id === id;
    field.element.classList.toggle("selected", isSelected);
    field.input.dataset.wall = String(index);
    field.show(length);
    fields.set(id, field);
  });
  const changed = [...fields.keys()].join() !== [...wallFields.keys()].join();
  wallFields = fields;
  if (changed) byId("walls").replaceChildren(...[...fields.values()].map(({ element }) => element));
}

watch(["roomId"], () => {
  for (const field of [roomHeight, cameraHeight, ...wallFields.values()]) field.reset();
});
watch(["scene", "selection"], () => {
  const { scene, room } = state;
  byId("inspector").classList.toggle("blank", !scene);
  if (scene && room) for (const show of [showFigures, showScale, showWalls]) show(scene, room);
});
