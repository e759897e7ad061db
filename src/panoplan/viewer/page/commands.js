// Everything that a button or a key can do.

import { byId, html } from "#web/dom.js";
import { token } from "./api.js";
import { snapping } from "./drags.js";
import { change, edit, settled } from "./editing.js";
import { checkAndGoOn } from "./home/attention.js";
import { currentHome, roomInFocus, stepPhoto } from "./home/focus.js";
import { acceptProposal, turnGhost } from "./home/joining.js";
import { turnMoved } from "./home/tools.js";
import { finishTrace, isOutlining, isTracing, takeBackCorner } from "./marking.js";
import { toast } from "./notices.js";
import { enlarge, lookAround, resetViews, toggleLines, views } from "./panes.js";
import { remember } from "./remembered.js";
import { toggleList } from "./room-list.js";
import { openNextUnchecked, openRoom, predictAll, step } from "./rooms.js";
import { takeEnter } from "./slips.js";
import { currentRoom, indexIn, state, update } from "./store.js";
import { chooseTool } from "./tools.js";

/**
 * @typedef {object} Command
 * @property {(event: MouseEvent | KeyboardEvent) => unknown} run
 * @property {string[]} [keys]
 * @property {string} [help]
 * @property {boolean} [needsNoRoom]
 * @property {boolean} [keepsTrace] The others wait until a trace is finished or dropped.
 */

const TURN_DEGREES = 0.5;

function cancel() {
  if (views.some((view) => view.cancelGesture())) return;
  update(state.marks ? { marks: null } : { tool: "select", selection: null });
}

function toggleOpen() {
  const { scene, selection } = state;
  if (!scene || selection?.part !== "wall") throw new Error("Select a wall first");
  const { id: wall, open } = scene.walls[indexIn(scene, selection)];
  return edit({ op: "set_open", wall, open: !open });
}

function remove() {
  if (isOutlining()) return takeBackCorner();
  if (!state.selection) return;
  const { part, id } = state.selection;
  // At once, so that a second press finds nothing to remove.
  update({ selection: null });
  if (part === "corner") return edit({ op: "remove_corner", corner: id });
  if (part === "wall") return edit({ op: "remove_wall", wall: id });
  if (part === "fixture") return edit({ op: "remove_fixture", fixture: id });
  return edit({ op: "remove_opening", opening: id });
}

/** @param {MouseEvent | KeyboardEvent} event */
async function accept(event) {
  if (isOutlining()) return finishTrace(snapping(event));
  if (state.joining) return acceptProposal();
  if (!takeEnter()) return toast("To mark the room as checked and go on, press Enter once more.");
  if (state.home) return checkAndGoOn();
  const { room } = state;
  if (room?.scene && !room.checked && !room.left_out)
    await edit({ op: "set_checked", checked: true });
  if (state.scene || state.failure) await openNextUnchecked();
}

async function toggleLeftOut() {
  if (state.home) {
    const { id, title } = roomInFocus(state.home);
    await edit({ op: "remove_room", room: id });
    return toast(`${title} is left out. Undo brings it back.`);
  }
  const { left_out } = await edit({ op: "set_left_out", left_out: !currentRoom().left_out });
  if (left_out) toast("Left out. It keeps its file, and needs no check.");
}

/** @param {MouseEvent | KeyboardEvent} event */
function quarterTurn({ shiftKey }) {
  const degrees = shiftKey ? -90 : 90;
  if (state.joining) return turnGhost(degrees);
  if (state.tool === "move") return turnMoved(degrees);
  if (state.selection?.part !== "fixture") throw new Error("Select a fixture first");
  return edit({ op: "turn_fixture", fixture: state.selection.id, degrees });
}

/** @param {number} degrees */
function turn(degrees) {
  if (state.joining) return turnGhost(10 * degrees);
  return state.tool === "move" ? turnMoved(degrees) : edit({ op: "turn", degrees });
}

/** @param {string} units */
async function useUnits(units) {
  await settled();
  update({ units, marks: isTracing() ? state.marks : null });
  remember("units", units);
  localStorage.unitsChosenIn = token;
  if (state.roomId) await openRoom(state.roomId);
}

/** @param {string} action */
async function forFolder(action) {
  const room = currentRoom();
  update({ busy: "Rescaling the folder…" });
  try {
    await predictAll((left) => update({ busy: `Looking at every room: ${left} to go…` }));
    await change(action, { everywhere: byId("everywhere", HTMLInputElement).checked }, room);
  } finally {
    update({ busy: null });
  }
}

/** @type {(name: string, key: string, help: string) => Command} */
const tool = (name, key, help) => ({ keys: [key], help, run: () => chooseTool(name) });

/** @type {(name: string, key: string, help: string) => Command} */
const homeTool = (name, key, help) => ({
  keys: [key],
  help,
  run: () => currentHome() && chooseTool(name),
});

/** @type {(key: string, help: string, run: () => unknown) => Command} */
const viewing = (key, help, run) => ({ keys: [key], help, run, keepsTrace: true });

