// A box for typing a length. Python reads the text, and its refusal is shown under the box.

import { html } from "../../exports/web/dom.js";
import { complain, messageOf } from "./notices.js";
import { holdEnter } from "./slips.js";
import { state } from "./store.js";

/**
 * @import { OpenRoom } from "#python"
 * @import { Attributes } from "../../exports/web/dom.js"
 * @typedef {(text: string, seen: OpenRoom) => Promise<unknown>} Submit
 */

export class LengthField {
  #shown = "";
  /** @type {OpenRoom | null} The room as it was when typing began; null while nothing is typed. */
  #typedIn = null;
  #submit;
  #problem = html("p", { class: "problem", role: "alert", hidden: true });

  /**
   * @param {string} label
   * @param {Submit} submit Sends the edit.
   * @param {Attributes} attributes
   */
  constructor(label, submit, attributes = {}) {
    this.#submit = submit;
    const plain = { type: "text", spellcheck: "false", autocomplete: "off" };
    this.input = html("input", { ...plain, ...attributes });
    this.caption = html("span", {}, label);
    const line = html("label", {}, this.caption, this.input);
    this.element = html("div", { class: "field" }, line, this.#problem);
    this.input.addEventListener("focus", () => this.input.select());
    this.input.addEventListener("input", () => this.takeAsTyped());
    this.input.addEventListener("blur", ({ relatedTarget }) => {
      const toOwnButton = relatedTarget instanceof Element && relatedTarget.matches(".sends");
      // Going to another window, perhaps to look the number up, does not send half of it.
      if (this.#problem.hidden && document.hasFocus() && !toOwnButton) this.send();
    });
    this.input.addEventListener("keydown", async ({ key }) => {
      if (key === "Escape") this.reset();
      if (key === "Enter") holdEnter();
      if ((key === "Enter" || key === "Escape") && (await this.send())) this.input.blur();
    });
  }

  /**
   * What the person is typing is never replaced.
   * @param {string} text
   */
  show(text) {
    this.#shown = text;
    if (this.#typedIn || this.input.value === text) return;
    this.input.value = text;
    if (document.activeElement === this.input) this.input.select();
  }

  /** The next `send` then sends what the box holds. */
  takeAsTyped() {
    this.#typedIn ??= state.room;
    this.#complain(null);
  }

  reset() {
    this.#typedIn = null;
    this.#complain(null);
    this.show(this.#shown);
  }

  /** Resolves with false if the length was refused. */
  async send(submit = this.#submit) {
    const [text, seen] = [this.input.value, this.#typedIn];
    this.#typedIn = null;
    try {
      if (seen && text.trim()) await submit(text, seen);
      this.show(this.#shown);
      return true;
    } catch (refusal) {
      const message = messageOf(refusal);
      if (message && state.roomId === seen?.id && this.element.offsetParent) {
        [this.#typedIn, this.input.value] = [state.room, text];
        this.#complain(message);
      } else {
        this.show(this.#shown);
        complain(refusal);
      }
      return false;
    }
  }

  /** @param {string | null} message */
  #complain(message) {
    this.#problem.hidden = !message;
    this.#problem.textContent = message;
    this.input.ariaInvalid = String(Boolean(message));
    if (message) this.#problem.scrollIntoView({ block: "nearest" });
  }
}
