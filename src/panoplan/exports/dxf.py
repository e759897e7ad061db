"""The technical plan for CAD: full size, in metres or inches."""

import io
import math
import re
import textwrap
from dataclasses import replace

import ezdxf.units
import numpy as np
from ezdxf import zoom
from ezdxf.document import Drawing
from ezdxf.enums import TextEntityAlignment
from ezdxf.filemanagement import new

from panoplan.drawing.captions import (
    TAPED_MARK,
    TAPED_NOTE,
    home_cautions,
    home_name,
    home_scale_note,
    part_name,
    rough_area_text,
)
from panoplan.drawing.plan import INNER_DIMENSION_SIZE, Look, draw_storey
from panoplan.drawing.primitives import CAP_HEIGHT, Dimension, Label, Line, Shape, bounds_of
from panoplan.drawing.sheet_settings import PAPERS
from panoplan.drawing.symbols import DOOR_LINES, Door, north_symbol
from panoplan.exports.options import ExportOptions
from panoplan.geometry.frame import Array, plan_points
from panoplan.geometry.polygon import cross
from panoplan.geometry.units import INCH
from panoplan.layout.home import Home, Storey
from panoplan.layout.quantities import is_precise, printable, room_figures
from panoplan.layout.spreading import beside, floor_bounds, is_lone_room, squared

# Name: AutoCAD colour index, and whether its lines are dashed.
_LAYERS = {
    "ROOM": (3, False),
    "ROOM-NOT-JOINED": (30, True),
    "WALLS": (7, False),
    "WALLS-INFERRED": (8, True),
    "WALLS-DOUBTFUL": (30, False),
    "OPEN-EDGES": (8, True),
    "DOORS": (1, False),
    "WINDOWS": (4, False),
    "PASSAGES": (6, True),
    "FIXTURES": (8, False),
    "CAMERA": (5, False),
    "DIMENSIONS": (7, False),
    "TEXT": (7, False),
}
_LAYER_OF_ROLE = {
    "floor": "ROOM",
    "wall": "WALLS",
    "rail": "WALLS",
    "inferred": "WALLS-INFERRED",
    "doubtful": "WALLS-DOUBTFUL",
    "open": "OPEN-EDGES",
    "window": "WINDOWS",
    "glass": "WINDOWS",
    "passage": "PASSAGES",
    "fixture": "FIXTURES",
    "fitting": "FIXTURES",
    "camera": "CAMERA",
    "view": "CAMERA",
    "arrow": "TEXT",
    "accent": "TEXT",
    "leader": "TEXT",
}
"""Doors are blocks, and the floor in a doorway is not drawn."""
_STYLE = "PANOPLAN"
_TEXT_STYLE = "unicode"  # LibreCAD picks its font by this name, and that one has most scripts.
_HOME_TEXT_SIZE = 0.14  # Metres: 2.8 mm at 1:50.


def write_dxf(home: Home, options: ExportOptions) -> bytes:
    direction = home.rooms[0].room.direction
    home = squared(home)
    home, parts = _laid_out(home, options.storey)
    extent = float(np.ptp(floor_bounds(parts), axis=0).max())
    size = extent / 42 if len(home.rooms) == 1 else max(_HOME_TEXT_SIZE, extent / 600)
    look = Look(options.units, working_marks=True, numbered=True, dimensions=True)
    plans = [draw_storey(home, part, look, size) for part in parts]
    dimension_size = size * (1 if len(home.rooms) == 1 else INNER_DIMENSION_SIZE)
    file = _File(options.units == "imperial", dimension_size, is_precise(home.rooms[0]))
    extra: list[Shape | Line | Label] = []
    for part, plan in zip(parts, plans, strict=True):
        for primitive in plan.primitives:
            file.add(primitive, part in home.loose)
        for door in plan.doors:
            file.add_door(door)
        if not is_lone_room(home):
            (left, _), (_, top) = plan.bounds
            name = part_name(home, part)
            extra.append(Label("title", name, (left, top + 2 * size), 1.6 * size, anchor="start"))
    drawn = [primitive for plan in plans for primitive in plan.primitives]
    (left, bottom), _ = bounds_of(drawn)
    notes = _notes(home, parts, options, direction)
    for row, note in enumerate(notes, 2):
        at = (left, bottom - row * 1.5 * size)
        extra.append(Label("note", note, at, 0.9 * size, anchor="start"))
    if home.north is not None and home.storeys:
        centre = np.array([left - 5 * size, bottom + 3 * size])
        x, y = centre + plan_points(math.radians(home.north), 3.2 * size)
        extra += [*north_symbol(centre, 2 * size, home.north), Label("name", "N", (x, y), size)]
    for mark in extra:
        file.add(mark)
    margin = np.array([[-size], [size]])
    return file.to_bytes(bounds_of([*drawn, *extra]) + margin, PAPERS[options.sheet.paper])


