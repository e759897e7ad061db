"""Lengths that a person gave. Each is a fact about the room, which only a person changes."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, get_args

from panoplan.errors import LayoutError
from panoplan.geometry.room import Opening, Room

OpeningSize = Literal["width", "height", "bottom", "start"]
OPENING_SIZES: tuple[OpeningSize, ...] = get_args(OpeningSize)
Measurable = Literal["camera_height", "room_height", "wall", OpeningSize]
MeasurementSource = Literal["typed", "option"]

SAME_LENGTH = 2e-3
"""Metres: a measurement holds to within this."""

_SIZE_TITLES = {
    "width": "width",
    "height": "height",
    "bottom": "sill",
    "start": "distance from the corner",
}


@dataclass(frozen=True)
class Measurement:
    """One length, in metres."""

    of: Measurable
    metres: float
    id: int | None = None
    """Of the wall or the opening."""
    source: MeasurementSource = "typed"
    """Typed for this room, or an option that a whole run was given."""

    @property
    def subject(self) -> tuple[Measurable, int | None]:
        return self.of, self.id

    @property
    def fixes_scale(self) -> bool:
        """An opening is too small, and its edges too unsure, to scale a room by."""
        return self.of not in OPENING_SIZES

    def in_room(self, room: Room) -> float | None:
        """What the room has for this length; None if the wall or the opening is gone."""
        if self.of in ("camera_height", "room_height"):
            return getattr(room, self.of)
        if self.of == "wall":
            lengths = dict(zip(room.wall_ids, room.wall_lengths.tolist(), strict=True))
            return lengths.get(self.id or 0)
        return next((getattr(hole, self.of) for hole in room.openings if hole.id == self.id), None)

    def holds(self, room: Room) -> bool:
        length = self.in_room(room)
        return length is not None and abs(length - self.metres) <= SAME_LENGTH

    def title(self, room: Room) -> str:
        """What was measured, in words."""
        if self.of == "wall":
            return f"wall W{self.id}"
        if self.fixes_scale:
            return "the camera's height" if self.of == "camera_height" else "the ceiling's height"
        opening = room.opening(self.id or 0)
        return (
            f"the {_SIZE_TITLES[self.of]} of the {opening.kind} in W{room.wall_ids[opening.wall]}"
        )


def with_measurement(known: Iterable[Measurement], new: Measurement) -> tuple[Measurement, ...]:
    """`new` comes last, in place of any earlier one of the same thing."""
    return (*(old for old in known if old.subject != new.subject), new)


def with_measured_openings(room: Room, measurements: Iterable[Measurement]) -> Room:
    """The room with each opening back at the sizes that were typed for it, where they fit."""
    typed: dict[int | None, dict[str, float]] = {}
    for measurement in measurements:
        if not measurement.fixes_scale:
            typed.setdefault(measurement.id, {})[measurement.of] = measurement.metres
    for opening in room.openings:
        sizes = typed.get(opening.id, {})
        if any(abs(getattr(opening, size) - metres) > 1e-9 for size, metres in sizes.items()):
            sized = resized(opening, room, sizes)
            others = (other for other in room.openings if other.id != opening.id)
            if not any(map(sized.overlaps, others)):
                openings = (sized if old.id == opening.id else old for old in room.openings)
                with suppress(LayoutError):
                    room = replace(room, openings=tuple(openings))
    return room


def resized(opening: Opening, room: Room, sizes: dict[str, float]) -> Opening:
    """With some of its sizes replaced. Unless `start` is one, it keeps its middle if it can."""
    width, height = sizes.get("width", opening.width), sizes.get("height", opening.height)
    centred = opening.start + (opening.width - width) / 2
    furthest = float(room.wall_lengths[opening.wall]) - width
    start = sizes.get("start", max(min(centred, furthest), 0.0))
    bottom = sizes.get("bottom", opening.bottom)
    return replace(opening, start=start, end=start + width, bottom=bottom, top=bottom + height)
