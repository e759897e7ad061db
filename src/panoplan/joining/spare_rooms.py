"""A bare bedroom looks just like a bare living room, but a home has more of the one."""

from dataclasses import replace

from panoplan.layout.home import Home, HomeRoom, Storey

_LARGEST_BEDROOM = 25.0
"""Square metres."""


def with_spare_bedrooms(home: Home) -> Home:
    """Beside the largest, a small living room behind a door, on a floor with no kitchen, is one."""
    largest = max((room.area for room in home.rooms if room.type == "living"), default=0.0)

    def is_spare(room: HomeRoom) -> bool:
        is_open = room.room.open_walls or any(hole.kind == "passage" for hole in room.openings)
        is_guess = room.type == "living" and not (room.name or room.edited or room.checked)
        return is_guess and not is_open and room.area < min(largest, _LARGEST_BEDROOM)

    def retyped(part: Storey) -> Storey:
        if any(cooks(room) for room in part.rooms):
            return part
        rooms = (replace(room, type="bedroom") if is_spare(room) else room for room in part.rooms)
        return replace(part, rooms=tuple(rooms))

    return replace(
        home, storeys=tuple(map(retyped, home.storeys)), loose=tuple(map(retyped, home.loose))
    )


def cooks(room: HomeRoom) -> bool:
    units = any(fixture.kind == "kitchen_units" for fixture in room.room.fixtures)
    return room.type == "kitchen" or units
