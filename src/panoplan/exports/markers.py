"""Walls, lengths and openings as a JavaScript module for Photo Sphere Viewer's markers plugin.

Positions are the photo's own pixels, which that viewer maps through the photo's crop and pose.
"""

import json
from html import escape
from typing import Any

import numpy as np

from panoplan.drawing.captions import opening_name, room_name, wall_note
from panoplan.exports.options import ExportOptions
from panoplan.exports.outlines import LINE_COLOURS, opening_corners, trace, wall_corners
from panoplan.geometry.frame import Array
from panoplan.geometry.sight import in_sight
from panoplan.layout.layout import Layout
from panoplan.layout.quantities import cautions, length_text, scale_note

# The viewer joins points by straight lines on screen, and drops those behind the eye.
_STEP = np.radians(15)
_LABEL_STYLE = {
    "padding": "2px 8px",
    "borderRadius": "4px",
    "background": "#181c22",
    "color": "#ffffff",
    "font": "14px sans-serif",
    "whiteSpace": "nowrap",
}


def write_markers(layout: Layout, options: ExportOptions) -> bytes:
    """A person's text is escaped, since the viewer shows tooltips as HTML."""
    room = layout.room
    notes = [scale_note(layout, options.units), *cautions(layout)]
    note = escape(" ".join(notes), quote=False)

    def text(metres: float) -> str:
        return length_text(layout, metres, options.units)

    markers = []
    for wall in room.walls:
        corners, number = wall_corners(room, wall.index), wall.id
        data = {"kind": "wall", "wall": wall.index, "length": round(wall.length, 3)}
        kind = "open" if wall.open else "doubtful" if wall.doubtful else "wall"
        tooltip = f"W{number}: {text(wall.length)}, {wall_note(layout, wall)}. {note}"
        outline = _outline(layout, corners, kind, dashed=wall.open or not wall.seen)
        markers.append({"id": f"wall-{number}", **outline, "tooltip": tooltip, "data": data})
        middle = corners[:2].mean(axis=0, keepdims=True)
        ((x, y),) = _pixels(layout, middle)
        label = {
            "id": f"length-{number}",
            "position": {"textureX": x, "textureY": y},
            "html": text(wall.length),
            "style": _LABEL_STYLE,
            "visible": bool(in_sight(room, middle[:, :2])[0]),
        }
        markers.append({**label, "tooltip": tooltip, "data": data | {"kind": "length"}})
    for each in room.openings:
        outline = _outline(layout, opening_corners(room, each), each.kind, dashed=False)
        tooltip = f"{each.kind.capitalize()}: {text(each.width)} × {text(each.height)}. {note}"
        data = {"kind": each.kind, "wall": int(each.wall), "width": round(each.width, 3)}
        data["name"] = opening_name(each)
        markers.append(
            {"id": f"{each.kind}-{each.id}", **outline, "tooltip": tooltip, "data": data}
        )
    rows = ",\n".join(f"  {json.dumps(marker)}" for marker in markers)
    size = f"{layout.frame.width} x {layout.frame.height}"
    # As JSON, so that no name or message can end its comment.
    facts = {"room": room_name(layout), "warnings": [warning.code for warning in layout.warnings]}
    comments = [f"Markers for Photo Sphere Viewer, on a photo of {size} pixels.", note]
    header = "".join(
        f"// {line}\n" for line in [*comments, json.dumps(facts).replace("<", "\\u003c")]
    )
    return f"{header}export default [\n{rows}\n];\n".encode()


def _pixels(layout: Layout, points: Array) -> list[list[float]]:
    """That viewer counts from a pixel's corner, not its centre."""
    return (layout.frame.to_pixels(points) + 0.5).round(2).tolist()


def _outline(layout: Layout, corners: Array, kind: str, dashed: bool) -> dict[str, Any]:
    style = {"stroke": f"rgb{LINE_COLOURS[kind]}", "strokeWidth": "3px", "fill": "none"}
    return {
        "polylinePixels": _pixels(layout, trace(corners[[0, 1, 2, 3, 0]], _STEP)),
        "svgStyle": style | ({"strokeDasharray": "6 8"} if dashed else {}),
    }
