// What in a home needs a look, and going through it.

import { byId, html } from "#web/dom.js";
import { edit, lookAt, settled } from "../editing.js";
import { complain, toast } from "../notices.js";
import { state, update, watch } from "../store.js";
import { actionButton, fill } from "../widgets.js";
import { counted } from "../words.js";
import { currentHome, roomInFocus, roomsOf } from "./focus.js";
import { joinNext } from "./joining.js";

/** @import { HomeScene, RoomOutline } from "#python" */

const name = byId("name", HTMLInputElement);

/**
 * The rooms after the current one, going round, and then that one.
 * @param {HomeScene} home
 */
function onward(home) {
  const rooms = roomsOf(home);
  const from = rooms.findIndex(({ id }) => id === home.room) + 1;
  return [...rooms.slice(from), ...rooms.slice(0, from)];
}

/** @param {(room: RoomOutline) => boolean} needs */
async function goToNext(needs) {
  const room = onward(currentHome()).find(needs);
  if (room) await lookAt({ in_room: room.id });
  return Boolean(room);
}

async function nameNext() {
  // Letters typed meanwhile must be neither shortcuts nor the last room's name.
  name.readOnly = true;
  name.focus();
  await settled();
  const found = await goToNext((room) => room.unnamed).finally(() => (name.readOnly = false));
  update({ namingAll: found && document.activeElement === name });
  if (!found) name.blur();
}

export async function checkAndGoOn() {
  if (!roomInFocus(currentHome()).checked) await edit({ op: "set_checked", checked: true });
  const found =
    (await goToNext((room) => room.doubtful)) || (await goToNext((room) => !room.checked));
  if (!found) toast("No room is left to check.");
}

function askForLength() {
  update({ panel: "room" });
  byId("walls").querySelector("input")?.focus();
  toast("Type the length of any one wall that you taped, or the camera's height.");
}

const ACTIONS = {
  loose: joinNext,
  doubtful: () => goToNext((room) => room.doubtful),
  unnamed: nameNext,
  scale: askForLength,
};

/**
 * @param {HomeScene} home
 * @returns {[keyof typeof ACTIONS, string][]}
 */
function needs(home) {
  const rooms = roomsOf(home);
  const loose = home.parts.filter((part) => part.loose).flatMap((part) => part.rooms).length;
  const doubtful = rooms.filter((room) => room.doubtful).length;
  const unnamed = rooms.filter((room) => room.unnamed).length;
  /** @type {[keyof typeof ACTIONS, number, string][]} */
  const all = [
    ["loose", loose, `Join ${counted(loose, "loose room")}`],
    ["doubtful", doubtful, `Check walls in ${counted(doubtful, "room")}`],
    ["unnamed", unnamed, `Name ${counted(unnamed, "room")}`],
    ["scale", Number(state.scene?.scale_source !== "measured"), "Type one taped length"],
  ];
  return all.filter(([, count]) => count).map(([kind, , text]) => [kind, text]);
}

watch(["home"], () => {
  if (!state.home) return;
  const found = needs(state.home);
  fill(byId("needs"), found, ([kind, text]) =>
    html("li", {}, actionButton(text, ACTIONS[kind], { "data-need": kind })),
  );
  byId("needs-nothing").hidden = found.length > 0;
});

name.addEventListener("keydown", ({ key, isComposing }) => {
  // After the box's own handler, which sends the name.
  if (key === "Enter" && !isComposing && state.namingAll && !name.readOnly)
    setTimeout(() => nameNext().catch(complain));
});
name.addEventListener("blur", () => update({ namingAll: false }));
