// Sending edits, one after another, and previewing a drag. Python does the geometry.

import { get, post } from "./api.js";
import { toast } from "./notices.js";
import { openNextUnchecked, refreshList, showRoom } from "./rooms.js";
import { state, update } from "./store.js";

let queue = Promise.resolve();
let unanswered = 0;
/** For each revision that this page replaced, the one that replaced it. */
const successors = new Map();

export const isEditing = () => unanswered > 0 || state.dragging;

/** Resolves once every edit made so far has been answered. */
export const settled = () => queue;

function latest(revision) {
  return successors.has(revision) ? latest(successors.get(revision)) : revision;
}

/** Resolves with the changed room once it is saved, or rejects with the server's Refusal. */
export function change(action, body = {}, { id, revision } = state.room) {
  async function send() {
    try {
      const room = await post(`rooms/${id}/${action}`, { ...body, revision: latest(revision) });
      if (room.replaces && room.replaces !== room.revision)
        successors.set(room.replaces, room.revision);
      showRoom(room);
      if (room.notice) toast(room.notice);
      return room;
    } catch (refusal) {
      if (refusal.code === "stale_revision") showRoom(await get(`rooms/${id}`));
      throw refusal;
    } finally {
      unanswered -= 1;
      document.body.dataset.saving = unanswered > 0;
    }
  }
  unanswered += 1;
  document.body.dataset.saving = true;
  const answer = queue.then(send);
  queue = answer.then(refreshList).catch(() => {});
  return answer;
}

export const edit = (what, room) => change("edit", { edit: what }, room);

export async function checkAndGoOn() {
  if (!state.room.checked) await edit({ op: "set_checked", checked: true });
  await openNextUnchecked();
}

/** Shows what a drag would do. Only the newest position is ever asked for. */
export class Preview {
  #room = state.room;
  #wanted = null;
  #asking = false;
  #over = false;

  /** `onAnswer` gets the Refusal, or null if the edit is allowed. */
  constructor(onAnswer) {
    this.onAnswer = onAnswer;
  }

  async show(what) {
    this.#wanted = what;
    if (this.#asking) return;
    this.#asking = true;
    await settled();
    while (this.#wanted && !this.#over) {
      const body = { edit: this.#wanted, revision: latest(this.#room.revision) };
      this.#wanted = null;
      const answer = await post(`rooms/${this.#room.id}/preview`, body).catch((refusal) => refusal);
      if (this.#over || state.roomId !== this.#room.id) break;
      const refused = answer instanceof Error;
      if (!refused) update({ scene: answer });
      this.onAnswer(refused ? answer : null);
    }
    this.#asking = false;
  }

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
  document.activeElement.closest("#name")?.blur(); // Sends a name that is still being typed.
  if (unanswered) event.preventDefault();
});
