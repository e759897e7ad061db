"""A layout as the plain data that the views draw."""

from typing import Any, Literal, NotRequired

import numpy as np
from numpy.typing import ArrayLike
from typing_extensions import TypedDict

from panoplan.drawing.plan import draw_plan
from panoplan.drawing.primitives import CAP_HEIGHT, Dimension, Label, Line, Shape
from panoplan.drawing.styles import STYLES, TEXT_STYLES, Style
from panoplan.geometry.frame import column_longitudes
from panoplan.geometry.room import MAX_EXTENT, Room
from panoplan.geometry.sight import first_walls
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


class RoomScene(TypedDict):
    viewpoint: Viewpoint | None
    model: ModelScene
    plan: PlanScene
    figures: list[tuple[str, str]]
    scale_note: str
    cautions: list[str]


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
    corners = room.corners_3d().reshape(-1, 3)
    squared = room.turned(-room.direction).floor_polygon
    centre = np.append(room.shape.oriented_envelope.centroid.coords[0], corners[:, 2].mean())
    viewpoint: Viewpoint = {
        "photo": "",
        "position": [0, 0, 0],
        "heading": 0,
        "levelling": np.asarray(layout.frame.levelling).tolist(),
    }
    return {
        "viewpoint": viewpoint,
        "model": {
            "direction": room.direction,
            "centre": rounded(centre),
            "extremes": rounded(corners),
            "rooms": [{"surfaces": _surfaces(room), "viewpoint": viewpoint, "reach": _reach(room)}],
        },
        "plan": _plan(layout, units, float(np.ptp(squared, axis=0).max()) / texts_across, turn),
        "figures": room_figures(layout, units),
        "scale_note": scale_note(layout, units),
        "cautions": cautions(layout),
    }


def _surfaces(room: Room) -> list[PaintedTriangles]:
    return [
        {
            "colour": list(COLOURS[surface.kind]),
            "triangles": rounded(surface.vertices[surface.triangles].ravel()),
        }
        for surface in room_surfaces(room)
    ]


def _reach(room: Room) -> list[float]:
    """How far the camera sees in each direction, erring on the far side."""
    distances, _ = first_walls(room, column_longitudes(_REACH_COLUMNS))
    if not room.contains_camera:
        distances[:] = MAX_EXTENT
    furthest = np.max([np.roll(distances, step) for step in (-1, 0, 1)], axis=0)
    return np.round(furthest, 3).tolist()


def _plan(layout: Layout, units: str, text_size: float, turn: float | None) -> PlanScene:
    plan = draw_plan(layout, units, text_size, turn)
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
        "turn": plan.turn,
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
