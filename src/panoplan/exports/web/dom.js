// Building elements. Strings become text nodes, so no name can turn into markup.

/**
 * @typedef {false | "" | null | undefined} Nothing
 * @typedef {number[]} Spot A place in a view, in pixels from its top left corner.
 * @typedef {Record<string, string | number | boolean | null | undefined>} Attributes
 * @typedef {{ tag: string, attributes: Attributes, children: (Drawn | string)[] }} Drawn
 */

/**
 * @template Value
 * @param {Value} value
 * @returns {value is Exclude<Value, false | null | undefined>}
 */
const given = (value) => value != null && value !== false;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, Attributes[string] | ((event: any) => unknown)>} attributes
 * @param {(Node | string | Nothing | (Node | string | Nothing)[])[]} children
 */
export function html(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (given(value)) element.setAttribute(name, String(value));
  }
  element.append(...children.flat().filter(given));
  return element;
}

/**
 * @template {HTMLElement} [Kind=HTMLElement]
 * @param {string} id
 * @param {new () => Kind} [kind]
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`The page has no #${id}`);
  return /** @type {Kind} */ (element);
}

/** @param {string} selector */
export function all(selector) {
  return /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
}

/**
 * The nearest element that an event happened in, of those that a selector matches.
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export function within({ target }, selector) {
  return target instanceof Element ? target.closest(selector) : null;
}

/**
 * Setting the same text again would still cost a new layout.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {string} tag
 * @param {string} [className]
 */
export function svgElement(tag, className) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  if (className) element.setAttribute("class", className);
  return element;
}

/**
 * The description of an SVG element, for `draw`. A text element has one string as its child.
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {(Drawn | string | Nothing | (Drawn | Nothing)[])[]} children
 * @returns {Drawn}
 */
export function svg(tag, attributes = {}, ...children) {
  return { tag, attributes, children: children.flat().filter(given).filter(Boolean) };
}

/** @type {WeakMap<Element, Attributes>} */
const lastAttributes = new WeakMap();

/**
 * Makes an element's children as described. Touching only what differs keeps a drag cheap.
 * @param {Element} parent
 * @param {Drawn[]} descriptions
 */
export function draw(parent, descriptions) {
  let next = parent.firstElementChild;
  for (const { tag, attributes, children } of descriptions) {
    const element = next?.localName === tag ? next : parent.insertBefore(svgElement(tag), next);
    const last = lastAttributes.get(element) ?? {};
    for (const name in { ...last, ...attributes }) {
      if (attributes[name] === last[name]) continue;
      if (given(attributes[name])) element.setAttribute(name, String(attributes[name]));
      else element.removeAttribute(name);
    }
    lastAttributes.set(element, attributes);
    if (tag === "text") setText(element, children.join(""));
    else draw(element, /** @type {Drawn[]} */ (children));
    next = element.nextElementSibling;
  }
  while (parent.childElementCount > descriptions.length) parent.lastElementChild?.remove();
}

/**
 * Path data through screen points. A null lifts the pen.
 * @param {(Spot | null)[]} points
 */
export function pathData(points, closed = false) {
  let data = "";
  let command = "M";
  for (const point of points) {
    if (point) data += `${command}${point[0].toFixed(1)} ${point[1].toFixed(1)}`;
    command = point ? "L" : "M";
  }
  return closed && data ? `${data}Z` : data;
}
