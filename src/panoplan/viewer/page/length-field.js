// A box for typing a length. Python reads the text, and its refusal is shown under the box.

import { html } from "#web/dom.js";
import { edit } from "./editing.js";
import { complain, messageOf } from "./notices.js";
import { holdEnter } from "./slips.js";
import { homeOf, state } from "./store.js";
import { actionButton } from "./widgets.js";

/**
 * @import { ForgetMeasurement, OpenRoom } from "#python"
 * @import { Attributes } from "#web/dom.js"
 * @typedef {(text: string, seen: OpenRoom) => Promise<unknown>} Submit
 */

let made = 0;

export class LengthField {
  #shown = "";
  /** @type {OpenRoom | null} The room as it was when typing began; null while nothing is typed. */
  #typedIn = null;
  #submit;
  #measured = html("span", { class: "badge good", hidden: true }, "measured");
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
    this.input.id ||= `length-${(made += 1)}`;
    this.caption = html("label", { for: this.input.id }, label);
    const line = html("div", { class: "line" }, this.caption, this.#measured, this.input);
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
   * Says what it is the length of, so that a measurement can be given up.
   * @param {ForgetMeasurement["of"]} of
   * @param {number | null} id
   */
  measuring(of, id = null) {
    const title = "Forget this measurement, so that edits may change the length";
    const forget = () => edit({ op: "forget_measurement", of, id });
    this.#measured.append(actionButton("×", forget, { title, "aria-label": title }));
    return this;
  }

  /**
   * @param {string} text
   * @param {boolean} measured
   */
  show(text, measured = false) {
    this.#measured.hidden = !measured;
    // A refusal is about the room as it was then.
    if (!this.#problem.hidden && state.room?.revision !== this.#typedIn?.revision) this.reset();
    this.#showText(text);
  }

  /**
   * What the person is typing is never replaced.
   * @param {string} text
   */
  #showText(text) {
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
    this.#showText(this.#shown);
  }

  /** Resolves with false if the length was refused. */
  async send(submit = this.#submit) {
    const [text, seen] = [this.input.value, this.#typedIn];
    this.#typedIn = null;
    try {
      if (seen && text.trim()) await submit(text, seen);
      this.#showText(this.#shown);
      return true;
    } catch (refusal) {
      const message = messageOf(refusal);
      const sameRoom = state.roomId === seen?.id && state.home?.room === homeOf(seen)?.room;
      if (message && sameRoom && this.element.offsetParent) {
        [this.#typedIn, this.input.value] = [state.room, text];
        this.#complain(message);
      } else {
        this.#showText(this.#shown);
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
