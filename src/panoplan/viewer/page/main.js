// Starts the editor. The modules imported only for their effect each look after a part of the page.

import "./downloads.js";
import "./dropping.js";
import "./header.js";
import "./home/list.js";
import "./home/panel.js";
import "./inspector.js";
import "./keyboard.js";
import "./selection-card.js";
import "./toolbar.js";
import { get, token } from "./api.js";
import { isEditing } from "./editing.js";
import { showHints } from "./hints.js";
import { complain } from "./notices.js";
import { recall } from "./remembered.js";
import { keepInStep, openRoom, passRefused, refreshList, sortRooms } from "./rooms.js";
import { state, update } from "./store.js";

showHints();
try {
  /** @type {[import("#python").Setup, void]} */
  const [setup] = await Promise.all([get("setup"), refreshList()]);
  // A choice made in this run outranks the command's option, and that an earlier run's choice.
  const chosen = localStorage.unitsChosenIn === token ? recall("units") : null;
  update({ setup, units: chosen ?? setup.units ?? recall("units") ?? "metric" });
  document.body.classList.remove("starting");
  keepInStep(isEditing);
  const [asked, inRoom] = location.hash.slice(1).split("/");
  const first = state.rooms.has(asked) ? asked : state.order[0];
  if (first) await openRoom(first, { in_room: Number(inRoom) || undefined });
  if (first !== asked) await passRefused();
  if (recall("order") === "confidence" && !state.home) await sortRooms(true, first === asked);
} catch (refusal) {
  complain(refusal);
}
