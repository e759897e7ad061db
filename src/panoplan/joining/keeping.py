"""Carries what a person changed in a home over to the next join of its photos.

Their arrangement stands, and new photos are fitted into it. A room whose shape they touched stays
as it is; the others are drawn again, and keep their names.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from panoplan.geometry.frame import Array, turn_plan
from panoplan.geometry.room import Room
from panoplan.joining.plan.fitting_in import fitted_among
from panoplan.joining.twins import find_twins
from panoplan.layout.home import Home, HomePhoto, HomeRoom, Storey
from panoplan.layout.rescaling import at_scale

_SAME_ROOM = 0.5
_SAME_DOOR = 0.6


def has_changes(home: Home) -> bool:
    notes = home.name, home.north, home.entrance, home.first_photo, home.other_keys or None
    return (
        home.edited
        or any(note is not None for note in notes)
        or any(photo.hidden for photo in home.photos)
        or any(room.edited or room.checked or room.other_keys or room.tags for room in home.rooms)
    )


def is_taped(home: Home) -> bool:
    """A person typed a length for it, which outranks any option."""
    return any(room.measurements and room.has_typed_scale for room in home.rooms)


def arranged_as(earlier: Home, fresh: Home, outlines: Mapping[str, Room], has_option: bool) -> Home:
    """`fresh`, which has no rooms yet, with the earlier parts and their rooms.

    `outlines` are the photos' own. A part whose photos have changed has photos with no room, and
    so is not `is_settled`.
    """
    if is_taped(earlier) or (earlier.scale.source == "measured" and not has_option):
        fresh = _at_height(fresh, earlier)
    if not has_changes(earlier):
        return fresh
    earlier = _at_height(earlier, fresh)
    fresh = _with_hidden(fresh, {photo.name for photo in earlier.photos if photo.hidden})
    twins = find_twins(earlier, fresh, outlines)
    storeys = [_with_twins(part, twins) for part in earlier.storeys]
    loose = [_with_twins(part, twins) for part in earlier.loose]
    known = {twin.name for twin in twins.values()}
    for part in fresh.parts:
        if any(photo.name not in known for photo in part.photos):
            _fit_in(part, fresh, known, storeys, loose)
    first = ({photo.name: photo for photo in fresh.photos} | twins).get(earlier.first_photo or "")
    return replace(
        earlier,
        storeys=tuple(filter(_holds_something, storeys)),
        loose=tuple(filter(_holds_something, loose)),
        left_out=fresh.left_out,
        warnings=fresh.warnings,
        first_photo=first.name if first else None,
        model=fresh.model,
    )


def _with_hidden(home: Home, names: set[str]) -> Home:
    """A photo that replaces a hidden one is hidden too."""

    def marked(part: Storey) -> Storey:
        photos = (replace(photo, hidden=photo.name in names) for photo in part.photos)
        return replace(part, photos=tuple(photos))

    return replace(
        home, storeys=tuple(map(marked, home.storeys)), loose=tuple(map(marked, home.loose))
    )


def shot_again(earlier: Home, home: Home) -> set[str]:
    """Replacements that came loose, while the rooms of the photos before them stay."""
    kept = {room.id for room in home.rooms if not room.only_notes_changed}
    names = {photo.name for photo in earlier.photos if photo.room in kept}
    return names & {photo.name for part in home.loose if not part.rooms for photo in part.photos}


def is_settled(part: Storey) -> bool:
    return bool(part.rooms) and (not part.photos or any(photo.room for photo in part.photos))


def _unsettled(part: Storey, photos: Sequence[HomePhoto]) -> Storey:
    rooms = (
        part.rooms if photos else tuple(room for room in part.rooms if not room.only_notes_changed)
    )
    return replace(part, rooms=rooms, photos=tuple(replace(photo, room=None) for photo in photos))


def _holds_something(part: Storey) -> bool:
    return bool(part.photos or part.rooms)


def _at_height(home: Home, other: Home) -> Home:
    """At the other's scale."""
    if (home.camera_height, home.scale) == (other.camera_height, other.scale):
        return home

    def scaled(part: Storey) -> Storey:
        part = part.scaled(other.camera_height / home.camera_height)
        return replace(
            part, rooms=tuple(at_scale(room, room.room, other.scale) for room in part.rooms)
        )

    storeys, loose = tuple(map(scaled, home.storeys)), tuple(map(scaled, home.loose))
    return replace(
        home, storeys=storeys, loose=loose, camera_height=other.camera_height, scale=other.scale
    )


def _with_twins(part: Storey, twins: Mapping[str, HomePhoto]) -> Storey:
    """With the photos that are still there, under today's names and paths."""
    photos = [
        replace(photo, name=twin.name, photo=twin.photo, frame=twin.frame)
        for photo in part.photos
        if (twin := twins.get(photo.name))
    ]
    placements = tuple(
        replace(place, photo=twins[place.photo].name, beside=twins[place.beside].name)
        for place in part.placements
        if {place.photo, place.beside} <= twins.keys()
    )
    part = replace(part, placements=placements)
    return (
        replace(part, photos=tuple(photos))
        if len(photos) == len(part.photos)
        else _unsettled(part, photos)
    )


