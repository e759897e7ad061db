"""A tour as the plain data that its page draws."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import shapely

from panoplan.drawing.captions import room_name, size_text
from panoplan.drawing.plan import Look, Plan, draw_storey
from panoplan.exports.options import ExportOptions
from panoplan.exports.tour.links import Link, link_stops
from panoplan.exports.tour.messages import (
    LevelMesh,
    TourData,
    TourLevel,
    TourLink,
    TourRoom,
    TourStop,
)
from panoplan.exports.tour.stops import Level, Stop, Tour, main_stop
from panoplan.exports.web.scene import PlanScene, plan_scene, rounded
from panoplan.layout.home import HomeRoom
from panoplan.layout.quantities import is_precise
from panoplan.layout.spreading import floor_bounds
from panoplan.meshes.atlas import Atlas
from panoplan.meshes.mesh import COLOURS, PLAIN_KINDS, RoomMesh

TEXTURE_ID = "house-texture"

_TEXTS_ACROSS = 34
_SMALLEST_PLAN = 7.0  # Metres: a closet's name is written no larger than in a plan this wide.


def photo_id(number: int) -> str:
    return f"photo-{number}"


def describe_tour(
    tour: Tour,
    meshes: list[RoomMesh],
    atlas: Atlas | None,
    thumbnails: Mapping[Stop, str],
    options: ExportOptions,
) -> TourData:
    """With no `thumbnails`, it has no photos."""
    numbers = {stop: number for number, stop in enumerate(tour.stops)}
    look = Look(options.units, options.both_units)

    def link_facts(link: Link) -> TourLink:
        return {
            "kind": link.kind,
            "to": numbers[link.to],
            "at": rounded(link.at),
            "text": link.text,
            "door": None if link.door is None else rounded(link.door),
        }

    def stop_facts(stop: Stop, links: list[Link]) -> TourStop:
        return {
            "viewpoint": {
                "photo": photo_id(numbers[stop]) if thumbnails else "",
                "position": rounded(stop.eye),
                "heading": math.radians(stop.photo.heading),
                "levelling": np.round(stop.photo.frame.levelling, 6).tolist(),
            },
            "level": tour.levels.index(stop.level),
            "room": stop.room.id if stop.room else None,
            "name": stop.name,
            "bearing": round(stop.bearing, 3),
            "blind": list(stop.blind),
            "links": [link_facts(link) for link in links],
        }

    def room_facts(room: HomeRoom, level: Level) -> TourRoom:
        stop = main_stop(room, tour.stops)
        sizes = (size_text(room, units) for units in look.all_units)
        middle = shapely.maximum_inscribed_circle(room.room.shape, 0.05).coords[0]
        return {
            "id": room.id,
            "name": room_name(room),
            "size": ("" if is_precise(room) else "≈ ") + " · ".join(sizes),
            "middle": rounded([*middle, level.elevation]),
            "stop": numbers[stop] if stop else None,
            "thumbnail": thumbnails.get(stop) if stop else None,
        }

    def level_facts(level: Level) -> TourLevel:
        heights = level.elevation + np.array([0, max(room.room_height for room in level.rooms)])
        return {
            "name": level.name,
            "loose": level.is_loose,
            "bounds": rounded(np.column_stack([floor_bounds(level.parts), heights])),
            "rooms": [room_facts(room, level) for room in level.rooms],
            "plan": _plan(tour, level, look),
            "mesh": _mesh([mesh for mesh in meshes if mesh.part in level.parts], atlas),
        }

    links = link_stops(tour)
    return {
        "levels": [level_facts(level) for level in tour.levels],
        "stops": [stop_facts(stop, links[stop]) for stop in tour.stops],
        "first": numbers[tour.first] if tour.first else None,
        "texture": TEXTURE_ID if atlas else "",
    }


def _plan(tour: Tour, level: Level, look: Look) -> PlanScene:
    span = float(np.ptp(floor_bounds(level.parts), axis=0).max())
    size = max(span, _SMALLEST_PLAN) / _TEXTS_ACROSS
    # Loose parts have light walls and no entrance.
    home = replace(tour.home, loose=level.parts) if level.is_loose else tour.home
    plans = (draw_storey(home, part, look, size) for part in level.parts)
    return plan_scene(Plan([mark for plan in plans for mark in plan.primitives]), size, 0)


def _mesh(meshes: list[RoomMesh], atlas: Atlas | None) -> LevelMesh:
    surfaces = [surface for mesh in meshes for surface in mesh.surfaces]
    counts = [len(surface.points) for surface in surfaces]
    firsts = np.cumsum([0, *counts[:-1]])
    texture_points = [
        atlas.uv(surface)
        if atlas and surface.kind not in PLAIN_KINDS
        else np.full_like(surface.points, -1)
        for surface in surfaces
    ]
    triangles = [surface.triangles + first for surface, first in zip(surfaces, firsts, strict=True)]
    paint = np.repeat([COLOURS[surface.kind] for surface in surfaces], counts, axis=0)
    return {
        "positions": rounded(np.concatenate([surface.vertices for surface in surfaces]).ravel()),
        "texture_points": rounded(np.concatenate(texture_points).ravel()),
        "paint": paint.ravel().tolist(),
        "triangles": np.concatenate(triangles).ravel().tolist(),
    }
