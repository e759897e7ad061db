// Everything that a button or a key can do, and the list of keys for the help.

import { byId, html } from "../web/dom.js";
import { change, checkAndGoOn, edit, settled } from "./editing.js";
import { toast } from "./notices.js";
import { enlarge, lookAround, resetViews, toggleLines, views } from "./panes.js";
import { toggleList } from "./room-list.js";
import { openRoom, predictAll, step } from "./rooms.js";
import { state, update } from "./store.js";
import { chooseTool, finishTrace, removeSelected } from "./tools.js";

const TURN_DEGREES = 0.5;

function cancel() {
  if (Object.values(views).some((view) => view.cancelGesture())) return;
  update(state.marks ? { marks: null } : { tool: "select", selection: null });
}

function toggleOpen() {
  const { part, index: wall } = state.selection ?? {};
  if (part !== "wall") throw new Error("Select a wall first");
  return edit({ op: "set_open", wall, open: !state.scene.walls[wall].open });
}

async function useUnits(units) {
  await settled();
  update({ units, marks: null });
  sessionStorage.units = units;
  if (state.roomId) await openRoom(state.roomId);
}

async function forFolder(action, prepare = () => {}) {
  const { room } = state;
  update({ busy: "Rescaling the folder…" });
  try {
    await prepare();
    await change(action, {}, room);
  } finally {
    update({ busy: null });
  }
}

const seeEveryRoom = () =>
  predictAll((left) => update({ busy: `Looking at every room: ${left} to go…` }));

const tool = (name, key, help) => ({ keys: [key], help, run: () => chooseTool(name) });

/** `always` marks the commands that need no room. */
const COMMANDS = {
  select: tool("select", "V", "Select and drag"),
  corner: tool("corner", "C", "Add a corner"),
  door: tool("door", "D", "Add a door"),
  window: tool("window", "W", "Add a window"),
  passage: tool("passage", "P", "Add a passage"),
  measure: tool("measure", "M", "Measure between two points"),
  trace: tool("trace", "T", "Trace the room anew"),
  snap: {
    keys: ["S"],
    help: "Snap to right angles (or hold Alt)",
    run: () => update({ snap: !state.snap }),
  },
  "square-up": {
    keys: ["Q"],
    help: "Make nearly square walls square",
    run: () => edit({ op: "square_up" }),
  },
  "turn-left": {
    keys: ["["],
    help: "Turn the walls to the left",
    run: () => edit({ op: "turn", degrees: -TURN_DEGREES }),
  },
  "turn-right": {
    keys: ["]"],
    help: "Turn the walls to the right",
    run: () => edit({ op: "turn", degrees: TURN_DEGREES }),
  },
  "toggle-open": { keys: ["O"], help: "No wall on the selected edge", run: toggleOpen },
  remove: { keys: ["Delete", "Backspace"], help: "Remove what is selected", run: removeSelected },
  cancel: { keys: ["Escape"], help: "Cancel", run: cancel },
  undo: { keys: ["Ctrl+Z"], help: "Undo", run: () => change("undo") },
  redo: { keys: ["Ctrl+Shift+Z", "Ctrl+Y"], help: "Redo", run: () => change("redo") },
  checked: {
    keys: ["K"],
    help: "Checked, or not",
    run: () => edit({ op: "set_checked", checked: !state.room.checked }),
  },
  accept: {
    keys: ["Enter"],
    help: "Mark checked and go on",
    run: (event) => (state.tool === "trace" ? finishTrace(event) : checkAndGoOn()),
  },
  previous: {
    keys: ["ArrowLeft", "PageUp"],
    help: "Previous room",
    always: true,
    run: () => step(-1),
  },
  next: { keys: ["ArrowRight", "PageDown"], help: "Next room", always: true, run: () => step(1) },
  name: { keys: ["N"], help: "Name the room", run: () => byId("name").select() },
  export: { keys: ["E"], help: "Export", run: () => byId("export-menu").togglePopover() },
  look: { keys: ["L"], help: "Flat photo, or look around", run: () => lookAround() },
  lines: { keys: ["H"], help: "Hide or show the lines on the photo", run: () => toggleLines() },
  "only-photo": { keys: ["1"], help: "Enlarge the photo", run: () => enlarge("photo") },
  "only-plan": { keys: ["2"], help: "Enlarge the plan", run: () => enlarge("plan") },
  "only-room": { keys: ["3"], help: "Enlarge the 3D room", run: () => enlarge("room") },
  fit: { keys: ["0"], help: "Reset the views", run: resetViews },
  help: {
    keys: ["?"],
    help: "Keyboard shortcuts",
    always: true,
    run: () => byId("help").togglePopover(),
  },
  list: { always: true, run: toggleList },
  pick: { always: true, run: () => byId("picker").click() },
  metric: { always: true, run: () => useUnits("metric") },
  imperial: { always: true, run: () => useUnits("imperial") },
  "estimate-scale": { run: () => edit({ op: "estimate_scale" }) },
  "share-scale": { run: () => forFolder("share-scale") },
  "pool-scale": { run: () => forFolder("pool-scale", seeEveryRoom) },
};

async function run(command, event) {
  try {
    if (state.dragging && command !== COMMANDS.cancel) return;
    if (state.scene || command.always) await command.run(event);
  } catch (refusal) {
    toast(refusal.message, "error");
  }
}

const keyLabel = (key) =>
  ({ ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" })[key] ??
  (navigator.platform.startsWith("Mac") ? key.replace("Ctrl+", "⌘") : key);

const titleOf = ({ help, keys }) => keys && `${help} (${keyLabel(keys[0])})`;

export function commandButton(name, label) {
  return html("button", { "data-command": name, title: titleOf(COMMANDS[name]) }, label);
}

function pressedKey(event) {
  const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
  // AltGr, which types [ and ] on many keyboards, arrives as Ctrl with Alt.
  const control = (event.ctrlKey && !event.altKey) || event.metaKey;
  return control ? `Ctrl+${event.shiftKey ? "Shift+" : ""}${key}` : key;
}

export function listenForCommands() {
  const keyed = Object.values(COMMANDS).filter((command) => command.keys);
  const rows = keyed.map(({ keys, help }) =>
    html("div", {}, html("dt", {}, help), html("dd", {}, html("kbd", {}, keyLabel(keys[0])))),
  );
  byId("keys").replaceChildren(...rows);
  for (const button of document.querySelectorAll("[data-command]")) {
    button.title ||= titleOf(COMMANDS[button.dataset.command]) ?? "";
  }
  addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (button?.dataset.command) run(COMMANDS[button.dataset.command], event);
    // After a click with the mouse, Enter is a shortcut again and does not repeat the click.
    if (button && event.detail) document.activeElement.closest("button")?.blur();
  });
  addEventListener("keydown", (event) => {
    const key = pressedKey(event);
    if (key === "Alt") event.preventDefault(); // Or it would open the browser's menu.
    const taken =
      event.target.matches("input[type=text], select") ||
      (key === "Enter" && (event.repeat || event.target.matches("button"))) ||
      (key === "Escape" && document.querySelector(":popover-open")) ||
      (event.altKey && key.startsWith("Arrow"));
    const command = !taken && keyed.find(({ keys }) => keys.includes(key));
    if (!command) return;
    event.preventDefault();
    run(command, event);
  });
}
