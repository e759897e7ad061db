// Shows which tool is chosen, and that tool's options.

import { all, byId } from "#web/dom.js";
import { state, update, watch } from "./store.js";
import { choices } from "./widgets.js";
import { FIXTURES } from "./words.js";

const fixture = choices(FIXTURES, (fixtureKind) => update({ fixtureKind }));
const move = choices({ room: "A room or a photo", storey: "The storey" }, (moving) =>
  update({ moving }),
);
const split = choices({ wall: "With a wall", edge: "Open plan" }, (splitWith) =>
  update({ splitWith }),
);
/** @type {Record<string, { element: HTMLElement }>} */
const OPTIONS = { fixture, move, split };

watch(["tool", "snap", "fixtureKind", "moving", "splitWith"], () => {
  fixture.show(state.fixtureKind);
  move.show(state.moving);
  split.show(state.splitWith);
  const [bar, options] = [byId("tool-options"), OPTIONS[state.tool]?.element];
  bar.hidden = !options;
  if (options && !bar.contains(options)) bar.replaceChildren(options);
  document.body.dataset.tool = state.tool;
  for (const button of all("button[data-tool]")) {
    button.ariaPressed = String(button.dataset.tool === state.tool);
  }
  byId("snap").ariaPressed = String(state.snap);
});
