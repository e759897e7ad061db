// What the editor draws over the photo and the plan. Whatever can be grabbed names itself in
// data attributes: part, index and, where it has several, side.

import { pathData, svg } from "../web/dom.js";
import { clamp } from "../web/vectors.js";
import { state } from "./store.js";

const OPENING_SIDES = ["top", "end", "bottom", "start"];

function selected(part, index) {
  return state.selection?.part === part && state.selection.index === index ? " selected" : "";
}

function grip(part, index, side, classes, ...children) {
  const names = { "data-part": part, "data-index": index, "data-side": side };
  return svg("g", { class: `grip ${classes}${selected(part, index)}`, ...names }, ...children);
}

function shape(view, points, closed = false) {
  const copies = view.copies?.(points) ?? [points];
  return copies.map((copy) => pathData(copy, closed && !copy.includes(null))).join("");
}

function stroke(d) {
  return ["reach", "halo", "ink"].map((name) => svg("path", { class: name, d }));
}

function dot(at, classes, radius) {
  return svg("circle", { class: classes, cx: at[0].toFixed(1), cy: at[1].toFixed(1), r: radius });
}

function knob(at) {
  return [dot(at, "target", 12), dot(at, "knob", 4.5)];
}

function chip(at, text) {
  const width = text.length * 6.3 + 12;
  const box = { x: at[0] - width / 2, y: at[1] - 9, width, height: 18, rx: 9 };
  return [svg("rect", box), svg("text", { x: at[0], y: at[1] + 4 }, text)];
}

function wallClasses({ open, doubtful }) {
  return `wall${open ? " open" : ""}${doubtful ? " doubtful" : ""}`;
}

export function photoHandles(view) {
  const { corners, walls, sightlines, openings, floor_z, ceiling_z } = view.scene;
  const levels = Object.entries({ floor: floor_z, ceiling: ceiling_z });
  const line = (from, to) => shape(view, view.line(from, to));
  const edges = (wall, from, to, classes) =>
    levels.map(([side, z]) =>
      grip("wall", wall, side, classes, ...stroke(line([...from, z], [...to, z]))),
    );
  const hidden = walls.flatMap((wall, index) =>
    wall.partly_hidden ? edges(index, wall.start, wall.end, "wall behind") : [],
  );
  const seen = sightlines.flatMap(({ wall, start, end }) =>
    edges(wall, start, end, wallClasses(walls[wall])),
  );
  const uprights = corners.map(({ at, visible }) => {
    const d = line([...at, floor_z], [...at, ceiling_z]);
    return svg("path", { class: visible ? "upright" : "upright behind", d });
  });
  const holes = openings.flatMap(({ kind, corners: frame }, index) => {
    const sides = frame.map((from, side) => view.line(from, frame[(side + 1) % 4]));
    const whole = sides.flat();
    const pane =
      !whole.includes(null) && svg("path", { class: "glass", d: shape(view, whole, true) });
    return [
      grip("opening", index, null, kind, pane),
      ...sides.map((points, side) =>
        grip("opening", index, OPENING_SIDES[side], kind, ...stroke(shape(view, points))),
      ),
    ];
  });
  const lengths = walls.flatMap(({ label_at, length }, index) => {
    const at = label_at && view.toScreen(label_at);
    if (at && !view.around && at[0] > -1 && at[0] < view.width + 1)
      at[0] = clamp(at[0], 30, view.width - 30);
    return at
      ? grip("length", index, null, `chip${selected("wall", index)}`, ...chip(at, length))
      : [];
  });
  const knobs = corners.flatMap(({ at, visible }, index) =>
    levels.flatMap(([side, z]) => {
      const point = view.toScreen([...at, z]);
      return point ? grip("corner", index, side, visible ? "" : "behind", ...knob(point)) : [];
    }),
  );
  return [...uprights, ...holes, ...hidden, ...seen, ...lengths, ...knobs, ...marks(view)];
}

export function planHandles(view) {
  const { corners, walls, openings } = view.scene;
  const line = (from, to) => pathData(view.line(from, to));
  return [
    ...walls.map(({ start, end }, index) =>
      grip("wall", index, null, "wall", ...stroke(line(start, end))),
    ),
    ...openings.flatMap(({ kind, corners: [start, end] }, index) => [
      grip("opening", index, null, kind, ...stroke(line(start, end))),
      ...Object.entries(selected("opening", index) ? { start, end } : {}).map(([side, at]) =>
        grip("opening", index, side, kind, ...knob(view.toScreen(at))),
      ),
    ]),
    ...corners.map(({ at }, index) => grip("corner", index, null, "", ...knob(view.toScreen(at)))),
    ...marks(view),
  ];
}

export function roomHandles(view) {
  const { walls, openings, floor_z, ceiling_z } = view.scene;
  const { part, index } = state.selection ?? {};
  const { start, end } = (part === "wall" && walls[index]) || {};
  const wall = start && [
    [...start, floor_z],
    [...end, floor_z],
    [...end, ceiling_z],
    [...start, ceiling_z],
  ];
  const frame = wall ?? (part === "opening" && openings[index]?.corners);
  const d =
    frame &&
    pathData(
      frame.map((point) => view.toScreen(point)),
      true,
    );
  return [svg("path", { class: "chosen", d }), ...marks(view)];
}

/** The measuring tape or the outline being traced. */
function marks(view) {
  const { points = [], label = null } = state.marks ?? {};
  const lines = points.slice(1).map((to, index) => view.line(points[index], to));
  const spots = points.map((point) => view.toScreen(point)).filter(Boolean);
  const middle =
    label && view.toScreen(points[0].map((value, axis) => (value + points[1][axis]) / 2));
  return [
    svg(
      "g",
      { class: "marks" },
      lines.flatMap((line) => stroke(shape(view, line)).slice(1)),
      spots.map((at) => dot(at, "spot", 4)),
      middle && svg("g", { class: "chip tape" }, chip([middle[0], middle[1] - 14], label)),
    ),
  ];
}
