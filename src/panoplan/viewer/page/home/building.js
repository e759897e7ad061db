// Joining photos into a home. The server does it in the background, and the list says how far it is.

import { byId } from "#web/dom.js";
import { post } from "../api.js";
import { settled } from "../editing.js";
import { isTracing } from "../marking.js";
import { complain, toast } from "../notices.js";
import { isHome, openRoom, refreshList } from "../rooms.js";
import { state, watch } from "../store.js";

/** Whether this page saw the job running, and so should show its result. */
let following = false;

/** @param {import("#python").BuildRequest} photos */
export async function buildHome(photos = {}) {
  await settled();
  await post("build-home", photos);
  following = true;
  await refreshList();
}

watch(["building"], () => {
  const { building } = state;
  const running = building && !building.id && !building.error ? building : null;
  byId("building").hidden = !running;
  byId("build-home").toggleAttribute("disabled", running !== null);
  if (running) {
    const { stage, done, total } = running;
    byId("building-text").textContent = total ? `${stage}: ${done} of ${total}` : stage;
    const bar = Object.assign(byId("building-progress"), { max: total || 1, value: done });
    if (!total) bar.removeAttribute("value");
    following = true;
  } else if (building && following) {
    following = false;
    if (building.error) toast(`The photos were not joined: ${building.error.message}`, "error");
    else if (isTracing() || state.dragging) toast("The home is ready, at the top of the list.");
    else if (building.id) openRoom(building.id).catch(complain);
  }
});

watch(["order"], () => {
  const photos = state.order.filter((id) => !isHome(id) && !state.rooms.get(id)?.error);
  byId("build-home").hidden = photos.length < 2 || state.order.some(isHome);
});
byId("build-home").onclick = () => buildHome().catch(complain);
byId("stop-building").onclick = () => post("stop-building").then(refreshList).catch(complain);
