// Sending edits, one after another, and previewing a drag. Python does the geometry.

import { hasCode, post } from "./api.js";
import { ask, toast } from "./notices.js";
import { fetchRoom, refreshList, showRoom } from "./rooms.js";
import { currentRoom, focusOf, state, update } from "./store.js";

/**
 * @import { EditorScene, EditRequest, HomePreview, OpenRoom } from "#python"
 * @import { Focus } from "./store.js"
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
 * @param {string} path
 * @param {object} body
 * @param {Focus} focus
 * @returns {Promise<OpenRoom>}
 */
async function confirmed(path, body, focus) {
  try {
    return await post(path, body, focus);
  } catch (refusal) {
    if (!hasCode(refusal, "needs_confirmation") || !(await ask(refusal))) throw refusal;
    return post(path, { ...body, confirm: true }, focus);
  }
}

/**
 * Resolves with the changed room once it is saved, or rejects with the server's Refusal.
 * @param {string} action
 * @param {object} body
 * @param {OpenRoom} seen The room as the person saw it.
 * @param {Focus} focus
 */
export function change(action, body = {}, seen = currentRoom(), focus = focusOf(seen)) {
  async function send() {
    try {
      const asked = { ...body, revision: latest(seen.revision) };
      const room = await confirmed(`rooms/${seen.id}/${action}`, asked, focus);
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
 * @param {Focus} [focus]
 */
export const edit = (what, seen, focus) => change("edit", { edit: what }, seen, focus);

/**
 * Shows another room or photo of the open home, once the edits made so far are answered.
 * @param {Focus} focus
 */
export function lookAt(focus) {
  const { id } = currentRoom();
  const shown = queue.then(async () => showRoom(await fetchRoom(id, focus)));
  queue = shown.catch(() => {});
  return shown;
}

/** Asks what an edit would do. Only the newest one is ever asked about. */
export class Preview {
  #room = currentRoom();
  #focus;
  #onAnswer;
  /** @type {{ edit: Edit, alone?: boolean } | null} */
  #wanted = null;
  /** @type {Promise<void> | null} */
  #asking = null;
  #over = false;

  /**
   * @param {(answer: EditorScene | HomePreview | Error, asked: Edit) => void} onAnswer
   * @param {Focus} [focus]
   */
  constructor(onAnswer, focus) {
    this.#onAnswer = onAnswer;
    this.#focus = focus ?? focusOf(this.#room);
  }

  /**
   * @param {Edit} what
   * @param {boolean} alone In a home, the other side of a shared wall stays.
   */
  show(what, alone = false) {
    this.#wanted = { edit: what, alone: alone || undefined };
    this.#asking ??= this.#ask().finally(() => (this.#asking = null));
  }

  /** Resolves once nothing is left to ask. */
  async answered() {
    await this.#asking;
  }

  stop() {
    this.#over = true;
  }

  /**
   * @param {Edit} what
   * @param {boolean} alone
   */
  commit(what, alone = false) {
    this.stop();
    return change("edit", { edit: what, alone: alone || undefined }, this.#room, this.#focus);
  }

  async #ask() {
    await settled();
    const { id, revision } = this.#room;
    while (this.#wanted && !this.#over) {
      const body = { ...this.#wanted, revision: latest(revision) };
      this.#wanted = null;
      const answer = await post(`rooms/${id}/preview`, body, this.#focus).catch((error) => error);
      if (this.#over || state.roomId !== id) break;
      this.#onAnswer(answer, body.edit);
    }
  }
}

addEventListener("beforeunload", (event) => {
  // Sends a name that is still being typed.
  if (document.activeElement?.id === "name") document.getElementById("name")?.blur();
  if (state.unsaved) event.preventDefault();
});
