// The panel on the right: the room's figures, its scale, and each wall's length.

import { byId, html, setText } from "#web/dom.js";
import { edit } from "./editing.js";
import { LengthField } from "./length-field.js";
import { complain } from "./notices.js";
import { state, update, watch } from "./store.js";
import { fill } from "./widgets.js";
import { counted, ROOM_TYPES } from "./words.js";

/** @import { EditorScene, OpenRoom } from "#python" */

const MOST_LISTED_WALLS = 48;

const roomHeight = new LengthField(
  "Room height",
  (text, seen) => edit({ op: "type_room_height", text }, seen),
  { id: "room-height" },
).measuring("room_height");
const cameraHeight = new LengthField(
  "Camera height",
  (text, seen) => edit({ op: "type_camera_height", text }, seen),
  { id: "camera-height" },
).measuring("camera_height");
byId("heights").append(roomHeight.element, cameraHeight.element);
/** @type {Map<number, LengthField>} By the wall's id. */
let wallFields = new Map();

const roomType = byId("room-type", HTMLSelectElement);
roomType.append(...Object.entries(ROOM_TYPES).map(([type, label]) => new Option(label, type)));
roomType.addEventListener("change", () => {
  const type = /** @type {EditorScene["type"]} */ (roomType.value || null);
  roomType.blur();
  edit({ op: "set_type", type }).catch(complain);
});

/** @param {number} wall */
function wallField(wall) {
  const field = new LengthField("", (text, seen) => edit({ op: "type_wall", wall, text }, seen));
  field.input.onfocus = () => update({ selection: { part: "wall", id: wall, inList: true } });
  field.input.onblur = () => state.selection?.inList && update({ selection: null });
  return field.measuring("wall", wall);
}

/** @param {EditorScene} scene */
function showFigures({ figures: [area, ...others], cautions, clarity, advice, type }) {
  const rows = others.filter(([label]) => label !== "Ceiling height");
  if (clarity) rows.push(["Walls in the photo", clarity]);
  setText(byId("advice"), advice ?? "");
  roomType.value = type ?? "";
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
  roomHeight.show(scene.room_height, scene.measured.room_height);
  cameraHeight.show(scene.camera_height, scene.measured.camera_height);
  byId("estimate-scale").hidden =
    measured || state.home !== null || !room.edited || scene.scale_basis === "pooled";
  const alone = state.home !== null || room.folder_size + room.other_folders_size < 2;
  byId("everywhere-line").hidden =
    alone || !room.other_folders_size || (measured && !scene.own_measurement);
  setText(
    byId("everywhere-text"),
    `Also ${counted(room.other_folders_size, "room")} in other folders`,
  );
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
    const note = measured ? "" : status.replace(/^seen(, )?/, "");
    const classes = doubtful ? "badge doubtful" : "badge";
    fill(field.caption, [note], () =>
      html("span", {}, `Wall ${id} `, note && html("span", { class: classes }, note)),
    );
    const isSelected = state.selection?.part === "wall" && state.selection.id === id;
    field.element.classList.toggle("selected", isSelected);
    field.input.dataset.wall = String(index);
    field.show(length, measured);
    fields.set(id, field);
  });
  const changed = [...fields.keys()].join() !== [...wallFields.keys()].join();
  wallFields = fields;
  if (changed) byId("walls").replaceChildren(...[...fields.values()].map(({ element }) => element));
}

let shownRoom = "";
watch(["room"], () => {
  const key = `${state.roomId} ${state.home?.room}`;
  if (key === shownRoom) return;
  shownRoom = key;
  for (const field of [roomHeight, cameraHeight, ...wallFields.values()]) field.reset();
});
watch(["scene", "selection"], () => {
  const { scene, room } = state;
  byId("inspector").classList.toggle("blank", !scene);
  if (scene && room) for (const show of [showFigures, showScale, showWalls]) show(scene, room);
});
