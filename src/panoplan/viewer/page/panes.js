// The linked views, and the buttons in their corners.

import { all, byId } from "#web/dom.js";
import { ModelView } from "#web/model-view.js";
import { PhotoView } from "#web/photo-view.js";
import { PlanView } from "#web/plan-view.js";
import { turned } from "#web/space.js";
import { modelHandles, photoHandles, planHandles } from "./handles.js";
import { aroundPhotoHandles, aroundPlanHandles, looseDoorHandles } from "./home/handles.js";
import { pressLoosePhoto } from "./home/tools.js";
import { showPhoto, textureHouse, textureOf } from "./pane-photos.js";
import { state, update, watch } from "./store.js";
import { partAt, useTools } from "./tools.js";

/** @import { ModelScene, PlanScene } from "#python" */

const photo = new PhotoView(byId("photo"));
const plan = new PlanView(byId("plan"));
const model = new ModelView(byId("room"));
export const views = [photo, plan, model];
/** @type {PhotoView | null} The photo of a part that is being joined. */
let loosePhoto = null;

photo.decorate = () => {
  const { scene, home } = state;
  if (!scene) return [];
  const own = photoHandles(photo, scene);
  return home ? aroundPhotoHandles(photo, scene, home, own) : own;
};
plan.decorate = () => {
  const { scene, home } = state;
  if (!scene) return [];
  const own = planHandles(plan, scene);
  return home ? aroundPlanHandles(plan, scene, home, own) : own;
};
model.decorate = () => (state.scene ? modelHandles(model, state.scene) : []);
model.photoOf = textureOf;
for (const view of views) useTools(view, view !== model);

function makeLoosePhoto() {
  const view = new PhotoView(byId("loose-photo"));
  view.decorate = () => {
    const scene = state.joining?.loose.scene;
    return scene ? [...photoHandles(view, scene), ...looseDoorHandles(view, scene)] : [];
  };
  view.onPress = (event, pressed) => {
    const scene = state.joining?.loose.scene;
    if (!scene) return null;
    return pressLoosePhoto({ view, scene, target: partAt(event), place: {}, pressed });
  };
  return view;
}

async function loadPhoto(sharp = photo.around) {
  const { room } = state;
  const before = textureOf(room?.scene?.viewpoint?.photo ?? "");
  if (!(await showPhoto(photo, room, sharp)) || !room?.scene) return;
  if (before !== textureOf(room.scene.viewpoint?.photo ?? "")) model.redraw();
  textureHouse(model);
  // Tests and the benchmark wait for this.
  requestAnimationFrame(() => state.room === room && (document.body.dataset.drawn = room.id));
}

export function lookAround(around = !photo.around) {
  photo.setAround(around);
  byId("flat").ariaPressed = String(!around);
  byId("around").ariaPressed = String(around);
  loadPhoto(true);
}

/**
 * The lines cover the very edges that they should lie on.
 * @param {boolean} [hide]
 */
export function toggleLines(hide) {
  byId("lines").ariaPressed = String(photo.element.classList.toggle("bare", hide));
}

/** Gives one pane the whole stage, or gives the stage back. */
export function enlarge(name = "") {
  const stage = byId("stage");
  stage.dataset.only = stage.dataset.only === name ? "" : name;
}

export function resetViews() {
  for (const view of views) view.reset();
}

/**
 * The storeys above would hide the current one.
 * @param {ModelScene} house
 */
function cutAway(house) {
  const rooms = house.rooms.filter(({ lift }) => state.wholeHouse || lift <= 0);
  return { ...house, rooms };
}

/**
 * With space around it for a home's lengths, and for a part that is being joined.
 * @param {PlanScene} drawn
 * @returns {PlanScene}
 */
function withSpace(drawn) {
  const ghost = state.joining?.ghost?.changed.flatMap(({ corners }) => corners) ?? [];
  const points = [...drawn.bounds, ...ghost.map((corner) => turned(corner, drawn.turn))];
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [wide, high] = [6 * drawn.text_size, 3 * drawn.text_size];
  const low = [Math.min(...xs) - wide, Math.min(...ys) - high];
  return { ...drawn, bounds: [low, [Math.max(...xs) + wide, Math.max(...ys) + high]] };
}

/** What the views were last set to. */
let shown = {
  part: "",
  photo: "",
  plan: /** @type {PlanScene | undefined} */ (undefined),
  ghost: /** @type {object | null} */ (null),
};

function showScene() {
  const { scene, home, room, joining } = state;
  const now = {
    part: `${room?.id} ${home?.part} ${home?.parts[home.part].loose}`,
    photo: `${room?.id} ${home?.photo}`,
    plan: scene?.plan,
    ghost: joining?.ghost && !joining.held ? joining.ghost : null,
  };
  const isPreview = scene !== room?.scene;
  // The plan makes space for a part wherever that is put, but holds still under a drag.
  if (now.plan !== shown.plan || (now.ghost !== shown.ghost && !joining?.held)) {
    plan.setScene(now.plan && home ? withSpace(now.plan) : (now.plan ?? null), isPreview);
  }
  plan.element.classList.toggle("stale", isPreview && home !== null);
  plan.redraw(false);
  photo.setScene(scene?.viewpoint ?? null);
  model.setScene(scene ? cutAway(scene.model) : null);
  if (now.part !== shown.part) for (const view of [plan, model]) view.reset();
  if (now.photo !== shown.photo) {
    photo.reset();
    document.body.dataset.drawn = "";
  }
  shown = now;
}

function showLoosePhoto() {
  const loose = state.joining?.loose ?? null;
  if (!loose && !loosePhoto) return;
  loosePhoto ??= makeLoosePhoto();
  loosePhoto.setScene(loose?.scene?.viewpoint ?? null);
  showPhoto(loosePhoto, loose, false);
}

watch(["scene", "room", "joining", "wholeHouse"], showScene);
watch(["joining"], showLoosePhoto);
watch(["roomId"], () => toggleLines(false));
watch(["room"], () => loadPhoto());
watch(["selection", "marks", "tool", "moving"], () => views.forEach((view) => view.redraw(false)));

photo.element.addEventListener("wheel", () => loadPhoto(true), { passive: true });
byId("flat").onclick = () => lookAround(false);
byId("around").onclick = () => lookAround(true);
byId("whole-house").onclick = () => {
  update({ wholeHouse: !state.wholeHouse });
  byId("whole-house").ariaPressed = String(state.wholeHouse);
  textureHouse(model);
};
for (const button of all("[data-enlarge]")) button.onclick = () => enlarge(button.dataset.enlarge);
for (const button of all("[data-reset]")) {
  button.onclick = () => views.find((view) => view.element.id === button.dataset.reset)?.reset();
}
