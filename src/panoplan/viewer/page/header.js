// The bar at the top, the line at the foot, and whatever covers the stage.

import { all, byId } from "#web/dom.js";
import { keyLabel } from "./commands.js";
import { edit } from "./editing.js";
import { photosOf, roomInFocus } from "./home/focus.js";
import { messageOf, toast } from "./notices.js";
import { holdEnter } from "./slips.js";
import { state, watch } from "./store.js";

const name = byId("name", HTMLInputElement);
/** @type {import("#python").OpenRoom | null} The room as it was when typing its name began. */
let naming = null;

/** @type {(id: string, enabled: unknown) => void} */
const enable = (id, enabled) => byId(id).toggleAttribute("disabled", !enabled);

/** A room of a home is named and checked as a lone one is, and its photos are stepped through. */
function subject() {
  const { room, home, order, roomId } = state;
  if (!home) {
    const title = state.rooms.get(roomId ?? "")?.file ?? "";
    return { ...room, title, place: order.indexOf(roomId ?? ""), count: order.length };
  }
  const photos = photosOf(home.parts).map((photo) => photo.name);
  return { ...roomInFocus(home), place: photos.indexOf(home.photo ?? ""), count: photos.length };
}

function showRoom() {
  const { room, order, home } = state;
  const { name: given, title, checked, place, count } = subject();
  if (!naming) name.value = given ?? "";
  name.placeholder = title;
  document.title = [home?.name ?? given ?? title, "panoplan"].filter(Boolean).join(" · ");
  document.body.classList.toggle("empty", !order.length);
  document.body.classList.toggle("many", order.length > 1);
  byId("position").textContent = place < 0 ? "No photo" : `${place + 1} of ${count}`;
  for (const control of all("[data-needs-room]")) control.toggleAttribute("disabled", !room?.scene);
  enable("previous", place > 0);
  enable("next", place < count - 1);
  enable("undo", room?.can_undo);
  enable("redo", room?.can_redo);
  byId("undo").title = `Undo ${room?.undo_label ?? ""} (${keyLabel("Ctrl+Z")})`;
  byId("redo").title = `Redo ${room?.redo_label ?? ""} (${keyLabel("Ctrl+Shift+Z")})`;
  byId("left-out").ariaPressed = String(Boolean(room?.left_out));
  byId("left-out").textContent = room?.left_out ? "Left out" : "Leave out";
  byId("checked").ariaPressed = String(Boolean(checked));
  byId("checked-text").textContent = checked ? "Checked" : "Mark checked";
}

function showSaving() {
  const { room, unsaved } = state;
  const saved = room?.saved ? "Saved to" : "Edits will be saved to";
  document.body.dataset.saving = String(unsaved > 0);
  byId("saved").hidden = !room?.scene;
  byId("saved-state").textContent = unsaved ? "Saving to" : saved;
  byId("saved-path").textContent = byId("saved").title = room?.layout ?? "";
}

function showServer() {
  const { server, unsaved, lost, setup } = state;
  const count = unsaved + lost;
  const changes = count === 1 ? "Your last change is" : `Your last ${count} changes are`;
  byId("offline").hidden = server === "answering";
  byId("offline-text").textContent = [
    server === "stopped" ? "panoplan has stopped." : "panoplan is not answering.",
    count ? `${changes} not saved.` : "Earlier edits are saved, but new ones can't be.",
    server === "stopped" ? "To go on, run" : "If that lasts, stop it and run",
  ].join(" ");
  byId("offline-command").textContent = setup?.command ?? "panoplan view";
}

function showCover() {
  const { room, busy, roomId, failure } = state;
  const waiting = busy ?? (roomId && !room && !failure ? "Finding the walls…" : null);
  const message = waiting ?? failure;
  byId("cover").hidden = !message;
  byId("cover").classList.toggle("waiting", Boolean(waiting));
  byId("cover-text").textContent = message;
}

watch(["room", "order", "roomId", "setup"], showRoom);
watch(["room", "unsaved"], showSaving);
watch(["server", "unsaved", "lost"], showServer);
watch(["room", "busy", "roomId", "failure"], showCover);
watch(["units", "setup"], () => {
  for (const units of ["metric", "imperial"])
    byId(units).ariaPressed = String(state.units === units);
});

async function sendName() {
  const [seen, typed] = [naming, name.value];
  naming = null;
  if (!seen) return;
  name.classList.add("unsaved");
  try {
    await edit({ op: "rename", name: typed }, seen);
  } catch (refusal) {
    const message = messageOf(refusal);
    if (message) toast(`The name “${typed}” was not saved. ${message}`, "error");
    showRoom();
  }
  name.classList.remove("unsaved");
}

name.addEventListener("input", () => (naming ??= state.room));
name.addEventListener("blur", sendName);
name.addEventListener("keydown", ({ key, isComposing }) => {
  if (isComposing) return;
  if (key === "Escape") [naming, name.value] = [null, subject().name ?? ""];
  if (key === "Enter") holdEnter();
  if (key === "Enter" && state.namingAll) sendName();
  else if (key === "Enter" || key === "Escape") name.blur();
});
