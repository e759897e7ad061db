"""Making every measurement hold after an edit, and naming those that can't."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from panoplan.editing.edit import Proposal
from panoplan.editing.outline import Outline, same_walls
from panoplan.editing.reshaping import adjusted
from panoplan.editing.room_changes import with_room_height
from panoplan.editing.solving import with_lengths
from panoplan.errors import LayoutError
from panoplan.geometry.room import Room
from panoplan.geometry.units import format_length
from panoplan.layout.home import HomeRoom
from panoplan.layout.layout import Layout
from panoplan.layout.measurements import SAME_LENGTH, Measurement, with_measured_openings
from panoplan.layout.rescaling import AnyLayout

ROUGHLY = 0.04
"""How far off, as a share, a measured wall may come out and still be set right unasked."""


def with_implied_measurement(layout: Layout) -> Layout:
    """A scale that came from a height says that the height was measured."""
    basis = layout.scale.basis
    if basis == "room_height" and isinstance(layout, HomeRoom):
        return layout  # That was one room's height, and it lists it.
    if basis not in ("camera_height", "room_height") or is_measured(layout, basis):
        return layout
    implied = Measurement(basis, getattr(layout.room, basis), source="option")
    return replace(layout, measurements=(implied, *layout.measurements))


def is_measured(layout: Layout, of: str, number: int | None = None) -> bool:
    return any(known.subject == (of, number) for known in layout.measurements)


def taped_lengths(layout: Layout) -> dict[int, float]:
    """By index, what was typed for each measured wall that the room still has."""
    indices = {number: index for index, number in enumerate(layout.room.wall_ids)}
    walls = (known for known in layout.measurements if known.of == "wall")
    return {indices[known.id]: known.metres for known in walls if known.id in indices}


def solved_outline(layout: Layout) -> Outline | None:
    """The nearest outline in which all the measured walls hold together, if there is one."""
    lengths = {(0, wall): metres for wall, metres in taped_lengths(layout).items()}
    polygons = with_lengths([layout.floor_polygon], lengths)
    return None if polygons is None else same_walls(polygons[0])


def holding(before: Layout, proposal: Proposal) -> Layout:
    """The proposed layout, with every measurement put back that the edit was not aimed at."""
    layout = proposal.layout
    if proposal.in_photo and not is_measured(layout, "camera_height"):
        factor = _factor_to_hold(before.room, layout, proposal.rough)
        if abs(factor - 1) > 1e-9:
            layout = replace(layout, room=layout.room.scaled(factor))
    if proposal.rough and _is_a_little_off(layout) and (outline := solved_outline(layout)):
        with suppress(LayoutError):
            layout = adjusted(layout, outline)
    return with_sizes_held(layout, proposal.aimed_at)


def with_sizes_held(layout: AnyLayout, aimed_at: str | None = None) -> AnyLayout:
    """The ceiling and the openings back at the sizes typed for them, except the one aimed at."""
    room = layout.room
    for known in layout.measurements:
        if known.of == "room_height" and known.metres != room.room_height and aimed_at != "ceiling":
            with suppress(LayoutError):
                room = with_room_height(room, known.metres)
    if aimed_at != "opening":
        room = with_measured_openings(room, layout.measurements)
    return layout if room is layout.room else replace(layout, room=room)


def broken(layout: Layout) -> list[Measurement]:
    return [known for known in layout.measurements if not known.holds(layout.room)]


def without(layout: AnyLayout, dropped: Iterable[Measurement]) -> AnyLayout:
    subjects = {known.subject for known in dropped}
    kept = tuple(known for known in layout.measurements if known.subject not in subjects)
    return replace(layout, measurements=kept) if subjects else layout


def what_would_change(known: Measurement, old: Room, new: Room, units: str) -> str:
    """A sentence about a measurement that does not hold in the new room."""
    title, now = known.title(old), known.in_room(new)
    fate = "be gone" if now is None else f"become {format_length(now, units)}"
    given = format_length(known.metres, units)
    if fate == f"become {given}":
        fate = "change a little"
    return f"{title[0].upper()}{title[1:]}, measured as {given}, would {fate}."


def _factor_to_hold(old: Room, layout: Layout, rough: bool) -> float:
    """The rescaling that gives the measured walls, or else the ceiling, their sizes back."""
    room = layout.room
    if not any(known.of == "wall" for known in layout.measurements):
        heights = (known.metres for known in layout.measurements if known.of == "room_height")
        return next(heights, room.room_height) / room.room_height
    # A wall with another neighbour ends elsewhere, so its length says nothing of the scale.
    typed = {
        wall: metres
        for wall, metres in taped_lengths(layout).items()
        if _neighbours(room, room.wall_ids[wall]) == _neighbours(old, room.wall_ids[wall])
    }
    if not typed:
        return 1.0
    wanted, lengths = np.array(list(typed.values())), room.wall_lengths[list(typed)]
    factor = float(wanted.sum() / lengths.sum())
    allowed = ROUGHLY * wanted if rough else SAME_LENGTH
    return factor if (np.abs(lengths * factor - wanted) <= allowed).all() else 1.0


def _neighbours(room: Room, wall_id: int) -> tuple[int, int]:
    wall = room.wall_index(wall_id)
    return room.wall_ids[wall - 1], room.wall_ids[(wall + 1) % len(room.wall_ids)]


def _is_a_little_off(layout: Layout) -> bool:
    lengths = layout.room.wall_lengths
    shares = [abs(lengths[wall] / metres - 1) for wall, metres in taped_lengths(layout).items()]
    return 1e-5 < max(shares, default=0) <= ROUGHLY
