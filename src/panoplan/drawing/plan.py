"""A floor plan as one list of primitives, in metres. `styles.py` lists their roles."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import shapely

from panoplan.drawing.captions import (
    TAPED_MARK,
    numbered_name,
    opening_name,
    room_name,
    rough_area_text,
    size_text,
    wall_name,
    walls_as_seen,
)
from panoplan.drawing.dimensions import Obstacles, place_dimensions, reading_angle
from panoplan.drawing.primitives import (
    Dimension,
    Label,
    Line,
    Mark,
    Primitive,
    Shape,
    bounds_of,
    outline_of,
    shapes_of,
    text_width,
)
from panoplan.drawing.room_labels import Caption, label_inside, label_outside
from panoplan.drawing.symbols import (
    Door,
    arrowhead,
    camera_symbol,
    door_in,
    fixture_symbol,
    window_symbol,
)
from panoplan.drawing.walls import (
    OUTER_THICKNESS,
    Gap,
    Walls,
    along_walls,
    build_walls,
    outer_thickness,
    wall_strip,
)
from panoplan.geometry.frame import Array
from panoplan.geometry.room import Room
from panoplan.layout.home import LISTED_APART, Home, HomeRoom, Storey
from panoplan.layout.layout import Layout
from panoplan.layout.quantities import NOT_A_ROOM, has_figures, length_text
from panoplan.layout.spreading import is_lone_room, turned

INNER_DIMENSION_SIZE = 0.8
"""Of the text size, among other rooms."""

_MOST_LABELLED_OPENINGS = 256
_LISTING_FLOORS = {"bathroom": "wet-floor"} | dict.fromkeys(LISTED_APART, "apart-floor")


@dataclass(frozen=True)
class Look:
    """What a plan shows besides walls, openings and fixtures."""

    units: str = "metric"
    both_units: bool = False
    """Sizes in metres, and under them in feet."""
    working_marks: bool = False
    """Cameras, inferred and doubtful walls, and the openings' widths."""
    numbered: bool = False
    """Rooms, walls and openings carry the names that the tables give them."""
    dimensions: bool = False
    """Every wall's length."""
    labels: bool = True
    """False leaves out all text, which is most of the work."""

    @property
    def all_units(self) -> tuple[str, ...]:
        return ("metric", "imperial") if self.both_units else (self.units,)


@dataclass(frozen=True, eq=False)
class Plan:
    primitives: list[Primitive]
    """Back to front."""
    doors: list[Door] = field(default_factory=list)
    """Their lines are among the primitives too."""
    is_fully_dimensioned: bool = True

    @cached_property
    def bounds(self) -> Array:
        """[[left, bottom], [right, top]] of everything drawn."""
        return bounds_of(self.primitives)


@dataclass(frozen=True, eq=False, kw_only=True)
class RoomPlan(Plan):
    room: Room
    """As drawn: the layout's room, `turned(turn)` about the camera."""
    turn: float


def draw_plan(
    layout: Layout, units: str = "metric", text_size: float | None = None, turn: float | None = None
) -> RoomPlan:
    """A lone room with its working marks and dimensions, turned square to the page.

    `text_size` is the dimensions' font size in metres of plan; `turn` overrides the squaring.
    """
    turn = -layout.room.direction if turn is None else turn
    home = turned(Home.of(layout), math.degrees(turn))
    room = home.rooms[0].room
    size = text_size or float(np.ptp(room.floor_polygon, axis=0).max()) / 42
    look = Look(units, working_marks=True, dimensions=True)
    plan = draw_storey(home, home.storeys[0], look, size)
    return RoomPlan(plan.primitives, plan.doors, plan.is_fully_dimensioned, room=room, turn=turn)


def draw_storey(home: Home, part: Storey, look: Look, text_size: float) -> Plan:
    """A storey or loose part in its own frame. `text_size` is in metres of plan."""
    if not part.rooms:
        return Plan([])
    outer = outer_thickness(home, part)
    walls = build_walls(part.rooms, outer)
    doors = [door_in(gap) for gap in walls.gaps if gap.opening.kind == "door"]
    fixtures = [fixture for room in part.rooms for fixture in room.room.fixtures]
    lines = [*_open_edges(part), *(line for door in doors for line in door.lines)]
    drawn: list[Primitive] = [
        *_floors(part, walls, look),
        *(mark for fixture in fixtures for mark in fixture_symbol(fixture)),
        *_walls(part, walls, look),
        *(mark for gap in walls.gaps for mark in _filling(gap, look)),
        *lines,
    ]
    cameras = part.photos if look.working_marks else ()
    for photo in cameras:
        drawn += camera_symbol(np.array(photo.position), text_size, math.radians(photo.heading))
    if not look.labels:
        return Plan(drawn, doors)

    obstacles = Obstacles(
        [walls.solid, walls.rails, *map(outline_of, lines)],
        [shapely.Point(photo.position).buffer(1.5 * text_size, 4) for photo in cameras],
    )
    obstacles.marks += [shapely.Polygon(fixture.corners) for fixture in fixtures]
    writer = _Writer(home, part, look, text_size, walls, obstacles, [door.swept for door in doors])
    texts = writer.write(outer)
    count = sum(isinstance(text, Dimension) for text in texts)
    wanted = sum(len(room.walls) for room in part.rooms if has_figures(room))
    is_full = not look.dimensions or count >= wanted
    return Plan([*drawn, *texts], doors, is_full)


