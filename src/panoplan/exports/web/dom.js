// Building elements. Strings become text nodes, so no name can turn into markup.

const given = (value) => value != null && value !== false;

export function html(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (given(value)) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(given));
  return element;
}

export function byId(id) {
  return document.getElementById(id);
}

/** Setting the same text again would still cost a new layout. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function svgElement(tag, className) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  if (className) element.setAttribute("class", className);
  return element;
}

/** The description of an SVG element, for `draw`. A text element has one string as its child. */
export function svg(tag, attributes = {}, ...children) {
  return { tag, attributes, children: children.flat().filter(given) };
}

const lastAttributes = new WeakMap();

/** Makes an element's children as described. Touching only what differs keeps a drag cheap. */
export function draw(parent, descriptions) {
  let element = parent.firstElementChild;
  for (const { tag, attributes, children } of descriptions) {
    if (element?.localName !== tag) element = parent.insertBefore(svgElement(tag), element);
    const last = lastAttributes.get(element) ?? {};
    for (const name in { ...last, ...attributes }) {
      if (attributes[name] === last[name]) continue;
      if (given(attributes[name])) element.setAttribute(name, attributes[name]);
      else element.removeAttribute(name);
    }
    lastAttributes.set(element, attributes);
    if (tag === "text") setText(element, children[0]);
    else draw(element, children);
    element = element.nextElementSibling;
  }
  while (parent.childElementCount > descriptions.length) parent.lastElementChild.remove();
}

/** Path data through screen points. A null lifts the pen. */
export function pathData(points, closed = false) {
  let data = "";
  let command = "M";
  for (const point of points) {
    if (point) data += `${command}${point[0].toFixed(1)} ${point[1].toFixed(1)}`;
    command = point ? "L" : "M";
  }
  return closed && data ? `${data}Z` : data;
}
