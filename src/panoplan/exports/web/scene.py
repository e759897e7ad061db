"""A layout as the plain data that the views draw."""

import math
from collections.abc import Sequence
from typing import Any, Literal, NotRequired

import numpy as np
import shapely
from numpy.typing import ArrayLike
from typing_extensions import TypedDict

from panoplan.drawing.plan import Plan, draw_plan
from panoplan.drawing.primitives import CAP_HEIGHT, Dimension, Label, Line, Shape
from panoplan.drawing.styles import STYLES, TEXT_STYLES, Style
from panoplan.geometry.frame import column_longitudes
from panoplan.geometry.room import MAX_EXTENT, Room
from panoplan.geometry.sight import first_walls
from panoplan.layout.home import HomePhoto
from panoplan.layout.layout import Layout
from panoplan.layout.quantities import cautions, room_figures, scale_note
from panoplan.meshes.mesh import COLOURS, room_surfaces

_REACH_COLUMNS = 1024

Point = list[float]
"""X and Y in metres, and Z where it is in space."""


class Figure(TypedDict):
    role: str
    closed: bool
    runs: list[list[Point]]


class PlanLabel(TypedDict):
    role: str
    text: str
    position: Point
    size: float
    angle: float
    anchor: Literal["start", "middle", "end"]
    wall: NotRequired[int]


class Paint(TypedDict):
    fill: str | None
    stroke: str | None
    width: float
    """In millimetres of paper, as `dash` is."""
    dash: list[float]
    bold: bool


class PlanScene(TypedDict):
    turn: float
    bounds: list[Point]
    text_size: float
    cap_height: float
    figures: list[Figure]
    labels: list[PlanLabel]
    styles: dict[str, Paint]
    text_styles: dict[str, Paint]


class PaintedTriangles(TypedDict):
    colour: list[int]
    triangles: list[float]


class Viewpoint(TypedDict):
    """Where a photo was taken."""

    photo: str
    """Its name in a home. A lone room's is empty."""
    position: Point
    heading: float
    """Radians clockwise from +Y to its centre column."""
    levelling: list[list[float]]


class RoomModel(TypedDict):
    id: int
    lift: float
    """How far above its own frame it is shown."""
    surfaces: list[PaintedTriangles]
    viewpoint: Viewpoint | None
    """Of the photo that is cast onto it."""
    reach: list[float]
    """How far that photo sees, column by column."""


class ModelScene(TypedDict):
    direction: float
    centre: Point
    extremes: list[Point]
    rooms: list[RoomModel]


class RoomFacts(TypedDict):
    figures: list[tuple[str, str]]
    scale_note: str
    cautions: list[str]


class RoomScene(RoomFacts):
    viewpoint: Viewpoint | None
    model: ModelScene
    plan: PlanScene


class SheetData(TypedDict):
    """What the HTML export carries for its script."""

    scene: RoomScene
    photo: str | None


def rounded(numbers: ArrayLike) -> Any:
    """As nested lists, to a tenth of a millimetre."""
    return np.asarray(numbers).round(4).tolist()


def room_scene(
    layout: Layout, units: str, texts_across: float, turn: float | None = None
) -> RoomScene:
    """The plan's text is as high as the room's longer side over `texts_across`."""
    room = layout.room
    photo = HomePhoto("", (0, 0), 0, room.camera_height, frame=layout.frame)
    squared = room.turned(-room.direction).floor_polygon
    text_size = float(np.ptp(squared, axis=0).max()) / texts_across
    plan = draw_plan(layout, units, text_size, turn)
    return {
        **room_facts(layout, units),
        "viewpoint": viewpoint_of(photo, room),
        "model": model_scene([room], [room_model(room, photo)]),
        "plan": plan_scene(plan, text_size, plan.turn),
    }


def room_facts(layout: Layout, units: str) -> RoomFacts:
    return {
        "figures": room_figures(layout, units),
        "scale_note": scale_note(layout, units),
        "cautions": cautions(layout),
    }


def viewpoint_of(photo: HomePhoto, room: Room) -> Viewpoint:
    """In the room's frame, whose floor is `room.camera_height` below Z = 0."""
    height = min(photo.camera_height, max(0.98 * room.room_height, room.camera_height))
    return {
        "photo": photo.name,
        "position": [*photo.position, height - room.camera_height],
        "heading": math.radians(photo.heading),
        "levelling": np.asarray(photo.frame.levelling).tolist(),
    }


def room_model(room: Room, photo: HomePhoto | None, columns: int = _REACH_COLUMNS) -> RoomModel:
    return {
        "id": 1,
        "lift": 0,
        "surfaces": _surfaces(room),
        "viewpoint": viewpoint_of(photo, room) if photo else None,
        "reach": _reach(photo.sees(room), columns) if photo else [0],
    }


def model_scene(rooms: Sequence[Room], models: list[RoomModel]) -> ModelScene:
    """The view is fitted to `rooms`, and first looks along the first one's walls."""
    corners = np.concatenate([room.corners_3d().reshape(-1, 3) for room in rooms])
    hull = shapely.multipoints(corners[:, :2]).convex_hull
    levels = corners[:, 2].min(), corners[:, 2].max()
    return {
        "direction": rooms[0].direction,
        "centre": rounded([*hull.oriented_envelope.centroid.coords[0], np.mean(levels)]),
        "extremes": rounded([(*point, z) for point in hull.exterior.coords for z in levels]),
        "rooms": models,
    }


def _surfaces(room: Room) -> list[PaintedTriangles]:
    return [
        {
            "colour": list(COLOURS[surface.kind]),
            "triangles": rounded(surface.vertices[surface.triangles].ravel()),
        }
        for surface in room_surfaces(room)
    ]


def _reach(room: Room, columns: int) -> list[float]:
    """How far the camera sees in each direction, erring on the far side."""
    distances, _ = first_walls(room, column_longitudes(columns))
    if not room.contains_camera:
        distances[:] = MAX_EXTENT
    furthest = np.max([np.roll(distances, step) for step in (-1, 0, 1)], axis=0)
    return np.round(furthest, 3).tolist()


def plan_scene(plan: Plan, text_size: float, turn: float) -> PlanScene:
    """`turn` is how far the plan was turned from its rooms' frame, in radians."""
    figures: list[Shape | Line] = []
    labels: list[PlanLabel] = []
    for each in plan.primitives:
        if isinstance(each, Dimension):
            figures += each.lines
            labels.append(_label(each.label) | {"wall": each.wall})
        elif isinstance(each, Label):
            labels.append(_label(each))
        else:
            figures.append(each)
    return {
        "turn": turn,
        "bounds": rounded(plan.bounds),
        "text_size": text_size,
        "cap_height": CAP_HEIGHT,
        "figures": [
            {"role": each.role, "closed": True, "runs": [rounded(ring) for ring in each.rings]}
            if isinstance(each, Shape)
            else {"role": each.role, "closed": False, "runs": [rounded(each.points)]}
            for each in figures
        ],
        "labels": labels,
        "styles": {role: _paint(STYLES[role]) for role in {each.role for each in figures}},
        "text_styles": {each["role"]: _paint(TEXT_STYLES[each["role"]]) for each in labels},
    }


def _label(label: Label) -> PlanLabel:
    return {
        "role": label.role,
        "text": label.text,
        "position": rounded(label.position),
        "size": label.size,
        "angle": label.angle,
        "anchor": label.anchor,
    }


def _paint(style: Style) -> Paint:
    return {
        "fill": style.fill,
        "stroke": style.stroke,
        "width": style.width,
        "dash": list(style.dash),
        "bold": style.bold,
    }
