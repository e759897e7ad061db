"""A wall seen square on from inside its room, with its openings. Lengths are millimetres."""

from itertools import pairwise

import numpy as np

from panoplan.drawing.captions import TAPED_MARK, opening_name, wall_name
from panoplan.drawing.dimensions import Obstacles
from panoplan.drawing.primitives import Label, Line, Mark, rectangle
from panoplan.geometry.room import Wall
from panoplan.layout.layout import Layout
from panoplan.layout.quantities import length_text

_SIZE = 2.3
_TICK = 0.7


def draw_elevation(room: Layout, wall: Wall, units: str, ratio: float) -> list[Mark]:
    """At 1:ratio, with the wall's lower left corner at the origin."""
    scale = 1000 / ratio
    width, height = wall.length * scale, room.room_height * scale
    openings = sorted((o for o in room.openings if o.wall == wall.index), key=lambda o: o.start)

    def length(metres: float) -> str:
        return length_text(room, max(metres, 0), units)

    whole = length(wall.length) + TAPED_MARK * (wall.index in room.taped_walls)
    marks: list[Mark] = [
        rectangle("face", 0, 0, width, height),
        Label("name", f"{wall_name(wall)}: {whole}", (0, height + 3), 2.8, anchor="start"),
        Label("dimension", length(room.room_height), (width + 2.2, height / 2), _SIZE, 90),
    ]
    obstacles = Obstacles()
    for opening in openings:
        left, bottom, right, top = np.array(opening.box.bounds) * scale
        hole = rectangle("window" if opening.kind == "window" else "hole", left, bottom, right, top)
        marks.append(hole)
        x, y = (left + right) / 2, (bottom + top) / 2
        texts = [
            ("name", opening_name(opening), y + 1.7),
            ("width", length(opening.height), y - 1.7),
        ]
        if bottom > 1.5 * _SIZE:
            texts.append(("width", length(opening.bottom), bottom / 2))
        for role, text, at in texts:
            marks += obstacles.first_clear([Label(role, text, (x, at), _SIZE)])
    if openings:
        stops = sorted({0.0, wall.length, *(end for o in openings for end in (o.start, o.end))})
        marks.append(Line("dimension", np.array([[0, -2.5], [width, -2.5]])))
        slash = np.array([[-_TICK, -_TICK], [_TICK, _TICK]])
        marks += [Line("tick", slash + np.array([stop * scale, -2.5])) for stop in stops]
        for start, end in pairwise(stops):
            if end - start > 0.01:
                x = (start + end) / 2 * scale
                marks += obstacles.first_clear(
                    Label("dimension", length(end - start), (x, y), _SIZE) for y in (-5.0, -8.0)
                )
    return marks