def _laid_out(home: Home, storey: int | None) -> tuple[Home, tuple[Storey, ...]]:
    """One storey keeps its place, so that the files stack. The loose parts go beside the first."""
    if storey is None:
        storeys = home.storeys[:1] + beside(home.storeys[:1], home.storeys[1:])
        home = replace(home, storeys=storeys, loose=beside(storeys, home.loose))
        return home, home.parts
    home = replace(home, loose=beside(home.storeys, home.loose))
    return home, home.storeys[storey - 1 : storey] + (home.loose if storey == 1 else ())


def _notes(
    home: Home, parts: tuple[Storey, ...], options: ExportOptions, direction: float
) -> list[str]:
    units, room = options.units, home.rooms[0]
    notes = [printable(options.sheet.address), home_name(home)]
    if is_lone_room(home):
        notes += [f"{label}: {value}" for label, value in room_figures(room, units)]
        notes.append(f"The photo's centre lies {-math.degrees(direction):z.1f}° clockwise from +Y.")
    else:
        areas = [(part_name(home, part), part.area) for part in parts] + [("Whole home", home.area)]
        notes += [
            f"{name}: {rough_area_text(room, area, units)} within the rooms" for name, area in areas
        ]
    notes += [home_scale_note(home, units), *home_cautions(home), "Wall thickness is indicative."]
    notes += [TAPED_NOTE] * any(room.taped_walls for room in home.rooms)
    return [line for note in notes for line in textwrap.wrap(note, 90)]


