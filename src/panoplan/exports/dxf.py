"""The floor plan for CAD: full size, in metres or inches, with the camera at the origin."""

import io
import math
import re
import textwrap

import ezdxf.units
import numpy as np
from ezdxf import zoom
from ezdxf.document import Drawing
from ezdxf.enums import TextEntityAlignment
from ezdxf.filemanagement import new
from ezdxf.layouts.layout import Modelspace

from panoplan.drawing.plan import draw_plan, squared
from panoplan.drawing.primitives import CAP_HEIGHT, Dimension, Label, Line, Shape
from panoplan.exports.options import ExportOptions
from panoplan.geometry.units import INCH
from panoplan.layout.layout import Layout
from panoplan.layout.quantities import cautions, is_precise, printable, room_figures, scale_note

# Name: AutoCAD colour index, and whether its lines are dashed.
_LAYERS = {
    "ROOM": (3, False),
    "WALLS": (7, False),
    "WALLS-INFERRED": (8, True),
    "WALLS-DOUBTFUL": (30, False),
    "OPEN-EDGES": (8, True),
    "DOORS": (1, False),
    "WINDOWS": (4, False),
    "PASSAGES": (6, True),
    "CAMERA": (5, False),
    "DIMENSIONS": (7, False),
    "TEXT": (7, False),
}
_LAYER_OF_ROLE = {
    "floor": "ROOM",
    "wall": "WALLS",
    "inferred": "WALLS-INFERRED",
    "doubtful": "WALLS-DOUBTFUL",
    "open": "OPEN-EDGES",
    "door": "DOORS",
    "swing": "DOORS",
    "window": "WINDOWS",
    "glass": "WINDOWS",
    "passage": "PASSAGES",
    "camera": "CAMERA",
    "view": "CAMERA",
}
_STYLE = "PANOPLAN"


def write_dxf(layout: Layout, options: ExportOptions) -> bytes:
    imperial = options.units == "imperial"
    per_metre = 1 / INCH if imperial else 1.0
    size = float(np.ptp(squared(layout.room).floor_polygon, axis=0).max()) / 42
    plan = draw_plan(layout, options.units, size)
    document = _new_document(imperial, size * per_metre, is_precise(layout))
    space = document.modelspace()

    (left, bottom), (right, top) = plan.bounds
    notes = _notes(layout, options.units, plan.turn)
    rows = [bottom - (row + 2) * 1.5 * size for row in range(len(notes))]
    labels = [
        Label("note", it, (left, y), 0.9 * size, 0, "start")
        for it, y in zip(notes, rows, strict=True)
    ]
    for each in [*plan.primitives, *labels]:
        if isinstance(each, Dimension):
            _add_dimension(space, each, per_metre, imperial)
        elif isinstance(each, Label):
            _add_text(space, each, per_metre)
        else:
            _add_figure(space, each, per_metre)
    corners = np.array([[left - size, rows[-1] - size], [right + size, top + size]]) * per_metre
    zoom.window(space, *corners.tolist())
    space.dxf.extmin, space.dxf.extmax = corners.tolist()
    stream = io.StringIO()
    document.write(stream)
    return document.encode(stream.getvalue())


def _new_document(imperial: bool, size: float, precise: bool) -> Drawing:
    document = new("R2010", units=ezdxf.units.IN if imperial else ezdxf.units.M)
    document.header["$LUNITS"] = 4 if imperial else 2  # Feet and inches, or decimals.
    document.styles.add(_STYLE, font="arial.ttf")
    document.linetypes.add("DASHED", [0.8 * size, 0.5 * size, -0.3 * size])
    for name, (colour, dashed) in _LAYERS.items():
        document.layers.add(name, color=colour, linetype="DASHED" if dashed else "Continuous")
    style = {
        "dimtxsty": _STYLE,
        "dimtxt": CAP_HEIGHT * size,
        "dimtsz": 0.3 * size,
        "dimasz": 0.3 * size,
        "dimexe": 0.3 * size,
        "dimexo": 0.3 * size,
        "dimgap": 0.3 * size,
        "dimtad": 0,
        "dimtmove": 2,  # Text stays where it was put, and the line where it is.
        "dimlfac": 1.0,
        "dimlunit": 4 if imperial else 2,
        "dimdec": 0 if imperial else 2 if precise else 1,
        "dimdsep": ord("."),
        "dimzin": 0,
    }
    document.dimstyles.new(_STYLE, dxfattribs=style)
    return document


def _notes(layout: Layout, units: str, turn: float) -> list[str]:
    notes = [
        printable(layout.name),
        *(f"{label}: {value}" for label, value in room_figures(layout, units)),
        scale_note(layout, units),
        *cautions(layout),
        "Wall thickness and door swings are indicative.",
        f"The photo's centre lies {math.degrees(turn):z.1f}° clockwise from +Y.",
    ]
    return [line for note in notes for line in textwrap.wrap(note, 90)]


def _add_figure(space: Modelspace, figure: Shape | Line, per_metre: float) -> None:
    layer = {"layer": _LAYER_OF_ROLE[figure.role]}
    rings = (figure.points,) if isinstance(figure, Line) else figure.rings
    scaled = [(ring * per_metre).tolist() for ring in rings]
    if figure.role == "camera":  # Its dot is centred on the origin.
        space.add_circle((0, 0), math.hypot(*scaled[0][0]), dxfattribs=layer)
        return
    for ring in scaled:
        space.add_lwpolyline(ring, "xy", close=isinstance(figure, Shape), dxfattribs=layer)
    if figure.role in ("wall", "doubtful"):
        hatch = space.add_hatch(color=256, dxfattribs=layer)  # 256 is the layer's colour.
        for index, ring in enumerate(scaled):
            hatch.paths.add_polyline_path(ring, flags=16 if index else 1)  # A hole, or the outside.


def _add_text(space: Modelspace, label: Label, per_metre: float) -> None:
    # CAD programs read `%%c`, `%<…>%`, `\U+…` and `^J` as commands.
    text = re.sub(r"%(?=[%<])|\\(?=[UuMm]\+)|\^", r"\g<0> ", label.text)
    entity = space.add_text(
        text,
        height=CAP_HEIGHT * label.size * per_metre,
        rotation=label.angle,
        dxfattribs={"layer": "TEXT", "style": _STYLE},
    )
    centred = label.anchor == "middle"
    align = TextEntityAlignment.MIDDLE_CENTER if centred else TextEntityAlignment.MIDDLE_LEFT
    entity.set_placement([value * per_metre for value in label.position], align=align)


def _add_dimension(space: Modelspace, each: Dimension, per_metre: float, imperial: bool) -> None:
    along = each.end - each.start
    space.add_linear_dim(
        base=(each.lines[0].points[0] * per_metre).tolist(),
        p1=(each.start * per_metre).tolist(),
        p2=(each.end * per_metre).tolist(),
        location=[value * per_metre for value in each.label.position],
        # `<>` is the live measurement, which ezdxf can't write in feet and inches.
        text=each.label.text if imperial else "<> m",
        angle=math.degrees(math.atan2(along[1], along[0])),
        text_rotation=each.label.angle,
        dimstyle=_STYLE,
        dxfattribs={"layer": "DIMENSIONS"},
    ).render()
