// Starts the editor. The modules imported only for their effect each look after a part of the page.

import "./downloads.js";
import "./dropping.js";
import "./header.js";
import "./inspector.js";
import "./selection-card.js";
import { get } from "./api.js";
import { listenForCommands } from "./commands.js";
import { isEditing } from "./editing.js";
import { showHints } from "./hints.js";
import { toast } from "./notices.js";
import { keepInStep, openRoom, refreshList } from "./rooms.js";
import { state, update } from "./store.js";

listenForCommands();
showHints();
try {
  const [setup] = await Promise.all([get("setup"), refreshList()]);
  update({ setup, units: sessionStorage.units ?? setup.units });
  document.body.classList.remove("starting");
  keepInStep(isEditing);
  const asked = location.hash.slice(1);
  const first = state.rooms.has(asked) ? asked : state.order[0];
  if (first) await openRoom(first);
} catch (refusal) {
  toast(refusal.message, "error");
}
