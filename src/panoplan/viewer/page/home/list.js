// A home's storeys and rooms at the side, and the storey switch on the plan.

import { byId, html } from "#web/dom.js";
import { lookAt } from "../editing.js";
import { isTracing, STILL_TRACING } from "../marking.js";
import { state, watch } from "../store.js";
import { actionButton, fill, shortened } from "../widgets.js";
import { storeysOf } from "./focus.js";
import { startJoining } from "./joining.js";

/** @import { PartFacts, RoomOutline } from "#python" */

/** @param {number} room */
function show(room) {
  if (isTracing()) throw new Error(STILL_TRACING);
  return lookAt({ in_room: room });
}

/** @param {RoomOutline} room */
function row({ id, title, area, checked, doubtful }) {
  const button = actionButton("", () => show(id), { class: "room-row", "data-in-room": id });
  const status = checked ? "Checked" : doubtful ? "Has doubtful walls" : "Not checked";
  const classes = `tick${checked ? " done" : ""}${doubtful ? " doubtful" : ""}`;
  button.append(
    html("span", { class: classes, role: "img", "aria-label": status, title: status }),
    shortened(title),
    html("span", { class: "quiet" }, area),
  );
  return button;
}

/** @param {PartFacts} part */
function section({ name, loose, area, rooms }) {
  const end = loose ? actionButton("Join…", () => startJoining(rooms[0].id)) : area;
  const heading = html("h2", { class: loose && "loose" }, shortened(name), html("span", {}, end));
  return html("section", {}, heading, rooms.map(row));
}

watch(["home", "joining"], () => {
  const { home, joining } = state;
  document.body.classList.toggle("home", home !== null);
  if (!home) return;
  const list = byId("home-rooms");
  const parts = home.parts.filter(({ rooms }) => rooms.length);
  fill(list, parts, section);
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = list.querySelector(`[data-in-room="${home.room}"]`);
  current?.setAttribute("aria-current", "true");
  current?.scrollIntoView({ block: "nearest" });

  const shown = home.parts[home.part];
  const offered = parts.filter((part) => !part.loose || part === shown);
  const tabs = offered.map((part) => ({
    name: part.name,
    room: part.rooms[0].id,
    on: part === shown,
  }));
  fill(byId("storeys"), tabs, ({ name, room, on }) =>
    actionButton(name, () => on || show(room), { "aria-pressed": String(on) }),
  );
  byId("whole-house").hidden = storeysOf(home).length < 2 || shown.loose || joining !== null;
});
