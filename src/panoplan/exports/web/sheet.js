// The HTML export's only script: shows the room and the plan that the page carries.

import { byId } from "./dom.js";
import { PlanView } from "./plan-view.js";
import { RoomView } from "./room-view.js";

const { scene, photo } = JSON.parse(byId("data").textContent);
byId("views").hidden = false;
const [room, plan] = [new RoomView(byId("room")), new PlanView(byId("plan"))];
for (const view of [room, plan]) {
  view.setScene(scene);
  view.reset();
  view.element.addEventListener("dblclick", () => view.reset());
}
if (photo) {
  const image = new Image();
  image.src = photo;
  await image.decode();
  room.painter.setPhoto(image);
}
requestAnimationFrame(() => (document.body.dataset.drawn = "true"));
