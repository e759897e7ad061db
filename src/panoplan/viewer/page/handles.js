// What the editor draws over the photo, the plan and the model. Whatever can be grabbed names
// itself in data attributes: part, its index in the scene and, where it has several, side.

import { pathData, svg } from "#web/dom.js";
import { clamp, midway } from "#web/space.js";
import { OPENING_SIDES } from "./drags.js";
import { indexIn, state } from "./store.js";

/**
 * @import { EditorScene, WallHandle } from "#python"
 * @import { Drawn, Nothing, Spot } from "#web/dom.js"
 * @import { PhotoView } from "#web/photo-view.js"
 * @import { PlanView } from "#web/plan-view.js"
 * @import { View } from "#web/view.js"
 */

/** @type {(part: string, index: number) => string} */
function selected(part, index) {
  const { scene, selection } = state;
  return scene && selection?.part === part && indexIn(scene, selection) === index
    ? " selected"
    : "";
}

/**
 * @param {string} part
 * @param {number} index
 * @param {string | null} side
 * @param {string} classes
 * @param {(Drawn | Nothing)[]} children
 */
export function grip(part, index, side, classes, children) {
  const names = { "data-part": part, "data-index": index, "data-side": side };
  return svg("g", { class: `grip ${classes}${selected(part, index)}`, ...names }, children);
}

/**
 * @param {View<any>} view
 * @param {(Spot | null)[]} points
 */
export function shape(view, points, closed = false) {
  const whole = closed && !points.includes(null);
  return view
    .copies(points)
    .map((copy) => pathData(copy, whole))
    .join("");
}

/** @param {string} d */
export const stroke = (d) =>
  ["reach", "halo", "ink"].map((name) => svg("path", { class: name, d }));

/** @type {(at: Spot, classes: string, radius: number) => Drawn} */
export function dot(at, classes, radius) {
  return svg("circle", { class: classes, cx: at[0].toFixed(1), cy: at[1].toFixed(1), r: radius });
}

/** @param {Spot} at */
export const knob = (at) => [dot(at, "target", 12), dot(at, "knob", 4.5)];

/** @type {(at: Spot, text: string) => Drawn[]} */
export function chip(at, text) {
  const width = text.length * 6.3 + 12;
  const box = { x: at[0] - width / 2, y: at[1] - 9, width, height: 18, rx: 9 };
  return [svg("rect", box), svg("text", { x: at[0], y: at[1] + 4 }, text)];
}

/** @param {WallHandle} wall */
const wallClasses = ({ open, doubtful }) =>
  `wall${open ? " open" : ""}${doubtful ? " doubtful" : ""}`;

/** @param {EditorScene} scene */
const levelsOf = ({ floor_z, ceiling_z }) => Object.entries({ floor: floor_z, ceiling: ceiling_z });

/** @type {(view: View<any>, scene: EditorScene) => Drawn[]} */
function cornerKnobs(view, scene) {
  return scene.corners.flatMap(({ at, visible }, index) =>
    levelsOf(scene).flatMap(([side, z]) => {
      const spot = view.toScreen([...at, z]);
      return spot ? grip("corner", index, side, visible ? "" : "behind", knob(spot)) : [];
    }),
  );
}

