// The list of rooms. Only the rows in sight exist, so a thousand cost no more than ten.

import { byId, html, within } from "#web/dom.js";
import { isTracing, STILL_TRACING } from "./marking.js";
import { complain, toast } from "./notices.js";
import { remember } from "./remembered.js";
import { isCheckable, isWaiting, openRoom, sortRooms } from "./rooms.js";
import { state, watch } from "./store.js";
import { shortened } from "./widgets.js";

/** @import { RoomRow } from "#python" */

const ROW_HEIGHT = 36;

const [scroller, list] = [byId("room-scroller"), byId("room-rows")];
const sort = byId("sort", HTMLSelectElement);

/** @param {RoomRow} room */
function badge({ error, home, left_out, checked, edited, clarity, warned }) {
  if (error) return html("span", { class: "badge bad", title: error.message }, "refused");
  if (home) return html("span", { class: "badge good" }, "home");
  if (left_out) return html("span", { class: "badge" }, "left out");
  if (checked) return null;
  if (!clarity) return edited && html("span", { class: "badge" }, "edited");
  const classes = clarity === "unclear" || warned ? "badge doubtful" : "badge";
  const title = `The walls are ${clarity} in the photo${warned ? ", and there is a warning" : ""}`;
  return html("span", { class: classes, title }, clarity);
}

/** @param {RoomRow} room */
function row(room) {
  const mark = { class: room.checked ? "tick done" : "tick", role: "img" };
  return html(
    "button",
    {
      class: isCheckable(room) ? "room-row" : "room-row aside",
      "data-room": room.id,
      "aria-current": room.id === state.roomId && "true",
      title: room.file,
    },
    html("span", { ...mark, "aria-label": room.checked ? "Checked" : "Not checked" }),
    shortened(room.name ?? room.file),
    badge(room),
  );
}

function showRows() {
  const first = Math.floor(scroller.scrollTop / ROW_HEIGHT);
  const shown = state.order.slice(first, first + Math.ceil(scroller.clientHeight / ROW_HEIGHT) + 1);
  const focused = list.querySelector(":focus")?.getAttribute("data-room");
  const rows = shown.flatMap((id) => state.rooms.get(id) ?? []).map(row);
  list.style.height = `${state.order.length * ROW_HEIGHT}px`;
  list.style.paddingTop = `${first * ROW_HEIGHT}px`;
  list.replaceChildren(...rows);
  rows.find(({ dataset }) => dataset.room === focused)?.focus({ preventScroll: true });
}

function showProgress() {
  const rooms = [...state.rooms.values()].filter(isCheckable);
  const checked = rooms.filter((room) => room.checked).length;
  const waiting = rooms.filter(isWaiting).length;
  const left = state.byConfidence && waiting ? ` · ${waiting} to predict` : "";
  byId("progress-text").textContent = `${checked} of ${rooms.length} checked${left}`;
  Object.assign(byId("progress"), { max: rooms.length || 1, value: checked });
}

function revealCurrent() {
  const top = state.order.indexOf(state.roomId ?? "") * ROW_HEIGHT;
  const lowest = top + ROW_HEIGHT - scroller.clientHeight;
  scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, lowest), top);
}

export function toggleList() {
  document.body.classList.toggle("list-toggled");
}

/** @param {Event} event */
function choose(event) {
  const id = within(event, "[data-room]")?.dataset.room;
  if (!id || id === state.roomId) return;
  if (isTracing()) toast(STILL_TRACING);
  else openRoom(id).catch(complain);
}

watch(["roomId"], revealCurrent);
// In a home the same button swaps two lists, and the home's own comes first.
let wasHome = false;
watch(["room"], () => {
  if (!state.room || wasHome === Boolean(state.home)) return;
  wasHome = Boolean(state.home);
  document.body.classList.remove("list-toggled");
});
watch(["order", "roomId"], showRows);
watch(["order"], showProgress);
watch(["byConfidence"], () => (sort.value = state.byConfidence ? "confidence" : "name"));
new ResizeObserver(showRows).observe(scroller);
scroller.addEventListener("scroll", showRows);
list.addEventListener("click", choose);
// A row may be drawn anew between a press and its release, and then no click comes.
list.addEventListener("pointerup", choose);
sort.addEventListener("change", () => {
  sort.blur();
  remember("order", sort.value);
  sortRooms(sort.value === "confidence").catch(complain);
});
