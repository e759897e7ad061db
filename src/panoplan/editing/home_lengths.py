"""Typed lengths in a home. The first scales it, more correct it, and all of them hold."""

from contextlib import suppress
from dataclasses import replace
from typing import cast

import numpy as np

from panoplan.editing.holding import ROUGHLY, broken, taped_lengths, with_sizes_held, without
from panoplan.editing.home_parts import HomeProposal, locate, with_part, with_rooms
from panoplan.editing.home_rooms import Standpoint, edit_room, with_room_changed
from panoplan.editing.length_edits import ForgetMeasurement, TypedLength, layouts_with_length
from panoplan.editing.outline import same_walls
from panoplan.editing.reshaping import adjusted
from panoplan.editing.room_changes import with_room_height
from panoplan.editing.shared_openings import with_twins_following
from panoplan.editing.shared_walls import THICKEST, TOUCHING, with_way_made
from panoplan.editing.slips import skewing_slips, typing_slips
from panoplan.editing.solving import with_lengths
from panoplan.errors import LayoutError
from panoplan.geometry.units import format_length
from panoplan.geometry.wall_table import WallTable
from panoplan.layout.home import Home, HomeRoom, Storey
from panoplan.layout.layout import Scale
from panoplan.layout.measurements import Measurable, Measurement, with_measurement
from panoplan.layout.rescaling import BASES, scale_resting_on, scaled_to
from panoplan.layout.scale_check import SCALE_DISAGREES
from panoplan.layout.scale_estimate import estimate_camera_height


def has_own_scale(home: Home) -> bool:
    return home.scale.source == "measured" and home.scale.basis != "tripod"


def sets_home_scale(home: Home, room_id: int, of: Measurable, number: int | None = None) -> bool:
    """Whether typing this length rescales the home: it is the first, or corrects the first."""
    if of == "camera_height" or not has_own_scale(home):
        return True
    fixing = {
        (room.id, *known.subject)
        for room in home.rooms
        for known in room.measurements
        if known.of in ("wall", of)
    }
    return home.scale.basis == BASES[of] and fixing <= {(room_id, of, number)}


def with_scale(home: Home, scale: Scale, factor: float = 1.0) -> Home:
    """Every length times `factor`, except the ceilings and openings that were measured."""

    def scaled(part: Storey) -> Storey:
        part = part.scaled(factor) if factor != 1 else part
        held = [with_sizes_held(replace(room, scale=scale)) for room in part.rooms]
        if part.rooms and factor != 1:
            held = with_twins_following(part.rooms, held, -1)
        return replace(part, rooms=tuple(held))

    same = factor == 1 and scale == home.scale
    return replace(
        home,
        warnings=tuple(note for note in home.warnings if same or note.code != SCALE_DISAGREES),
        storeys=tuple(map(scaled, home.storeys)),
        loose=tuple(map(scaled, home.loose)),
        camera_height=home.camera_height * factor,
        scale=scale,
    )


def resting_on_measurements(home: Home) -> Home:
    """A home is called measured only while a measurement holds."""
    known = [known for room in home.rooms for known in room.measurements]
    if home.scale.basis == "camera_height":
        return home
    scale = scale_resting_on(known, home.scale)
    return home if scale == home.scale else with_scale(home, scale)


def type_length(at: Standpoint, edit: TypedLength, units: str) -> HomeProposal:
    old = at.room
    known = edit.measurement(old, units)
    rescales = edit.rescale or sets_home_scale(at.home, old.id, *known.subject)
    slips = typing_slips(edit.text, known, old.room, rescales, units)
    home = _without_camera_heights(at.home) if known.of == "camera_height" else at.home
    part, room = locate(home, old.id)
    noted = room.changed("scale", measurements=with_measurement(room.measurements, known))
    home = with_part(home, part, with_room_changed(part, room, noted)[0])
    if rescales:
        factor = scaled_to(old.room, known, units).camera_height / old.camera_height
        return HomeProposal(_rescaled(home, Scale("measured", BASES[known.of]), factor), slips)
    part = locate(home, old.id)[0]
    if known.of == "room_height":
        raised = noted.changed("details", room=with_room_height(old.room, known.metres))
        return HomeProposal(with_part(home, part, with_room_changed(part, noted, raised)[0]), slips)
    error = known.metres / (known.in_room(old.room) or known.metres) - 1
    if home.scale.basis == "wall_length" and 1e-3 < abs(error) <= ROUGHLY:
        return _with_scale_corrected(home)
    proposal = _with_wall_moved(Standpoint.of(home, old.id), known, units)
    return replace(proposal, slips=slips or proposal.slips)


