// The panel on the right: the room's figures, its scale, and each wall's length.

import { byId, html, setText } from "../web/dom.js";
import { edit } from "./editing.js";
import { LengthField } from "./length-field.js";
import { state, update, watch } from "./store.js";

const MOST_LISTED_WALLS = 48;

const typed =
  (op, more = {}) =>
  (text, room) =>
    edit({ op, text, ...more }, room);
const heights = {
  room_height: new LengthField("Room height", typed("type_room_height"), { id: "room-height" }),
  camera_height: new LengthField("Camera height", typed("type_camera_height"), {
    id: "camera-height",
  }),
};
byId("heights").append(...Object.values(heights).map((field) => field.element));
let wallFields = [];

function wallField(wall) {
  const field = new LengthField("", typed("type_wall", { wall }), { "data-wall": wall });
  field.input.addEventListener("focus", () => update({ selection: { part: "wall", index: wall } }));
  return field;
}

const lastItems = new WeakMap();

/** Builds an element's children again only if their items have changed. */
function fill(element, items, build) {
  const key = JSON.stringify(items);
  if (lastItems.get(element) !== key) element.replaceChildren(...items.map(build));
  lastItems.set(element, key);
}

function showFigures({ figures: [area, ...others], cautions }) {
  const { confidence } = state.room;
  const rows = others.filter(([label]) => label !== "Ceiling height");
  if (confidence != null) rows.push(["Confidence", `${Math.round(confidence * 100)}%`]);
  setText(byId("area"), area[1]);
  fill(byId("figures"), rows, ([label, value]) =>
    html("div", {}, html("dt", {}, label), html("dd", {}, value)),
  );
  fill(byId("cautions"), cautions, (text) => html("p", { class: "caution" }, text));
}

function showScale(scene) {
  const measured = scene.scale_source === "measured";
  setText(byId("scale-source"), scene.scale_source);
  byId("scale-source").className = measured ? "badge good" : "badge doubtful";
  setText(byId("scale-note"), scene.scale_note);
  byId("scale-advice").hidden = measured;
  for (const [key, field] of Object.entries(heights)) field.show(scene[key]);
  byId("estimate-scale").hidden = measured || !state.room.edited || scene.scale_basis === "pooled";
  const alone = state.room.folder_size < 2;
  byId("share-scale").hidden = alone || !scene.own_measurement;
  byId("pool-scale").hidden = alone || measured;
}

function showWalls({ walls }) {
  const listed = walls.slice(0, MOST_LISTED_WALLS);
  if (wallFields.length !== listed.length) {
    wallFields = listed.map((_, wall) => wallField(wall));
    byId("walls").replaceChildren(...wallFields.map((field) => field.element));
  }
  listed.forEach(({ length, status, measured, doubtful }, index) => {
    const field = wallFields[index];
    const note = measured ? "measured" : status.replace(/^seen(, )?/, "");
    const classes = `badge${measured ? " good" : doubtful ? " doubtful" : ""}`;
    fill(field.caption, [note], () =>
      html("span", {}, `Wall ${index + 1} `, note && html("span", { class: classes }, note)),
    );
    field.element.classList.toggle(
      "selected",
      state.selection?.part === "wall" && state.selection.index === index,
    );
    field.show(length);
  });
}

watch(["roomId"], () =>
  [...Object.values(heights), ...wallFields].forEach((field) => field.reset()),
);
watch(["scene", "selection"], () => {
  byId("inspector").classList.toggle("blank", !state.scene);
  if (state.scene) [showFigures, showScale, showWalls].forEach((show) => show(state.scene));
});
