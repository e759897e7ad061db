// Sending edits, one after another, and previewing a drag. Python does the geometry.

import { hasCode, post } from "./api.js";
import { ask, toast } from "./notices.js";
import { fetchRoom, refreshList, showRoom } from "./rooms.js";
import { currentRoom, state, update } from "./store.js";

/**
 * @import { EditorScene, EditRequest, OpenRoom } from "#python"
 * @typedef {EditRequest["edit"]} Edit
 */

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
/** @type {Map<string, string>} For each revision that this page replaced, the one that did. */
const successors = new Map();

export const isEditing = () => state.unsaved > 0 || state.dragging;

/** Resolves once every edit made so far has been answered. */
export const settled = () => queue;

/** @type {(revision: string) => string} */
function latest(revision) {
  const successor = successors.get(revision);
  return successor ? latest(successor) : revision;
}

/**
 * Asks the person first, where Python wants that.
 * @param {string} action
 * @param {object} body
 * @param {OpenRoom} room
 * @returns {Promise<OpenRoom>}
 */
async function confirmed(action, body, room) {
  const [path, asked] = [
    `rooms/${room.id}/${action}`,
    { ...body, revision: latest(room.revision) },
  ];
  try {
    return await post(path, asked);
  } catch (refusal) {
    if (!hasCode(refusal, "needs_confirmation") || !(await ask(refusal))) throw refusal;
    return post(path, { ...asked, confirm: true });
  }
}

/**
 * Resolves with the changed room once it is saved, or rejects with the server's Refusal.
 * @param {string} action
 * @param {object} body
 * @param {OpenRoom} seen The room as the person saw it.
 */
export function change(action, body = {}, seen = currentRoom()) {
  async function send() {
    try {
      const room = await confirmed(action, body, seen);
      if (room.replaces && room.replaces !== room.revision)
        successors.set(room.replaces, room.revision);
      showRoom(room);
      if (room.notice) toast(room.notice);
      return room;
    } catch (refusal) {
      if (hasCode(refusal, "no_server")) update({ lost: state.lost + 1 });
      if (hasCode(refusal, "stale_revision")) showRoom(await fetchRoom(seen.id));
      throw refusal;
    } finally {
      update({ unsaved: state.unsaved - 1 });
    }
  }
  update({ unsaved: state.unsaved + 1 });
  const answer = queue.then(send);
  queue = answer.then(refreshList).catch(() => {});
  return answer;
}

/**
 * @param {Edit} what
 * @param {OpenRoom} [seen]
 */
export const edit = (what, seen) => change("edit", { edit: what }, seen);

/** Shows what a drag would do. Only the newest position is ever asked for. */
export class Preview {
  #room = currentRoom();
  /** @type {Edit | null} */
  #wanted = null;
  #asking = false;
  #over = false;

  /** @param {(answer: EditorScene | Error) => void} onAnswer */
  constructor(onAnswer) {
    this.onAnswer = onAnswer;
  }

  /** @param {Edit} what */
  async show(what) {
    this.#wanted = what;
    if (this.#asking) return;
    this.#asking = true;
    await settled();
    while (this.#wanted && !this.#over) {
      const body = { edit: this.#wanted, revision: latest(this.#room.revision) };
      this.#wanted = null;
      /** @type {EditorScene | Error} */
      const answer = await post(`rooms/${this.#room.id}/preview`, body).catch((refusal) => refusal);
      if (this.#over || state.roomId !== this.#room.id) break;
      if (!(answer instanceof Error)) update({ scene: answer });
      this.onAnswer(answer);
    }
    this.#asking = false;
  }

  /** @param {Edit} what */
  async commit(what) {
    this.#over = true;
    try {
      return await edit(what, this.#room);
    } catch (refusal) {
      this.cancel();
      throw refusal;
    }
  }

  cancel() {
    this.#over = true;
    update({ scene: state.room?.scene ?? null });
  }
}

addEventListener("beforeunload", (event) => {
  // Sends a name that is still being typed.
  if (document.activeElement?.id === "name") document.getElementById("name")?.blur();
  if (state.unsaved) event.preventDefault();
});