class _File:
    """Takes metres, and writes the drawing's units."""

    def __init__(self, imperial: bool, text_size: float, precise: bool) -> None:
        self._imperial, self._per_metre = imperial, 1 / INCH if imperial else 1.0
        self._document = _new_document(imperial, text_size * self._per_metre, precise)
        self._space = self._document.modelspace()

    def add(self, primitive: Shape | Line | Label | Dimension, is_loose: bool = False) -> None:
        if isinstance(primitive, Dimension):
            self._add_dimension(primitive)
        elif isinstance(primitive, Label):
            self._add_text(primitive)
        elif layer := _LAYER_OF_ROLE.get(primitive.role):
            self._add_figure(primitive, layer + "-NOT-JOINED" * (is_loose and layer == "ROOM"))

    def add_door(self, door: Door) -> None:
        """A reference to a block one unit wide, which a negative Y scale mirrors."""
        name = f"DOOR_{door.kind.upper()}"
        if name not in self._document.blocks:
            block = self._document.blocks.new(name)
            for line in DOOR_LINES[door.kind]:
                ends = line.points[[0, -1]].tolist()
                turn = (
                    float(cross(*np.diff(line.points[:3], axis=0))) if line.role == "swing" else 0
                )
                bulge = np.sign(turn) * math.tan(math.pi / 8)  # A quarter of a circle.
                block.add_lwpolyline([(*ends[0], bulge), (*ends[1], 0)], "xyb")
        along = door.axes[0]
        width = math.hypot(*along) * self._per_metre
        placing = {
            "layer": "DOORS",
            "xscale": width,
            "yscale": math.copysign(width, cross(*door.axes)),
            "rotation": math.degrees(math.atan2(along[1], along[0])),
        }
        self._space.add_blockref(name, self._point(door.origin), placing)

    def to_bytes(self, bounds: Array, paper: tuple[float, float]) -> bytes:
        corners = bounds * self._per_metre
        zoom.window(self._space, *corners.tolist())
        self._space.dxf.extmin, self._space.dxf.extmax = corners.tolist()
        self._set_page(corners, paper)
        stream = io.StringIO()
        self._document.write(stream)
        return self._document.encode(stream.getvalue())

    def _set_page(self, corners: Array, paper: tuple[float, float]) -> None:
        """LibreCAD reads the page's size in the drawing's units, and where the plan lies on it."""
        size = np.ptp(corners, axis=0)
        page = np.array(paper[::-1] if size[0] > size[1] else paper) / 1000 * self._per_metre
        step = 12 if self._imperial else 25
        scale = 1 / (step * math.ceil((size / (0.9 * page)).max() / step))
        sheet = self._document.paperspace().dxf
        sheet.limmin, sheet.limmax = (0, 0), page.tolist()
        sheet.paper_width, sheet.paper_height = (page / self._per_metre * 1000).tolist()
        sheet.insert_base = origin = (page / 2 - corners.mean(axis=0) * scale).tolist()
        header = self._document.header
        header["$PLIMMIN"], header["$PLIMMAX"] = (0, 0), page.tolist()
        header["$PSVPSCALE"], header["$PINSBASE"] = scale, (*origin, 0)

    def _point(self, metres: Array | tuple[float, float]) -> list[float]:
        return (np.asarray(metres) * self._per_metre).tolist()

    def _add_figure(self, figure: Shape | Line, layer: str) -> None:
        attributes = {"layer": layer}
        rings = (figure.points,) if isinstance(figure, Line) else figure.rings
        if figure.role == "camera":
            centre = rings[0].mean(axis=0)
            radius = math.dist(rings[0][0], centre) * self._per_metre
            self._space.add_circle(self._point(centre.round(9)), radius, attributes)
            return
        scaled = [(ring * self._per_metre).tolist() for ring in rings]
        for ring in scaled:
            is_closed = isinstance(figure, Shape)
            self._space.add_lwpolyline(ring, "xy", close=is_closed, dxfattribs=attributes)
        if figure.role in ("wall", "doubtful"):
            hatch = self._space.add_hatch(256, attributes)  # 256 is the layer's colour.
            for index, ring in enumerate(scaled):
                hatch.paths.add_polyline_path(ring, flags=16 if index else 1)  # A hole, or not.

    def _add_text(self, label: Label) -> None:
        # CAD programs read `%%c`, `%<…>%`, `\U+…` and `^J` as commands.
        text = re.sub(r"%(?=[%<])|\\(?=[UuMm]\+)|\^", r"\g<0> ", label.text)
        entity = self._space.add_text(
            text,
            height=CAP_HEIGHT * label.size * self._per_metre,
            rotation=label.angle,
            dxfattribs={"layer": "TEXT", "style": _TEXT_STYLE},
        )
        centred = label.anchor == "middle"
        align = TextEntityAlignment.MIDDLE_CENTER if centred else TextEntityAlignment.MIDDLE_LEFT
        entity.set_placement(self._point(label.position), align=align)

    def _add_dimension(self, dimension: Dimension) -> None:
        along, label = dimension.end - dimension.start, dimension.label
        drawn = self._space.add_linear_dim(
            base=self._point(dimension.lines[0].points[0]),
            p1=self._point(dimension.start),
            p2=self._point(dimension.end),
            location=self._point(label.position),
            text=label.text,
            angle=math.degrees(math.atan2(along[1], along[0])),
            text_rotation=label.angle,
            dimstyle=_STYLE,
            dxfattribs={"layer": "DIMENSIONS"},
        )
        drawn.render()
        # ezdxf can't write feet and inches, so it draws our text. CAD programs then measure `<>`.
        name, mark = label.text.partition(" ")[0], TAPED_MARK * label.text.endswith(TAPED_MARK)
        drawn.dimension.dxf.text = f"{name} <>{'' if self._imperial else ' m'}{mark}"


def _new_document(imperial: bool, size: float, precise: bool) -> Drawing:
    document = new("R2010", units=ezdxf.units.IN if imperial else ezdxf.units.M)
    document.header["$LUNITS"] = 4 if imperial else 2  # Feet and inches, or decimals.
    document.styles.add(_TEXT_STYLE, font="arial.ttf")
    document.linetypes.add("DASHED", [0.8 * size, 0.5 * size, -0.3 * size])
    for name, (colour, dashed) in _LAYERS.items():
        document.layers.add(name, color=colour, linetype="DASHED" if dashed else "Continuous")
    style = {
        "dimtxsty": _TEXT_STYLE,
        "dimtxt": CAP_HEIGHT * size,
        "dimtsz": 0.3 * size,
        "dimasz": 0.3 * size,
        "dimexe": 0.3 * size,
        "dimexo": 0.3 * size,
        "dimgap": 0.3 * size,
        "dimtad": 0,
        "dimtih": 0,
        "dimtoh": 0,
        "dimtmove": 2,  # Text stays where it was put, and the line where it is.
        "dimscale": 1.0,
        "dimlfac": 1.0,
        "dimlunit": 4 if imperial else 2,
        "dimdec": 0 if imperial else 2 if precise else 1,
        "dimdsep": ord("."),
        "dimzin": 1 if imperial else 0,  # Zero feet and zero inches are written out.
    }
    # LibreCAD takes the style from the header, where ezdxf's defaults are for millimetres.
    document.dimstyles.new(_STYLE, dxfattribs=style).copy_to_header(document)
    return document