/** @type {(view: PhotoView, scene: EditorScene) => Drawn[]} */
export function photoHandles(view, scene) {
  const { corners, walls, sightlines, openings, floor_z, ceiling_z } = scene;
  /** @type {(from: number[], to: number[]) => string} */
  const line = (from, to) => shape(view, view.line(from, to));
  /** @type {(wall: number, from: number[], to: number[], classes: string) => Drawn[]} */
  const edges = (wall, from, to, classes) =>
    levelsOf(scene).map(([side, z]) =>
      grip("wall", wall, side, classes, stroke(line([...from, z], [...to, z]))),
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
  const holes = openings.flatMap(({ kind: plain, corners: frame, visible }, index) => {
    const kind = visible ? plain : `${plain} behind`;
    const sides = frame.map((from, side) => view.line(from, frame[(side + 1) % 4]));
    const whole = sides.flat();
    const d = visible && !whole.includes(null) && shape(view, whole, true);
    return [
      grip("opening", index, null, kind, [d ? svg("path", { class: "glass", d }) : null]),
      ...sides.map((points, side) =>
        grip("opening", index, OPENING_SIDES[side], kind, stroke(shape(view, points))),
      ),
    ];
  });
  const lengths = walls.flatMap(({ label_at, length }, index) => {
    const at = label_at && view.toScreen(label_at);
    if (!at) return [];
    if (!view.around && at[0] > -1 && at[0] < view.width + 1)
      at[0] = clamp(at[0], 30, view.width - 30);
    return grip("length", index, null, `chip${selected("wall", index)}`, chip(at, length));
  });
  const standing = scene.fixtures.map(({ corners: ring }, index) => {
    const sides = ring.map((from, side) =>
      line([...from, floor_z], [...ring[(side + 1) % 4], floor_z]),
    );
    return grip("fixture", index, null, "fixture", stroke(sides.join("")));
  });
  const knobs = cornerKnobs(view, scene);
  return [
    ...uprights,
    ...standing,
    ...holes,
    ...hidden,
    ...seen,
    ...lengths,
    ...knobs,
    marks(view),
  ];
}

/** @type {(view: PlanView, scene: EditorScene) => Drawn[]} */
export function planHandles(view, { corners, walls, openings, fixtures }) {
  /** @type {(from: number[], to: number[]) => Drawn[]} */
  const line = (from, to) => stroke(pathData(view.line(from, to)));
  // An opening that touches a corner lies over all of it but its dot, and once selected over that.
  /** @type {(classes: string, radius: number) => Drawn[]} */
  const cornerDots = (classes, radius) =>
    corners.map(({ at }, index) =>
      grip("corner", index, null, "", [dot(view.toScreen(at), classes, radius)]),
    );
  const ends = openings.flatMap(({ kind, corners: [start, end] }, index) =>
    Object.entries(selected("opening", index) ? { start, end } : {}).map(([side, at]) =>
      grip("opening", index, side, kind, knob(view.toScreen(at))),
    ),
  );
  return [
    ...fixtures.map(({ corners: ring }, index) => {
      const d = pathData(ring.map(view.toScreen, view), true);
      return grip("fixture", index, null, "fixture", [svg("path", { class: "ink area", d })]);
    }),
    ...walls.map(({ start, end }, index) => grip("wall", index, null, "wall", line(start, end))),
    ...cornerDots("target", 9),
    ...openings.map(({ kind, corners: [start, end] }, index) =>
      grip("opening", index, null, kind, line(start, end)),
    ),
    ...cornerDots("knob", 4.5),
    ...ends,
    marks(view),
  ];
}

/** @type {(view: View<any>, scene: EditorScene) => Drawn[]} */
export function modelHandles(view, scene) {
  const { walls, openings, floor_z, ceiling_z } = scene;
  /** @param {number[][]} frame */
  const outline = (frame) => shape(view, frame.map(view.toScreen, view), true);
  const wall = walls.find((_, index) => selected("wall", index));
  const face = wall && [
    [...wall.start, floor_z],
    [...wall.end, floor_z],
    [...wall.end, ceiling_z],
    [...wall.start, ceiling_z],
  ];
  return [
    svg("path", { class: "chosen", d: face && outline(face) }),
    ...openings.map(({ kind, corners }, index) => {
      const classes = `frame ${kind}${selected("opening", index)}`;
      return svg("path", { class: classes, d: outline(corners) });
    }),
    ...(state.tool === "measure" ? cornerKnobs(view, scene) : []),
    marks(view),
  ];
}

/**
 * The measuring tape or the outline being traced.
 * @param {View<any>} view
 */
function marks(view) {
  const { points = [], label = null } = state.marks ?? {};
  const lines = points.slice(1).map((to, index) => view.line(points[index], to));
  const spots = points.map(view.toScreen, view);
  const middle = label && view.toScreen(midway(points[0], points[1]));
  return svg(
    "g",
    { class: "marks" },
    lines.flatMap((line) => stroke(shape(view, line)).slice(1)),
    spots.map((at) => at && dot(at, "spot", 4)),
    middle && svg("g", { class: "chip tape" }, chip([middle[0], middle[1] - 14], label)),
  );
}