def _floors(part: Storey, walls: Walls, look: Look) -> list[Shape]:
    roles = {} if look.working_marks else _LISTING_FLOORS
    doorways = [gap.corners for gap in walls.gaps if gap.opening.kind != "window"]
    return [
        *shapes_of("void", walls.voids),
        *(Shape("threshold", (corners,)) for corners in doorways),
        *shapes_of("threshold", walls.open_floor),
        *(
            Shape(roles.get(room.type or "", "floor"), (room.floor_polygon,), room.id)
            for room in part.rooms
        ),
    ]


def _walls(part: Storey, walls: Walls, look: Look) -> list[Shape]:
    solid = walls.pierced
    shapes = shapes_of("rail", walls.rails)
    marked: dict[str, list[shapely.Geometry]] = {"doubtful": [], "inferred": []}
    for room in part.rooms if look.working_marks else ():
        built = [wall for wall in walls_as_seen(part, room) if not wall.open]
        # Beside other rooms, only the near half of a wall is this room's to mark.
        depth = OUTER_THICKNESS if len(part.rooms) == 1 else 0.06
        for role, indices in (
            ("doubtful", [wall.index for wall in built if wall.doubtful]),
            ("inferred", [wall.index for wall in built if not (wall.seen or wall.doubtful)]),
        ):
            if indices:
                marked[role].append(along_walls(room.room, indices, depth))
    for role, bands in marked.items():
        if bands:
            band = shapely.union_all(bands)
            shapes += shapes_of(role, solid & band)
            solid -= band
    return [*shapes_of("wall", solid), *shapes]


def _open_edges(part: Storey) -> list[Line]:
    """An edge that two rooms share is drawn once, and a balcony's is its rail."""
    lines: list[Line] = []
    for room in part.rooms:
        if room.type == "balcony" and len(part.rooms) > 1:
            continue
        earlier = shapely.MultiLineString([line.points for line in lines])
        for index in sorted(room.room.open_walls):
            ends = np.array([room.walls[index].start, room.walls[index].end])
            if not shapely.dwithin(earlier, shapely.points(ends), 0.3).all():
                lines.append(Line("open", ends))
    return lines


def _filling(gap: Gap, look: Look) -> list[Shape | Line]:
    if gap.opening.kind == "window":
        return window_symbol(gap)
    if gap.opening.kind == "passage" and (look.working_marks or gap.beyond is None):
        return [Line("passage", gap.corners[:2]), Line("passage", gap.corners[2:])]
    return []


