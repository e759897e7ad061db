// Photos that are dropped on the page, or chosen in a file dialog.

import { byId } from "../web/dom.js";
import { request } from "./api.js";
import { toast } from "./notices.js";
import { openRoom, refreshList } from "./rooms.js";
import { state, update, watch } from "./store.js";

async function send(file) {
  const limit = state.setup.max_upload_bytes;
  if (file.size > limit) {
    throw new Error(
      `${file.name} is over ${limit / 1e6} MB. Open it by its path: panoplan view FILE`,
    );
  }
  // A folder arrives as a file that can't be read.
  await file
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => {
      throw new Error(`${file.name} can't be read. For a folder, drop the photos that are in it.`);
    });
  return (await request("rooms", { name: file.name }, { method: "POST", body: file })).json();
}

/** The first photo that works is shown, and the others join the list behind it. */
async function addPhotos(files) {
  let shown = false;
  for (const file of files) {
    if (!shown) update({ busy: `Finding the walls in ${file.name}…` });
    try {
      const { id } = await send(file);
      await refreshList();
      if (!shown) await openRoom(id);
      shown = true;
    } catch (refusal) {
      toast(refusal.message, "error");
    }
    update({ busy: null });
  }
}

const picker = byId("picker");
picker.addEventListener("change", () => {
  addPhotos([...picker.files]);
  picker.value = "";
});

const hovering = (isOver) => document.body.classList.toggle("dropping", isOver);
for (const kind of ["dragenter", "dragover"]) {
  addEventListener(kind, (event) => {
    event.preventDefault();
    hovering(event.dataTransfer.types.includes("Files"));
  });
}
addEventListener("dragleave", (event) => event.relatedTarget || hovering(false));
addEventListener("drop", (event) => {
  event.preventDefault();
  hovering(false);
  addPhotos([...event.dataTransfer.files]);
});

watch(["setup"], () => {
  for (const place of document.querySelectorAll(".drop-folder"))
    place.textContent = state.setup.drop_folder;
});
