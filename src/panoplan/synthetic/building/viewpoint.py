"""Where the camera stands."""

from dataclasses import dataclass
from math import atan2, hypot, pi

import numpy as np
import shapely

from panoplan.geometry.frame import column_longitudes
from panoplan.geometry.polygon import cast_rays
from panoplan.synthetic.building.doors import open_leaves
from panoplan.synthetic.furnishing.furniture import table
from panoplan.synthetic.furnishing.site import Site
from panoplan.synthetic.render.scene import Spot

_WALL_GAP = 0.4
_HEADROOM = 0.3
_RAYS = column_longitudes(90)


@dataclass(frozen=True)
class Viewpoint:
    position: tuple[float, float, float]
    tags: tuple[str, ...]


def place_camera(site: Site, on_table: bool) -> Viewpoint:
    """Choose the camera's place, and keep furniture out of it."""
    dice = site.dice
    height = dice(0.8, 1.1) if on_table else dice(1.1, 1.75)
    doorways = [
        wall.spot.at((hole.start + hole.end) / 2 + dice.spread(0.1), dice(0.04, 0.18))
        for wall in site.walls
        for hole in wall.holes
        if hole.design in ("plain", "cased") and hole.door is None and hole.width < 1.7
    ]
    tags: tuple[str, ...]
    if doorways and not on_table and dice.chance(0.07):
        at = dice.pick(doorways)
        x, y, tags = at.x, at.y, ("secondary", "camera_in_doorway")
    else:
        x, y, central = _standing_place(site, height)
        tags = ("primary" if central else "secondary",)
    height = min(height, site.ceiling_at(x, y) - _HEADROOM)
    here = Spot(site.scene, x, y)
    if on_table:
        table(site, here, dice(0.6, 0.75), dice(0.6, 0.75), min(height - 0.2, 0.76), 0)
    clear_from = height - 0.4 if not on_table and dice.chance(0.3) else 0.0
    site.take(here.at(0, -0.4, clear_from), 0.8, 0.8, 3)
    return Viewpoint((x, y, height), tags)


def keep_openings_in_sight(site: Site, camera: tuple[float, float, float]) -> None:
    """Keep tall furniture off the line from the camera to each opening."""
    x, y, _ = camera
    here = Spot(site.scene, x, y)
    for wall in site.walls:
        for hole in wall.holes:
            to_x, to_y = wall.spot.point((hole.start + hole.end) / 2, 0)
            sight = here.at(0, 0, 1.36, atan2(to_y - y, to_x - x) - pi / 2)
            site.take(sight, 0.25, hypot(to_x - x, to_y - y), 0.55)


def _standing_place(site: Site, height: float) -> tuple[float, float, bool]:
    """A place, most often mid-room with a good view, and whether it is such a place."""
    dice, shape, outline = site.dice, shapely.Polygon(site.outline), np.array(site.outline)
    holes = [(wall, hole) for wall in site.walls for hole in wall.holes]
    leaves = [leaf for w, hole in holes if hole.door for leaf in open_leaves(w, hole, hole.door)]
    places: list[tuple[float, float, float]] = []
    while len(places) < 8:
        leaves = leaves if dice.chance(0.97) else []  # A leaf may fill a closet.
        xs, ys = (
            np.array([dice(a, b) for _ in range(24)])
            for a, b in zip(site.low, site.high, strict=True)
        )
        gaps = shapely.distance(shape.exterior, shapely.points(xs, ys)) * shapely.contains_xy(
            shape, xs, ys
        )
        places += [
            p
            for p in zip(xs.tolist(), ys.tolist(), gaps.tolist(), strict=True)
            if p[2] >= _WALL_GAP
            and not any(leaf.dwithin(shapely.Point(p[:2]), 0.3) for leaf in leaves)
        ]
    widest = max(gap for *_, gap in places)
    judged = []
    for x, y, gap in places[: dice.pick((1, 2, 3, 4, 6, 8))]:
        in_sight = pi * float(np.mean(cast_rays(outline - (x, y), _RAYS)[0] ** 2)) / site.area
        cramped = site.ceiling_at(x, y) < height + _HEADROOM
        score = gap / widest + 2.5 * min(in_sight, 0.97) - 5 * cramped
        judged.append((score, x, y, gap >= min(0.5 * widest, 1.0) and in_sight >= 0.8))
    return max(judged)[1:]