def _with_scale_corrected(home: Home) -> HomeProposal:
    """A second tape that is a little off says as much about the scale as the first did."""
    pairs = [
        (metres, room.room.wall_lengths[wall])
        for room in home.rooms
        for wall, metres in taped_lengths(room).items()
    ]
    typed, drawn = np.sum(pairs, axis=0)
    factor = float(typed / drawn)
    notice = f"The home's scale changed by {factor - 1:+.1%}, to fit {len(pairs)} taped walls."
    return HomeProposal(_rescaled(home, home.scale, factor), notice=notice)


def _rescaled(home: Home, scale: Scale, factor: float) -> Home:
    """Taped walls that come out a little off are set right."""
    home = with_scale(home, scale, factor)
    for part in home.parts:
        errors = [
            abs(room.room.wall_lengths[wall] / metres - 1)
            for room in part.rooms
            for wall, metres in taped_lengths(room).items()
        ]
        if 1e-5 < max(errors, default=0) <= 1.1 * ROUGHLY and (solved := _solved(part)):
            home = with_part(home, part, solved)
    return home


def _with_wall_moved(at: Standpoint, known: Measurement, units: str) -> HomeProposal:
    """One end of the wall moves, and the rooms behind it. Failing that, many walls do."""
    ways = []
    for way in layouts_with_length(at.view, known):
        with suppress(LayoutError):
            placed = with_sizes_held(at.placed(cast(HomeRoom, way)))
            ways.append(with_room_changed(at.part, at.room, placed))

    def harm(way: tuple[Storey, list[HomeRoom]]) -> tuple[int, int, int]:
        part, trimmed = way
        changed = len(set(part.rooms) - set(at.part.rooms))
        return sum(len(broken(room)) for room in part.rooms), len(trimmed), changed

    best = min(ways, key=harm, default=None)
    if (best is None or harm(best)[0]) and (solved := _solved(at.part)):
        room = solved.rooms[at.part.rooms.index(at.room)].room
        return HomeProposal(with_part(at.home, at.part, solved), skewing_slips(at.room.room, room))
    if best is None:
        message = f"with a wall of {format_length(known.metres, units)} the walls would cross"
        raise LayoutError("walls_cross", message)
    return HomeProposal(with_part(at.home, at.part, best[0]))


def _solved(part: Storey) -> Storey | None:
    """The nearest plan in which every taped wall holds, and shared walls keep their thickness."""
    table = WallTable([room.room for room in part.rooms])
    lengths = {
        (index, wall): metres
        for index, room in enumerate(part.rooms)
        for wall, metres in taped_lengths(room).items()
    }
    ties = [
        ((index, wall), (side.room, side.wall))
        for index, room in enumerate(part.rooms)
        for wall in range(len(room.floor_polygon))
        for side in table.across(index, wall, TOUCHING, THICKEST)
        if side.room > index
    ]
    polygons = with_lengths([room.floor_polygon for room in part.rooms], lengths, ties)
    if polygons is None:
        return None
    try:
        rooms = [
            with_sizes_held(adjusted(room, same_walls(polygon)))
            for room, polygon in zip(part.rooms, polygons, strict=True)
        ]
        rooms, _ = with_way_made(part.rooms, rooms, -1)
        return with_rooms(part, with_twins_following(part.rooms, rooms, -1))
    except LayoutError:
        return None


def _without_camera_heights(home: Home) -> Home:
    """The camera's height is noted in the room where it was typed, but is the whole home's."""
    for part in home.parts:
        rooms = (without(room, [Measurement("camera_height", 0)]) for room in part.rooms)
        home = with_part(home, part, replace(part, rooms=tuple(rooms)))
    return home


def forget_length(at: Standpoint, edit: ForgetMeasurement, units: str) -> HomeProposal:
    if edit.of != "camera_height":
        home = edit_room(at, edit, units).home
        return HomeProposal(home if home is at.home else with_scale(home, home.scale))
    if at.home.scale.basis != "camera_height":
        return HomeProposal(at.home)
    home = _without_camera_heights(at.home)
    known = [known for room in home.rooms for known in room.measurements]
    return HomeProposal(replace(with_scale(home, scale_resting_on(known, home.scale)), edited=True))


def estimate_scale(home: Home) -> HomeProposal:
    if has_own_scale(home):
        return HomeProposal(home, notice="The home keeps the scale that it has.")
    height, scale = estimate_camera_height([room.room for room in home.rooms])
    return HomeProposal(replace(with_scale(home, scale, height / home.camera_height), edited=True))