def _move_onto(photo: HomePhoto, target: HomePhoto) -> tuple[float, Array]:
    turn = target.heading - photo.heading
    return turn, target.position - turn_plan(photo.position, np.radians(turn))


def _fit_in(
    part: Storey, fresh: Home, known: set[str], storeys: list[Storey], loose: list[Storey]
) -> None:
    """Adds a fresh part's new photos to the earlier part that holds most of its others."""
    earlier = storeys + loose
    found = {
        photo.name: (index, photo) for index, old in enumerate(earlier) for photo in old.photos
    }
    shared = [photo for photo in part.photos if photo.name in known]
    counts = Counter(found[photo.name][0] for photo in shared)
    if not counts:
        _add_whole(part, fresh, found, storeys, loose)
        return
    host = max(counts, key=lambda index: (index < len(storeys), counts[index]))
    anchors = [photo for photo in shared if found[photo.name][0] == host]

    def in_host(photo: HomePhoto) -> HomePhoto:
        anchor = min(
            anchors, key=lambda anchor: np.hypot(*np.subtract(anchor.position, photo.position))
        )
        return photo.moved(*_move_onto(anchor, found[anchor.name][1]))

    grown = earlier[host]
    photos = [*grown.photos, *(in_host(photo) for photo in part.photos if photo.name not in known)]
    for index in counts.keys() - {host}:
        # Only a part that we left loose has advice; one without was detached by a person.
        if index >= len(storeys) and earlier[index].advice:
            link = next(photo for photo in shared if found[photo.name][0] == index)
            joined = earlier[index].moved(*_move_onto(found[link.name][1], in_host(link)))
            grown = replace(grown, rooms=grown.rooms + joined.rooms)
            photos += joined.photos
            earlier[index] = Storey("")
    earlier[host] = _unsettled(grown, photos)
    storeys[:], loose[:] = earlier[: len(storeys)], earlier[len(storeys) :]


def _add_whole(
    part: Storey,
    fresh: Home,
    found: Mapping[str, tuple[int, HomePhoto]],
    storeys: list[Storey],
    loose: list[Storey],
) -> None:
    """A part of nothing but new photos. It is a storey if it stacks with one that we have."""
    if part not in fresh.storeys:
        loose.append(part)
        return
    for other in fresh.storeys:
        for photo in other.photos:
            index, old = found.get(photo.name, (len(storeys), photo))
            if index < len(storeys):
                elevation = storeys[index].elevation + part.elevation - other.elevation
                storeys.append(replace(part.moved(*_move_onto(photo, old)), elevation=elevation))
                storeys.sort(key=lambda storey: storey.elevation)
                return
    (loose if any(map(_holds_something, storeys)) else storeys).append(part)


def among_earlier(rooms: Sequence[HomeRoom], earlier: Sequence[HomeRoom]) -> list[HomeRoom]:
    """A part's rooms: the earlier ones whose shape is a person's, and fresh ones around them."""
    if not earlier:
        return list(rooms)
    fixed = [replace(room, may_repeat=False) for room in earlier if not room.only_notes_changed]
    unclaimed = [room for room in earlier if room.only_notes_changed]
    noted = []
    for room in rooms:
        old = max(unclaimed, key=lambda old: _share(old, room), default=None)
        if old is not None and _share(old, room) > _SAME_ROOM:
            unclaimed.remove(old)
            # A name or a type that we gave is given afresh.
            notes = old if old.edited else replace(old, name=None, type=None)
            room = replace(room.with_notes_of(notes), id=old.id)
        noted.append(room)
    return fitted_among(
        noted, fixed, new={room.id for room in noted} - {room.id for room in earlier}
    )


def _share(first: HomeRoom, second: HomeRoom) -> float:
    return first.room.shape.intersection(second.room.shape).area / min(first.area, second.area)


def with_entrance_of(earlier: Home, home: Home) -> Home:
    """The entrance is the door that now stands where the earlier one did."""
    for old, part in zip(earlier.parts, home.parts, strict=True):
        if (place := _doors(old).get(earlier.entrance or 0)) is not None:
            away = {number: np.hypot(*(middle - place)) for number, middle in _doors(part).items()}
            near = (number for number in away if away[number] < _SAME_DOOR)
            return replace(home, entrance=min(near, key=away.__getitem__, default=None))
    return replace(home, entrance=None)


def _doors(part: Storey) -> dict[int, Array]:
    return {
        hole.id: room.room.opening_ends(hole).mean(axis=0)
        for room in part.rooms
        for hole in room.openings
    }