@dataclass
class _Writer:
    """Places a plan's text, each piece clear of all that came before."""

    home: Home
    part: Storey
    look: Look
    size: float
    walls: Walls
    obstacles: Obstacles
    swings: list[shapely.Geometry]

    def write(self, outer: float) -> list[Primitive]:
        rooms, is_alone = self.part.rooms, len(self.part.rooms) == 1
        texts: list[Primitive] = [*self._entrance()]
        if self.look.dimensions and is_alone and has_figures(rooms[0]):
            lengths = self._lengths(rooms[0])
            texts += place_dimensions(rooms[0], lengths, self.size, self.obstacles, outer)
        texts += self._room_labels(self.size * (1.25 if len(self.home.rooms) == 1 else 1))
        if self.look.dimensions and not is_alone:
            for room in rooms:
                texts += self._inner_dimensions(room)
        if self.look.working_marks:
            for gap in self.walls.gaps[:_MOST_LABELLED_OPENINGS]:
                texts += self.obstacles.first_clear(self._opening_labels(gap))
        return texts

    def _lengths(self, room: HomeRoom) -> list[str]:
        taped = room.taped_walls
        return [
            (f"{wall_name(wall)}: " if self.look.numbered else "")
            + " / ".join(length_text(room, wall.length, units) for units in self.look.all_units)
            + TAPED_MARK * (wall.index in taped)
            for wall in room.walls
        ]

    def _inner_dimensions(self, room: HomeRoom) -> list[Primitive]:
        """A wall with no space for its length still gets its name, if that fits."""
        size, shape = INNER_DIMENSION_SIZE * self.size, room.room.shape
        # Only what is in this room is tested, and nothing may leave it.
        local = Obstacles(
            [mark for mark in self.obstacles.marks[2:] if mark.intersects(shape)]
            + [shape.envelope.buffer(20 * size, 1) - shape],
            [text for text in self.obstacles.texts if text.intersects(shape)],
        )
        marks, texts = len(local.marks), len(local.texts)
        dimensions = place_dimensions(room, self._lengths(room), size, local, None)
        found: list[Primitive] = [*dimensions]
        done = {dimension.wall for dimension in dimensions}
        for wall in room.walls if self.look.numbered else ():
            if wall.index not in done and wall.length > size:
                away = -0.75 * size
                ends = wall_strip(room.room, wall.index, 0, wall.length, away, away)[:2]
                angle = reading_angle(ends[1] - ends[0])
                spots = (ends[0] + share * (ends[1] - ends[0]) for share in (0.5, 0.25, 0.75))
                found += local.first_clear(
                    Label("number", wall_name(wall), (x, y), size, angle, room=room.id)
                    for x, y in spots
                )
        self.obstacles.marks += local.marks[marks:]
        self.obstacles.texts += local.texts[texts:]
        return found

    def _caption(self, room: HomeRoom) -> Caption:
        look = self.look
        name = numbered_name(self.home, room) if look.numbered else room_name(room)
        if not has_figures(room):
            return Caption(NOT_A_ROOM, ())
        if look.working_marks:
            facts = [("area", rough_area_text(room, room.area, look.units))]
        else:
            facts = [("size", size_text(room, units)) for units in look.all_units]
        if room.may_repeat:
            facts.append(("note", "not counted"))
        return Caption(name or ("" if is_lone_room(self.home) else "Room"), tuple(facts))

    def _room_labels(self, size: float) -> list[Mark]:
        obstacles = self.obstacles
        marks: list[Mark] = []
        crowded = []
        # Small rooms first: where rooms overlap, a large one has floor to spare.
        for room in sorted(self.part.rooms, key=lambda room: room.area):
            caption = self._caption(room)
            taken = [*obstacles.marks, *obstacles.texts, *self.swings]
            labels = label_inside(room, caption, size, taken)
            # A flight that fills its room says what the room is.
            is_plain = room.type == "stairs" and room.room.fixtures and not self.look.working_marks
            if not (labels or is_plain):
                crowded.append((room, caption))
            obstacles.texts += map(outline_of, labels)
            marks += labels
        for room, caption in crowded:
            lines = [*obstacles.marks, *self.swings]
            found = label_outside(room, caption, size, self.walls.envelope, obstacles.texts, lines)
            for mark in found:
                kept = obstacles.texts if isinstance(mark, Label) else obstacles.marks
                kept.append(outline_of(mark))
            marks += found
        return marks

    def _opening_labels(self, gap: Gap) -> list[Label]:
        size = 0.75 * self.size * (1 if len(self.part.rooms) == 1 else 0.9)
        width = length_text(gap.room, gap.opening.width, self.look.units)
        name = opening_name(gap.opening)
        labels = []
        for text in (f"{name}: {width}", name) if self.look.numbered else (width,):
            for away in (gap.depth + 0.85 * size, -0.85 * size, gap.depth / 2, -3.2 * size):
                first, second = gap.strip(away, away)[:2]
                x, y = (first + second) / 2
                labels.append(Label("width", text, (x, y), size, reading_angle(second - first)))
        return labels

    def _entrance(self) -> list[Mark]:
        """An arrow at the front door, beyond its swing."""
        gaps = [gap for gap in self.walls.gaps if gap.opening.id == self.home.entrance]
        if not gaps or self.part in self.home.loose:
            return []
        gap, size = gaps[0], self.size
        leaf = gap.opening.leaf
        clear = gap.depth + 0.4 * size + (gap.opening.width if leaf and leaf.opens == "out" else 0)
        corners = gap.strip(clear, clear + 1)
        tip, outward = corners[:2].mean(axis=0), corners[3] - corners[0]
        arrow = arrowhead("accent", tip, -outward, 1.3 * size)
        self.obstacles.marks.append(outline_of(arrow))
        half = np.array([text_width("Entrance", 0.85 * size) / 2, 0.3 * size])
        x, y = tip + outward * (1.9 * size + np.abs(outward) @ half)
        word = Label("entrance", "Entrance", (x, y), 0.85 * size)
        is_free = not any(word.box.intersects(swing) for swing in self.swings)
        return [arrow, *self.obstacles.first_clear([word] * is_free)]
