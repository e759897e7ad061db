// The bar at the top, the line at the foot, and whatever covers the stage.

import { byId } from "../web/dom.js";
import { edit } from "./editing.js";
import { toast } from "./notices.js";
import { state, watch } from "./store.js";

const name = byId("name");
let naming = null;

function showRoom() {
  const { room, order, roomId } = state;
  const listed = state.rooms.get(roomId);
  const place = order.indexOf(roomId);
  if (!naming) name.value = room?.name ?? "";
  name.placeholder = listed?.file ?? "";
  document.title = listed ? `${room?.name ?? listed.file} · panoplan` : "panoplan";
  document.body.classList.toggle("empty", !order.length);
  document.body.classList.toggle("many", order.length > 1);
  byId("position").textContent = `${place + 1} of ${order.length}`;
  for (const control of document.querySelectorAll("[data-needs-room]"))
    control.disabled = !room?.scene;
  byId("previous").disabled = place <= 0;
  byId("next").disabled = place >= order.length - 1;
  byId("undo").disabled = !room?.can_undo;
  byId("redo").disabled = !room?.can_redo;
  byId("checked").ariaPressed = Boolean(room?.checked);
  byId("checked").lastChild.textContent = room?.checked ? "Checked" : "Mark checked";
  byId("saved").hidden = !room?.scene;
  byId("saved-state").textContent = room?.saved ? "Saved to" : "Edits will be saved to";
  byId("saved-path").textContent = byId("saved").title = room?.layout ?? "";
}

function showCover() {
  const { room, busy, roomId, connected } = state;
  const waiting = busy ?? (roomId && !room ? "Finding the walls…" : null);
  const message = waiting ?? room?.error?.message;
  byId("cover").hidden = !message;
  byId("cover").classList.toggle("waiting", Boolean(waiting));
  byId("cover-text").textContent = message ?? "";
  byId("offline").hidden = connected;
}

watch(["room", "order", "roomId", "setup"], showRoom);
watch(["room", "busy", "roomId", "connected"], showCover);
watch(["units", "setup"], () => {
  for (const units of ["metric", "imperial"]) byId(units).ariaPressed = state.units === units;
});

function sendName() {
  const room = naming;
  naming = null;
  if (room)
    edit({ op: "rename", name: name.value }, room).catch((it) => toast(it.message, "error"));
}

name.addEventListener("input", () => (naming ??= state.room));
name.addEventListener("blur", sendName);
name.addEventListener("keydown", (event) => {
  if (event.key === "Escape") [naming, name.value] = [null, state.room.name ?? ""];
  if (event.key === "Enter" || event.key === "Escape") name.blur();
});
