// The three linked views, and the buttons in their corners.

import { byId } from "../web/dom.js";
import { PlanView } from "../web/plan-view.js";
import { RoomView } from "../web/room-view.js";
import { request } from "./api.js";
import { photoHandles, planHandles, roomHandles } from "./handles.js";
import { PhotoView } from "./photo-view.js";
import { state, watch } from "./store.js";
import { useTools } from "./tools.js";

const [FIRST_WIDTH, SHARP_WIDTH] = [2048, 4096];

const photo = new PhotoView(byId("photo"));
const plan = new PlanView(byId("plan"));
const room = new RoomView(byId("room"));
export const views = { photo, plan, room };

photo.decorate = () => photoHandles(photo);
plan.decorate = () => planHandles(plan);
room.decorate = () => roomHandles(room);
for (const view of Object.values(views)) useTools(view, view !== room);

let wanted = { key: null, width: 0 };

function showPicture(image, problem = "") {
  photo.painter.setPhoto(image);
  room.painter.setPhoto(image);
  byId("photo-problem").textContent = problem;
}

async function loadPhoto(width) {
  const { id, photo: facts, photo_problem } = state.room ?? {};
  const key = facts ? `${id} ${facts.digest}` : `${id} ${photo_problem?.code}`;
  const same = key === wanted.key;
  if (same && (width <= wanted.width || !facts || facts.width <= wanted.width)) return;
  const asked = (wanted = { key, width });
  if (!same) showPicture(null, photo_problem?.message);
  document.body.dataset.drawn = "";
  try {
    const blob = facts && (await (await request(`rooms/${id}/photo`, { width })).blob());
    const image = blob && (await createImageBitmap(blob));
    if (image && wanted === asked) showPicture(image);
  } catch (refusal) {
    if (wanted === asked && !same) showPicture(null, refusal.message);
  }
  // Tests and the benchmark wait for this.
  requestAnimationFrame(
    () => wanted === asked && state.scene && (document.body.dataset.drawn = id),
  );
}

export function lookAround(around = !photo.around) {
  photo.setAround(around);
  byId("flat").ariaPressed = !around;
  byId("around").ariaPressed = around;
  loadPhoto(SHARP_WIDTH);
}

/** The lines cover the very edges that they should lie on. */
export function toggleLines(hide) {
  byId("lines").ariaPressed = photo.element.classList.toggle("bare", hide);
}

/** Gives one pane the whole stage, or gives the stage back. */
export function enlarge(name) {
  const stage = byId("stage");
  stage.dataset.only = stage.dataset.only === name ? "" : name;
}

export function resetViews() {
  for (const view of Object.values(views)) view.reset();
}

watch(["scene"], () => {
  const isNew = !room.scene;
  for (const view of Object.values(views))
    view.setScene(state.scene, state.scene !== state.room?.scene);
  if (isNew) resetViews();
});
watch(["roomId"], () => toggleLines(false));
watch(["room"], () => loadPhoto(photo.around ? SHARP_WIDTH : FIRST_WIDTH));
watch(["selection", "marks"], () => Object.values(views).forEach((it) => it.redraw(false)));

photo.element.addEventListener("wheel", () => loadPhoto(SHARP_WIDTH), { passive: true });
byId("flat").addEventListener("click", () => lookAround(false));
byId("around").addEventListener("click", () => lookAround(true));
for (const button of document.querySelectorAll("[data-enlarge]")) {
  button.addEventListener("click", () => enlarge(button.dataset.enlarge));
}
for (const button of document.querySelectorAll("[data-reset]")) {
  button.addEventListener("click", () => views[button.dataset.reset].reset());
}
