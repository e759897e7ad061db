// The panel's parts for a home: the room's place in it, the photo, the storey and the whole.

import { all, byId, html, setText } from "#web/dom.js";
import { edit } from "../editing.js";
import { complain } from "../notices.js";
import { holdEnter } from "../slips.js";
import { state, update, watch } from "../store.js";
import { choices, fill } from "../widgets.js";
import { currentHome, photoCaption, roomsOf, storeysOf } from "./focus.js";
import { startJoining } from "./joining.js";

/**
 * @import { HomeScene } from "#python"
 * @import { Edit } from "../editing.js"
 */

const NEW_STOREY = "new";

const tabs = choices({ room: "Room", photo: "Photo", storey: "Storey", home: "Home" }, (panel) =>
  update({ panel, selection: null }),
);
byId("panel-tabs").append(tabs.element);

/** @type {(id: string, describe: (home: HomeScene) => Edit) => void} */
function onClick(id, describe) {
  byId(id).onclick = () => edit(describe(currentHome())).catch(complain);
}

/** @type {(id: string, describe: (home: HomeScene, value: string) => Edit) => void} */
function onChoice(id, describe) {
  const select = byId(id, HTMLSelectElement);
  select.onchange = () => {
    edit(describe(currentHome(), select.value)).catch(complain);
    select.value = "";
    select.blur();
  };
}

/**
 * A box that shows the server's text, unless the person is typing in it.
 * @param {string} id
 * @param {(home: HomeScene, text: string) => Edit} describe
 */
function textBox(id, describe) {
  const input = byId(id, HTMLInputElement);
  let shown = "";
  /** @type {HomeScene | null} As it was when typing began. */
  let typedIn = null;
  input.onfocus = () => input.select();
  input.oninput = () => (typedIn ??= state.home);
  input.onblur = async () => {
    const home = typedIn;
    typedIn = null;
    if (!home) return;
    await edit(describe(home, input.value)).catch(complain);
    if (!typedIn) input.value = shown;
  };
  input.onkeydown = ({ key, isComposing }) => {
    if (key === "Escape" && typedIn) [typedIn, input.value] = [null, shown];
    if (key === "Enter") holdEnter();
    if (!isComposing && (key === "Enter" || key === "Escape")) input.blur();
  };
  return (/** @type {string} */ text) => {
    shown = text;
    if (!typedIn) input.value = text;
  };
}

/** @type {(id: string, title: string, options: string[][]) => void} */
function offer(id, title, options) {
  fill(byId(id), [[title, ""], ...options], ([label, value]) => new Option(label, value));
  byId(id).hidden = !options.length;
}

/** @param {HomeScene} home */
const idsInPart = (home) => home.parts[home.part].rooms.map(({ id }) => id);

byId("join-room").onclick = () => startJoining(currentHome().room).catch(complain);
onClick("detach-room", ({ room }) => ({ op: "detach", rooms: [room] }));
onChoice("merge-room", ({ room }, other) => ({ op: "merge_rooms", room, other: Number(other) }));
onChoice("move-room", ({ room }, onto) => {
  return { op: "move_to_storey", rooms: [room], onto: onto === NEW_STOREY ? null : Number(onto) };
});

/** @param {HomeScene} home */
function showRoom(home) {
  const part = home.parts[home.part];
  const neighbours = roomsOf(home).filter(({ id }) => home.neighbours.includes(id));
  const others = storeysOf(home).filter((storey) => storey !== part && storey.rooms.length);
  byId("join-room").hidden = !part.loose;
  byId("detach-room").hidden = part.loose && part.rooms.length < 2;
  offer(
    "merge-room",
    "Merge with…",
    neighbours.map(({ id, title }) => [title, String(id)]),
  );
  offer("move-room", "Move to another storey…", [
    ...others.map(({ name, rooms }) => [name, String(rooms[0].id)]),
    ["A new storey", NEW_STOREY],
  ]);
}

/** @param {HomeScene} home */
const spotOf = (home) => home.parts[home.part].photos.find(({ name }) => name === home.photo);

onClick("first-photo", ({ photo, first_photo }) => {
  return { op: "set_first_photo", photo: photo === first_photo ? null : photo };
});
onClick("hide-photo", (home) => {
  return { op: "hide_photo", photo: home.photo ?? "", hidden: !spotOf(home)?.hidden };
});
onClick("detach-photo", ({ photo }) => ({ op: "detach_photo", photo: photo ?? "" }));
onClick("remove-photo", ({ photo }) => ({ op: "remove_photo", photo: photo ?? "" }));

/** @param {HomeScene} home */
function showPhoto(home) {
  setText(byId("photo-name"), home.photo ?? "No photo was taken in this room.");
  byId("photo-actions").hidden = home.photo === null;
  byId("first-photo").ariaPressed = String(home.photo === home.first_photo);
  byId("hide-photo").ariaPressed = String(Boolean(spotOf(home)?.hidden));
}

const showStoreyName = textBox("storey-name", ({ room }, name) => ({
  op: "rename_storey",
  room,
  name,
}));
onClick("storey-up", ({ room, part }) => ({ op: "order_storey", room, position: part + 1 }));
onClick("storey-down", ({ room, part }) => ({ op: "order_storey", room, position: part - 1 }));
onClick("align-storey", ({ room }) => ({ op: "align_storey", room }));
onClick("part-to-storey", (home) => ({ op: "move_to_storey", rooms: idsInPart(home), onto: null }));
onClick("detach-storey", (home) => ({ op: "detach", rooms: idsInPart(home) }));
byId("slide-storey").onclick = () => update({ tool: "move", moving: "storey", marks: null });

/** @param {HomeScene} home */
function showStorey(home) {
  const { name, area, loose } = home.parts[home.part];
  const count = storeysOf(home).length;
  showStoreyName(name);
  setText(byId("storey-area"), area);
  byId("storey-actions").hidden = loose;
  byId("storey-stacking").hidden = count < 2;
  byId("part-to-storey").hidden = !loose;
  byId("storey-up").toggleAttribute("disabled", home.part >= count - 1);
  byId("storey-down").toggleAttribute("disabled", home.part === 0);
  byId("align-storey").hidden = home.part === 0;
}

const nameBoxes = ["home-name", "address"].map((id) =>
  textBox(id, (_, name) => ({ op: "rename_home", name })),
);
onClick("forget-north", () => ({ op: "set_north", degrees: null }));

/** @param {HomeScene} home */
function showWhole({ name, area, north, entrance, cautions, left_out }) {
  for (const show of nameBoxes) show(name ?? "");
  setText(byId("home-area"), area);
  byId("forget-north").hidden = north === null;
  byId("no-entrance").hidden = entrance !== null;
  fill(byId("home-cautions"), cautions, (text) => html("p", { class: "caution" }, text));
  byId("left-out-photos").hidden = !left_out.length;
  fill(byId("left-out-list"), left_out, (photo) =>
    html("p", { class: "quiet" }, html("strong", {}, photo.name), ` ${photo.message}`),
  );
}

watch(["home", "panel", "joining"], () => {
  const { home, joining } = state;
  const panel = joining ? "join" : home ? state.panel : "room";
  tabs.show(state.panel);
  for (const part of all("[data-panel]")) part.hidden = part.dataset.panel !== panel;
  if (!home) return;
  setText(byId("photo-caption"), photoCaption(home));
  for (const show of [showRoom, showPhoto, showStorey, showWhole]) show(home);
});
