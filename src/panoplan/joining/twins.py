"""Knows an earlier home's photos again among today's, though renamed, retagged or retouched."""

from collections.abc import Mapping

from panoplan.geometry.room import Room
from panoplan.layout.home import Home, HomePhoto, Storey

_SAME_VIEW = 0.8
_MANY = 0.3
"""Photos from doorways, and of parts of large rooms, never match their room's outline."""


def find_twins(earlier: Home, fresh: Home, outlines: Mapping[str, Room]) -> dict[str, HomePhoto]:
    """Today's photo for each earlier one's name, if it has one. `outlines` are the photos' own."""
    twins: dict[str, HomePhoto] = {}
    unclaimed = {photo.name: photo for photo in fresh.photos}
    for by_name in (True, False):
        for old in earlier.photos:
            alike = (new for new in unclaimed.values() if new.name == old.name or not by_name)
            twin = next((new for new in alike if _is_same_picture(old, new)), None)
            if twin and old.name not in twins:
                twins[old.name] = unclaimed.pop(twin.name)
    part_of = {photo.name: part for part in fresh.parts for photo in part.photos}
    for part in earlier.parts:
        # Beside an unchanged photo, a changed one is better placed by what the two show.
        anchored = {part_of[twins[old.name].name] for old in part.photos if old.name in twins}
        for old in part.photos:
            is_replaced = old.name in unclaimed and old.name not in twins
            is_adrift = is_replaced and part_of[old.name] not in anchored
            if is_adrift and _still_fits(outlines[old.name], old, part):
                twins[old.name] = unclaimed[old.name]
    return twins


def is_retouched(earlier: Home, outlines: Mapping[str, Room]) -> bool:
    """Whether many of its photos' names show the same rooms from the same spots, as outlined."""
    fitting = [
        _still_fits(outlines[old.name], old, part)
        for part in earlier.parts
        for old in part.photos
        if old.name in outlines
    ]
    return sum(fitting) > _MANY * len(earlier.photos)


def _is_same_picture(old: HomePhoto, new: HomePhoto) -> bool:
    picture = old.photo.picture_sha256
    return old.photo.sha256 == new.photo.sha256 or (
        picture is not None and picture == new.photo.picture_sha256
    )


def _still_fits(outline: Room, old: HomePhoto, part: Storey) -> bool:
    """From the old photo's spot it shows the same room, as a retouched copy does."""
    seen = old.places(outline.at_camera_height(old.camera_height)).shape
    floors = (room.room.shape for room in part.rooms if room.id == old.room)
    return any(
        seen.intersection(floor).area > _SAME_VIEW * seen.union(floor).area for floor in floors
    )