/** @type {Record<string, Command>} */
export const COMMANDS = {
  select: tool("select", "V", "Select and drag"),
  corner: tool("corner", "C", "Add a corner"),
  door: tool("door", "D", "Add a door"),
  swing: tool("swing", "A", "Say how doors swing"),
  window: tool("window", "W", "Add a window"),
  passage: tool("passage", "P", "Add a passage"),
  fixture: tool("fixture", "F", "Add a fixture or stairs"),
  measure: tool("measure", "M", "Measure between two points"),
  trace: tool("trace", "T", "Trace the room anew"),
  split: homeTool("split", "I", "Split a room of a home"),
  draw: homeTool("draw", "B", "Draw a room that has no photo"),
  move: homeTool("move", "G", "Move a room, a photo or a storey"),
  north: { run: () => chooseTool("north") },
  snap: viewing("S", "Snap to right angles (or hold Alt)", () => update({ snap: !state.snap })),
  "square-up": {
    keys: ["Q"],
    help: "Make nearly square walls square",
    run: () => edit({ op: "square_up" }),
  },
  "turn-left": {
    keys: ["["],
    help: "Turn the walls to the left",
    run: () => turn(-TURN_DEGREES),
  },
  "turn-right": {
    keys: ["]"],
    help: "Turn the walls to the right",
    run: () => turn(TURN_DEGREES),
  },
  "quarter-turn": { keys: ["R"], help: "Turn the selection by a quarter", run: quarterTurn },
  "toggle-open": { keys: ["O"], help: "No wall on the selected edge", run: toggleOpen },
  remove: {
    keys: ["Delete", "Backspace"],
    help: "Remove what is selected",
    keepsTrace: true,
    run: remove,
  },
  cancel: viewing("Escape", "Cancel", cancel),
  undo: viewing("Ctrl+Z", "Undo", () => (isOutlining() ? takeBackCorner() : change("undo"))),
  redo: { keys: ["Ctrl+Shift+Z", "Ctrl+Y"], help: "Redo", run: () => change("redo") },
  checked: {
    keys: ["K"],
    help: "Checked, or not",
    run: () =>
      edit({
        op: "set_checked",
        checked: !(state.home ? roomInFocus(state.home) : currentRoom()).checked,
      }),
  },
  "left-out": { keys: ["X"], help: "Leave the room out, or take it back", run: toggleLeftOut },
  accept: {
    keys: ["Enter"],
    help: "Mark checked and go on",
    needsNoRoom: true,
    keepsTrace: true,
    run: accept,
  },
  previous: {
    keys: ["ArrowLeft", "PageUp"],
    help: "Previous room or photo",
    needsNoRoom: true,
    run: () => (state.home ? stepPhoto(-1) : step(-1)),
  },
  next: {
    keys: ["ArrowRight", "PageDown"],
    help: "Next room or photo",
    needsNoRoom: true,
    run: () => (state.home ? stepPhoto(1) : step(1)),
  },
  name: { keys: ["N"], help: "Name the room", run: () => byId("name", HTMLInputElement).select() },
  export: { keys: ["E"], help: "Export", run: () => byId("export-menu").togglePopover() },
  look: viewing("L", "Flat photo, or look around", () => lookAround()),
  lines: viewing("H", "Hide or show the lines on the photo", () => toggleLines()),
  "only-photo": viewing("1", "Enlarge the photo", () => enlarge("photo")),
  "only-plan": viewing("2", "Enlarge the plan", () => enlarge("plan")),
  "only-room": viewing("3", "Enlarge the 3D model", () => enlarge("room")),
  fit: viewing("0", "Reset the views", resetViews),
  help: {
    ...viewing("?", "Keyboard shortcuts", () => byId("help").togglePopover()),
    needsNoRoom: true,
  },
  list: { needsNoRoom: true, keepsTrace: true, run: toggleList },
  pick: { needsNoRoom: true, run: () => byId("picker").click() },
  metric: { needsNoRoom: true, keepsTrace: true, run: () => useUnits("metric") },
  imperial: { needsNoRoom: true, keepsTrace: true, run: () => useUnits("imperial") },
  "estimate-scale": { run: () => edit({ op: "estimate_scale" }) },
  "share-scale": { run: () => forFolder("share-scale") },
  "pool-scale": { run: () => forFolder("pool-scale") },
};

/** @type {Record<string, string>} */
const KEY_LABELS = { ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" };

/** @param {string} key */
export const keyLabel = (key) =>
  KEY_LABELS[key] ?? (navigator.platform.startsWith("Mac") ? key.replace("Ctrl+", "⌘") : key);

/** @param {Command} command */
export const titleOf = ({ help, keys }) => (keys ? `${help} (${keyLabel(keys[0])})` : "");

/** @type {(name: string, label: string) => HTMLButtonElement} */
export function commandButton(name, label) {
  return html("button", { "data-command": name, title: titleOf(COMMANDS[name]) }, label);
}
