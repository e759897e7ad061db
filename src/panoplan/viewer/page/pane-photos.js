// Keeps the views supplied with photos: sharp ones to look at, and small ones for a house in 3D.

import { byId } from "#web/dom.js";
import { Album } from "./pictures.js";
import { state } from "./store.js";

/**
 * @import { OpenRoom } from "#python"
 * @import { ModelView } from "#web/model-view.js"
 * @import { PhotoView } from "#web/photo-view.js"
 */

const [SMALL_WIDTH, FIRST_WIDTH, SHARP_WIDTH] = [512, 2048, 4096];
const [MOST_SHARP, MOST_SMALL] = [4, 400];

let shelf = { key: "", sharp: new Album("", 1), small: new Album("", 1) };

/** The albums of what is open. A lone room's are made anew if its photo is another. */
function albums() {
  const { room, home, roomId } = state;
  const key = home ? `${roomId}` : `${roomId} ${room?.photo?.digest} ${room?.photo_problem?.code}`;
  if (key !== shelf.key) {
    for (const album of [shelf.sharp, shelf.small]) album.dispose();
    const id = roomId ?? "";
    shelf = { key, sharp: new Album(id, MOST_SHARP), small: new Album(id, MOST_SMALL) };
  }
  return shelf;
}

/** @param {string} photo */
export const textureOf = (photo) => albums().sharp.textureOf(photo) ?? shelf.small.textureOf(photo);

/** @type {Map<PhotoView, unknown>} Each view's newest wish. */
const wishes = new Map();

/**
 * Resolves with whether the view shows it, or why it can't, and was not given another meanwhile.
 * @param {PhotoView} view
 * @param {OpenRoom | null} room
 * @param {boolean} sharp
 */
export async function showPhoto(view, room, sharp) {
  const name = room?.scene?.viewpoint?.photo;
  const picture = room?.photo && name !== undefined ? albums().sharp.picture(name) : null;
  function show() {
    const missing = room?.scene && name === undefined ? "No photo was taken in this room." : null;
    view.setPhoto(picture && name !== undefined ? textureOf(name) : null);
    byId(`${view.element.id}-problem`).textContent =
      missing ?? room?.photo_problem?.message ?? picture?.problem ?? "";
  }
  wishes.set(view, show);
  show();
  await picture?.load(sharp && (room?.photo?.width ?? 0) > FIRST_WIDTH ? SHARP_WIDTH : FIRST_WIDTH);
  if (wishes.get(view) !== show) return false;
  show();
  return true;
}

/**
 * One photo after another, so that edits never wait behind them.
 * @param {ModelView} model
 */
export async function textureHouse(model) {
  // The benchmark waits for this mark to go.
  const marks = document.body.classList;
  if (marks.contains("texturing")) return;
  marks.add("texturing");
  for (;;) {
    const { small } = albums();
    const names =
      (state.home && model.scene?.rooms.flatMap((room) => room.viewpoint?.photo ?? [])) ?? [];
    const pictures = names.slice(0, MOST_SMALL).map((name) => small.picture(name));
    const next = pictures.find(({ texture, problem }) => !texture && !problem);
    if (!next) break;
    await next.load(SMALL_WIDTH);
    model.redraw();
  }
  marks.remove("texturing");
}
