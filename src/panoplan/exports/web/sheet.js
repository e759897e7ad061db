// The HTML export's script: shows the room and the plan that the page carries.

import { byId } from "./dom.js";
import { ModelView } from "./model-view.js";
import { photoTexture } from "./photo-material.js";
import { PlanView } from "./plan-view.js";

/** @type {import("#python").SheetData} */
const { scene, photo } = JSON.parse(byId("data").textContent);
byId("views").hidden = false;
byId("still").remove();
const [model, plan] = [new ModelView(byId("room")), new PlanView(byId("plan"))];
model.setScene(scene.model);
plan.setScene(scene.plan);
plan.followsOneFinger = false;
for (const view of [model, plan]) {
  view.reset();
  view.element.addEventListener("dblclick", () => view.reset());
}
if (photo) {
  const image = Object.assign(new Image(), { src: photo });
  await image.decode();
  const texture = photoTexture(image);
  model.photoOf = () => texture;
  model.redraw();
}
requestAnimationFrame(() => (document.body.dataset.drawn = "true"));
