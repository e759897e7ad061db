// The three linked views, and the buttons in their corners.

import { all, byId } from "../../exports/web/dom.js";
import { ModelView } from "../../exports/web/model-view.js";
import { PhotoView } from "../../exports/web/photo-view.js";
import { PlanView } from "../../exports/web/plan-view.js";
import { modelHandles, photoHandles, planHandles } from "./handles.js";
import { Picture } from "./pictures.js";
import { state, watch } from "./store.js";
import { useTools } from "./tools.js";

const [FIRST_WIDTH, SHARP_WIDTH] = [2048, 4096];

const photo = new PhotoView(byId("photo"));
const plan = new PlanView(byId("plan"));
const model = new ModelView(byId("room"));
export const views = [photo, plan, model];

photo.decorate = () => (state.scene ? photoHandles(photo, state.scene) : []);
plan.decorate = () => (state.scene ? planHandles(plan, state.scene) : []);
model.decorate = () => (state.scene ? modelHandles(model, state.scene) : []);
for (const view of views) useTools(view, view !== model);

/** @type {{ key: string, picture: Picture | null }} */
let shown = { key: "", picture: null };
model.photoOf = () => shown.picture?.texture ?? null;

function showPicture() {
  photo.setPhoto(shown.picture?.texture ?? null);
  model.redraw();
  const problem = state.room?.photo_problem?.message ?? shown.picture?.problem;
  byId("photo-problem").textContent = problem ?? "";
}

/** @param {number} width */
async function loadPhoto(width) {
  const { id, photo: facts, photo_problem } = state.room ?? {};
  const key = `${id} ${facts ? facts.digest : photo_problem?.code}`;
  if (key !== shown.key) {
    shown.picture?.dispose();
    shown = { key, picture: facts ? new Picture(`rooms/${id}/photo`) : null };
    document.body.dataset.drawn = "";
    showPicture();
  }
  const wanted = shown;
  const before = wanted.picture?.texture;
  await wanted.picture?.load(facts && facts.width > FIRST_WIDTH ? width : FIRST_WIDTH);
  if (wanted !== shown) return;
  if (!before || wanted.picture?.texture !== before) showPicture();
  // Tests and the benchmark wait for this.
  requestAnimationFrame(
    () => wanted === shown && state.scene && (document.body.dataset.drawn = id),
  );
}

export function lookAround(around = !photo.around) {
  photo.setAround(around);
  byId("flat").ariaPressed = String(!around);
  byId("around").ariaPressed = String(around);
  loadPhoto(SHARP_WIDTH);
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

watch(["scene"], () => {
  const { scene } = state;
  const isNew = !model.scene;
  photo.setScene(scene?.viewpoint ?? null);
  plan.setScene(scene?.plan ?? null, scene !== state.room?.scene);
  model.setScene(scene?.model ?? null);
  if (isNew) resetViews();
});
watch(["roomId"], () => toggleLines(false));
watch(["room"], () => loadPhoto(photo.around ? SHARP_WIDTH : FIRST_WIDTH));
watch(["selection", "marks", "tool"], () => views.forEach((view) => view.redraw(false)));

photo.element.addEventListener("wheel", () => loadPhoto(SHARP_WIDTH), { passive: true });
byId("flat").addEventListener("click", () => lookAround(false));
byId("around").addEventListener("click", () => lookAround(true));
for (const button of all("[data-enlarge]")) button.onclick = () => enlarge(button.dataset.enlarge);
for (const button of all("[data-reset]")) {
  button.onclick = () => views.find((view) => view.element.id === button.dataset.reset)?.reset();
}
