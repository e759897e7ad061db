// The tour's script: shows the home that the page carries.

import { byId, setText } from "../dom.js";
import { Controls } from "./controls.js";
import { listenToKeys } from "./keys.js";
import { TourMap } from "./map.js";
import { Signs } from "./signs.js";
import { Stage } from "./stage.js";
import { Visit } from "./visit.js";

/** @type {import("#python").TourData} */
const tour = JSON.parse(byId("data").textContent);
const stage = new Stage(byId("stage"), tour.levels);
const visit = new Visit(tour, stage);
const [signs, map, controls] = [
  new Signs(visit, stage),
  new TourMap(visit, stage),
  new Controls(visit),
];
let fault = "";

visit.onError = (error) => (fault = error instanceof Error ? error.message : String(error));
visit.onChange = () => {
  for (const part of [controls, map, signs]) part.update();
  if (fault) setText(byId("notice"), fault);
  fault = "";
  document.body.dataset.drawn = "";
};
stage.onDrawn = () => {
  signs.place();
  map.redraw();
  if (!visit.isMoving)
    document.body.dataset.drawn = `${visit.mode} ${visit.stop ? tour.stops.indexOf(visit.stop) : ""}`;
};
listenToKeys(visit, stage, signs);
visit.start();
