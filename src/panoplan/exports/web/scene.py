"""A layout as the plain data that `room-view.js` and `plan-view.js` draw."""

from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from panoplan.drawing.plan import draw_plan
from panoplan.drawing.primitives import CAP_HEIGHT, Dimension, Label, Line, Shape
from panoplan.drawing.sheet import STYLES, TEXT_STYLES
from panoplan.geometry.frame import column_longitudes
from panoplan.geometry.room import MAX_EXTENT, Room
from panoplan.geometry.sight import first_walls
from panoplan.layout.layout import Layout
from panoplan.layout.quantities import cautions, room_figures, scale_note
from panoplan.meshes.mesh import COLOURS, room_surfaces

_REACH_COLUMNS = 1024


def rounded(numbers: ArrayLike) -> Any:
    """As nested lists, to a tenth of a millimetre."""
    return np.asarray(numbers).round(4).tolist()


def room_scene(
    layout: Layout, units: str, texts_across: float, turn: float | None = None
) -> dict[str, Any]:
    """The plan's text is as high as the room's longer side over `texts_across`."""
    room = layout.room
    corners = room.corners_3d().reshape(-1, 3)
    squared = room.turned(-room.direction).floor_polygon
    centre = np.append(room.shape.oriented_envelope.centroid.coords[0], corners[:, 2].mean())
    return {
        "levelling": np.asarray(layout.frame.levelling).tolist(),
        "direction": room.direction,
        "centre": rounded(centre),
        "extremes": rounded(corners),
        "reach": _reach(room),
        "surfaces": [
            {
                "colour": COLOURS[each.kind],
                "triangles": rounded(each.vertices[each.triangles].ravel()),
            }
            for each in room_surfaces(room)
        ],
        "plan": _plan(layout, units, float(np.ptp(squared, axis=0).max()) / texts_across, turn),
        "figures": room_figures(layout, units),
        "scale_note": scale_note(layout, units),
        "cautions": cautions(layout),
    }


def _reach(room: Room) -> list[float]:
    """How far the camera sees in each direction, erring on the far side."""
    distances, _ = first_walls(room, column_longitudes(_REACH_COLUMNS))
    if not room.contains_camera:
        distances[:] = MAX_EXTENT
    furthest = np.max([np.roll(distances, step) for step in (-1, 0, 1)], axis=0)
    return np.round(furthest, 3).tolist()


def _plan(layout: Layout, units: str, text_size: float, turn: float | None) -> dict[str, Any]:
    plan = draw_plan(layout, units, text_size, turn)
    figures: list[Shape | Line] = []
    labels: list[dict[str, Any]] = []
    for each in plan.primitives:
        if isinstance(each, Dimension):
            figures += each.lines
            labels.append(asdict(each.label) | {"wall": each.wall})
        elif isinstance(each, Label):
            labels.append(asdict(each))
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
        "styles": {role: asdict(STYLES[role]) for role in {each.role for each in figures}},
        "text_styles": {each["role"]: asdict(TEXT_STYLES[each["role"]]) for each in labels},
    }
