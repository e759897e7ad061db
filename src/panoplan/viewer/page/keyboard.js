// Runs the command of each button and key, and lists the keys in the help.

import { all, byId, html, within } from "#web/dom.js";
import { COMMANDS, keyLabel, titleOf } from "./commands.js";
import { isTracing, STILL_TRACING } from "./marking.js";
import { complain, toast } from "./notices.js";
import { state } from "./store.js";

/**
 * @param {import("./commands.js").Command} command
 * @param {MouseEvent | KeyboardEvent} event
 */
async function run(command, event) {
  if (state.dragging && command !== COMMANDS.cancel) return;
  if (!state.scene && !command.needsNoRoom) return;
  if (isTracing() && !command.keepsTrace) return toast(STILL_TRACING);
  try {
    await command.run(event);
  } catch (refusal) {
    complain(refusal);
  }
}

/** @param {KeyboardEvent} event */
function pressedKey(event) {
  const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
  // AltGr, which types [ and ] on many keyboards, arrives as Ctrl with Alt.
  const control = (event.ctrlKey && !event.altKey) || event.metaKey;
  return control ? `Ctrl+${event.shiftKey ? "Shift+" : ""}${key}` : key;
}

const keyed = Object.values(COMMANDS).filter((command) => command.keys);

byId("keys").replaceChildren(
  ...keyed.map(({ keys = [], help }) =>
    html("div", {}, html("dt", {}, help), html("dd", {}, html("kbd", {}, keyLabel(keys[0])))),
  ),
);
for (const button of all("[data-command]")) {
  button.title ||= titleOf(COMMANDS[button.dataset.command ?? ""]);
}

addEventListener("click", (event) => {
  const button = within(event, "button");
  if (button?.dataset.command) run(COMMANDS[button.dataset.command], event);
  // After a click with the mouse, Enter is a shortcut again and does not repeat the click.
  if (event.detail) button?.blur();
});

addEventListener("keydown", (event) => {
  const key = pressedKey(event);
  if (key === "Alt") event.preventDefault(); // Or it would open the browser's menu.
  const taken =
    within(event, "input[type=text], select, #length-popup") ||
    document.querySelector("dialog[open]") ||
    (key === "Enter" && (event.repeat || within(event, "button"))) ||
    (["Enter", "Escape"].includes(key) && document.querySelector(":popover-open")) ||
    (event.altKey && key.startsWith("Arrow"));
  const command = !taken && keyed.find(({ keys }) => keys?.includes(key));
  if (!command) return;
  event.preventDefault();
  run(command, event);
});
