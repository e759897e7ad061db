// Photos that are dropped on the page, or chosen in a file dialog.

import { all, byId, html } from "#web/dom.js";
import { hasCode, request } from "./api.js";
import { buildHome } from "./home/building.js";
import { isTracing } from "./marking.js";
import { complain, messageOf } from "./notices.js";
import { openRoom, refreshList } from "./rooms.js";
import { state, watch } from "./store.js";

/** @type {Set<File>} */
const unsent = new Set();
let [dropped, added] = [0, 0];

/**
 * @param {File} file
 * @returns {Promise<import("#python").Dropped>}
 */
async function send(file) {
  const limit = state.setup?.max_upload_bytes ?? Infinity;
  if (file.size > limit) {
    const advice = "Open it by its path: panoplan view FILE";
    throw new Error(`${file.name} is over ${limit / 1e6} MB. ${advice}`);
  }
  try {
    await file.slice(0, 1).arrayBuffer();
  } catch {
    // A folder arrives as a file that can't be read.
    throw new Error(`${file.name} can't be read. For a folder, drop the photos that are in it.`);
  }
  return (await request("rooms", { name: file.name }, { method: "POST", body: file })).json();
}

/** @param {string | null} message It stays until the person closes the report. */
function report(message) {
  byId("drop-refusals").append(html("li", {}, message));
}

function showProgress() {
  const refused = byId("drop-refusals").childElementCount;
  const done = dropped - unsent.size;
  byId("drop-report").hidden = !unsent.size && !refused;
  byId("drop-close").hidden = unsent.size > 0;
  byId("drop-text").textContent = unsent.size
    ? `Adding photos: ${done} of ${dropped}`
    : `${refused} not added${added ? `, ${added} added` : ""}`;
  Object.assign(byId("drop-progress"), { hidden: !unsent.size, max: dropped || 1, value: done });
}

/**
 * Should the page be left after all, the next one names what is missing.
 * @param {File[]} files
 */
function rememberUnsent(files) {
  sessionStorage.unsent = JSON.stringify(files.map(({ name }) => name));
}

/** @param {File} file */
async function add(file) {
  const noteMissing = () => rememberUnsent([...unsent].filter((other) => other !== file));
  try {
    const { id } = await send(file);
    added += 1;
    noteMissing();
    return [id];
  } catch (refusal) {
    if (!hasCode(refusal, "no_server")) noteMissing();
    const message = messageOf(refusal);
    report(message?.includes(file.name) ? message : `${file.name}: ${message}`);
    return [];
  } finally {
    unsent.delete(file);
    showProgress();
  }
}

/**
 * All are stored before any is looked at, which takes longer. They are then joined, if they were
 * dropped on a home or are the page's first; otherwise the first of them is shown.
 * @param {File[]} files
 */
async function addPhotos(files) {
  const [into, wasEmpty] = [state.home && state.roomId, !state.order.length && !unsent.size];
  if (!unsent.size) closeReport();
  for (const file of files) unsent.add(file);
  dropped += files.length;
  rememberUnsent([...unsent]);
  showProgress();
  const rooms = [];
  // In turn, so that a browser's few connections stay free for edits.
  for (const file of files) rooms.push(...(await add(file)));
  await refreshList();
  if (!rooms.length) return;
  if (into) await buildHome({ rooms, into });
  else if (wasEmpty && rooms.length > 1) await buildHome({ rooms });
  else if (!isTracing()) await openRoom(rooms[0]);
}

function closeReport() {
  [dropped, added] = [0, 0];
  byId("drop-refusals").replaceChildren();
  showProgress();
}

const picker = byId("picker", HTMLInputElement);
picker.addEventListener("change", () => {
  addPhotos([...(picker.files ?? [])]).catch(complain);
  picker.value = "";
});

/** @param {DragEvent} event */
function hover(event) {
  event.preventDefault();
  const withFiles = event.type !== "drop" && Boolean(event.dataTransfer?.types.includes("Files"));
  document.body.classList.toggle("dropping", withFiles);
}
addEventListener("dragenter", hover);
addEventListener("dragover", hover);
addEventListener("dragleave", ({ relatedTarget }) => {
  if (!relatedTarget) document.body.classList.remove("dropping");
});
addEventListener("drop", (event) => {
  hover(event);
  addPhotos([...(event.dataTransfer?.files ?? [])]).catch(complain);
});

addEventListener("beforeunload", (event) => unsent.size && event.preventDefault());
byId("drop-close").onclick = closeReport;
for (const name of JSON.parse(sessionStorage.unsent ?? "[]")) {
  report(`${name} was not yet stored when the page was left. Drop it again.`);
}
rememberUnsent([]);
showProgress();

watch(["setup"], () => {
  for (const place of all(".drop-folder")) place.textContent = state.setup?.drop_folder ?? "";
});
