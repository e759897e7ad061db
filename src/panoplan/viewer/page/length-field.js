// A box for typing a length. Python reads the text, and its refusal is shown under the box.

import { html } from "../web/dom.js";
import { toast } from "./notices.js";
import { state } from "./store.js";

export class LengthField {
  #shown = "";
  /** The room as it was when typing began; null while nothing is typed. */
  #typedIn = null;

  /** `submit(text, room)` sends the edit. */
  constructor(label, submit, attributes = {}) {
    this.submit = submit;
    this.input = html("input", {
      type: "text",
      spellcheck: "false",
      autocomplete: "off",
      ...attributes,
    });
    this.problem = html("p", { class: "problem", role: "alert", hidden: true });
    this.caption = html("span", {}, label);
    this.element = html(
      "div",
      { class: "field" },
      html("label", {}, this.caption, this.input),
      this.problem,
    );
    this.input.addEventListener("focus", () => this.input.select());
    this.input.addEventListener("input", () => {
      this.#typedIn ??= state.room;
      this.#complain(null);
    });
    // Going to another window, perhaps to look the number up, does not send half of it.
    this.input.addEventListener(
      "blur",
      () => this.problem.hidden && document.hasFocus() && this.send(),
    );
    this.input.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.reset();
      if (event.key === "Enter" || event.key === "Escape") {
        this.send().then((accepted) => accepted && this.input.blur());
      }
    });
  }

  /** What the person is typing is never replaced. */
  show(text) {
    this.#shown = text;
    if (this.#typedIn || this.input.value === text) return;
    this.input.value = text;
    if (document.activeElement === this.input) this.input.select();
  }

  reset() {
    this.#typedIn = null;
    this.#complain(null);
    this.show(this.#shown);
  }

  /** Resolves with false if the length was refused. */
  async send(submit = this.submit) {
    const [text, room] = [this.input.value, this.#typedIn];
    this.#typedIn = null;
    try {
      if (room && text.trim()) await submit(text, room);
      this.show(this.#shown);
      return true;
    } catch (refusal) {
      if (state.roomId === room.id && this.element.offsetParent) {
        [this.#typedIn, this.input.value] = [state.room, text];
        this.#complain(refusal.message);
      } else toast(refusal.message, "error");
      return false;
    }
  }

  #complain(message) {
    this.problem.hidden = !message;
    this.problem.textContent = message ?? "";
    this.input.ariaInvalid = Boolean(message);
  }
}
