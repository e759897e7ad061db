// Small controls that the panels are made of.

import { html } from "#web/dom.js";
import { complain } from "./notices.js";

/**
 * A button whose failure is shown.
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} action
 * @param {import("#web/dom.js").Attributes} attributes
 */
export function actionButton(label, action, attributes = {}) {
  /** @param {MouseEvent} event */
  const onclick = async (event) => action(event);
  return html(
    "button",
    { ...attributes, onclick: (event) => onclick(event).catch(complain) },
    label,
  );
}

/** @param {(Node | false | null)[]} buttons */
export const buttonRow = (...buttons) => html("div", { class: "buttons" }, buttons);

/**
 * A row of buttons, of which one is pressed.
 * @template {string} Value
 * @param {Record<Value, string>} labels
 * @param {(value: Value) => unknown} choose
 */
export function choices(labels, choose) {
  const values = /** @type {Value[]} */ (Object.keys(labels));
  const buttons = values.map((value) =>
    actionButton(labels[value], () => choose(value), { "data-choice": value }),
  );
  return {
    element: html("div", { class: "segments" }, buttons),
    /** @param {Value} chosen */
    show(chosen) {
      buttons.forEach((button, index) => (button.ariaPressed = String(values[index] === chosen)));
    },
  };
}

/** @type {WeakMap<Element, string>} */
const lastItems = new WeakMap();

/**
 * Builds an element's children again only if their items have changed.
 * @template Item
 * @param {Element} element
 * @param {Item[]} items
 * @param {(item: Item) => Node} build
 */
export function fill(element, items, build) {
  const key = JSON.stringify(items);
  if (lastItems.get(element) !== key) element.replaceChildren(...items.map(build));
  lastItems.set(element, key);
}

const KEPT_LETTERS = 7;

/**
 * A long name loses its middle, since it is the end that tells one photo from the next.
 * @param {string} name
 */
export function shortened(name) {
  const letters = [...new Intl.Segmenter().segment(name)].map(({ segment }) => segment);
  const cut = letters.length > 2 * KEPT_LETTERS ? -KEPT_LETTERS : letters.length;
  const halves = [letters.slice(0, cut), letters.slice(cut)];
  const spans = halves.map((half) => html("span", {}, half.join("")));
  return html("span", { class: "title", dir: "auto" }, spans);
}
