// The list of rooms. Only the rows in sight exist, so a thousand cost no more than ten.

import { byId, html } from "../web/dom.js";
import { toast } from "./notices.js";
import { isWaiting, openRoom, sortRooms } from "./rooms.js";
import { state, watch } from "./store.js";

const ROW_HEIGHT = 36;
const DOUBTFUL = 0.75;

const [scroller, list] = [byId("room-scroller"), byId("room-rows")];
const complain = (refusal) => toast(refusal.message, "error");

function badge({ error, checked, edited, confidence, warned }) {
  if (error) return html("span", { class: "badge bad", title: error.message }, "error");
  if (checked) return null;
  if (confidence == null) return edited && html("span", { class: "badge" }, "edited");
  const classes = confidence < DOUBTFUL || warned ? "badge doubtful" : "badge";
  const title = `The model's confidence${warned ? "; it has a warning" : ""}`;
  return html("span", { class: classes, title }, `${Math.round(confidence * 100)}%`);
}

function row(id) {
  const room = state.rooms.get(id);
  const mark = { class: room.checked ? "tick done" : "tick", role: "img" };
  return html(
    "button",
    {
      class: "room-row",
      "data-room": id,
      "aria-current": id === state.roomId && "true",
      title: room.file,
    },
    html("span", { ...mark, "aria-label": room.checked ? "Checked" : "Not checked" }),
    html("span", { class: "title" }, room.name ?? room.file),
    badge(room),
  );
}

function showRows() {
  const first = Math.floor(scroller.scrollTop / ROW_HEIGHT);
  const shown = state.order.slice(first, first + Math.ceil(scroller.clientHeight / ROW_HEIGHT) + 1);
  const focused = list.contains(document.activeElement) && document.activeElement.dataset.room;
  list.style.height = `${state.order.length * ROW_HEIGHT}px`;
  list.style.paddingTop = `${first * ROW_HEIGHT}px`;
  list.replaceChildren(...shown.map(row));
  if (focused) list.querySelector(`[data-room="${focused}"]`)?.focus({ preventScroll: true });
}

function showProgress() {
  const rooms = [...state.rooms.values()];
  const checked = rooms.filter((room) => room.checked).length;
  const waiting = rooms.filter(isWaiting).length;
  const left = state.byConfidence && waiting ? ` · ${waiting} to predict` : "";
  byId("progress-text").textContent = `${checked} of ${rooms.length} checked${left}`;
  Object.assign(byId("progress"), { max: rooms.length || 1, value: checked });
}

function revealCurrent() {
  const top = state.order.indexOf(state.roomId) * ROW_HEIGHT;
  const lowest = top + ROW_HEIGHT - scroller.clientHeight;
  scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, lowest), top);
}

export function toggleList() {
  document.body.classList.toggle("list-toggled");
}

function choose(event) {
  const id = event.target.closest("[data-room]")?.dataset.room;
  if (id && id !== state.roomId) openRoom(id).catch(complain);
}

watch(["roomId"], revealCurrent);
watch(["order", "roomId"], showRows);
watch(["order"], showProgress);
new ResizeObserver(showRows).observe(scroller);
scroller.addEventListener("scroll", showRows);
list.addEventListener("click", choose);
// A row may be drawn anew between a press and its release, and then no click comes.
list.addEventListener("pointerup", choose);
byId("sort").addEventListener("change", ({ target }) => {
  target.blur();
  sortRooms(target.value === "confidence").catch(complain);
});
