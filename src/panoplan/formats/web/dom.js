// Building elements. Strings become text nodes, so no name can turn into markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child != null && child !== false));
  return element;
}

export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function byId(id) {
  return document.getElementById(id);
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
