"""From a home's photos and their places to the home."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
import shapely

from panoplan.editing.room_changes import with_room_height
from panoplan.errors import LayoutWarning, PhotoError
from panoplan.geometry.room import Room
from panoplan.joining import keeping
from panoplan.joining.arranging import arrange
from panoplan.joining.home_scale import usual_height, with_own_heights
from panoplan.joining.placing import Placing, Pose
from panoplan.joining.plan.fusing import FusedRoom, fuse
from panoplan.joining.plan.viewpoint import Viewpoint, trust_in
from panoplan.joining.room_names import name_from_photos, room_names, with_names
from panoplan.joining.shot import Shot
from panoplan.joining.spare_rooms import with_spare_bedrooms
from panoplan.layout.home import Home, HomePhoto, HomeRoom, Storey
from panoplan.layout.layout import Layout
from panoplan.layout.room_types import type_named
from panoplan.layout.scale_check import SCALE_DISAGREES

_CORRECTED_TRUST = 40.0
_SAME_CEILING = 0.05
_OF_A_ROOM = (
    *("sloped_ceiling", "two_level_ceiling", "stairs", "fallback_fit"),
    *("coverage_corrected", "uncertain_coverage", "dark_photo", "uncertain_up"),
)
"""The warnings that hold for a room if most of its photos give them."""


def assemble(
    shots: Sequence[Shot],
    placing: Placing,
    camera_height: float | None = None,
    room_height: float | None = None,
    earlier: Home | None = None,
) -> Home:
    """The heights are options, in metres. What a person changed in an `earlier` home is kept."""
    placing = with_own_heights(shots, placing)
    parts = [*placing.storeys, *(loose.part for loose in placing.loose)]
    poses = {index: pose for part in parts for index, pose in part.poses.items()}
    if all(shots[index].is_outdoors for index in poses):
        raise PhotoError("no_rooms", "none of the photos shows a room")
    home = arrange(shots, placing, *usual_height(shots, poses, camera_height, room_height))
    with_doors = [
        shot.layout for shot in shots if any(hole.kind == "door" for hole in shot.layout.openings)
    ]
    home = replace(home, warnings=_agreed(with_doors, [SCALE_DISAGREES]))
    seen_elsewhere = {shots[at].name for loose in placing.loose for at in loose.seen_elsewhere}
    if earlier is not None:
        outlines = {shot.name: shot.layout.room for shot in shots}
        home = keeping.arranged_as(earlier, home, outlines, bool(camera_height or room_height))
        seen_elsewhere |= keeping.shot_again(earlier, home)
    names = room_names([shot.layout for shot in shots])
    builder = _RoomBuilder(
        home,
        {shots[index].name: (shots[index], pose) for index, pose in poses.items()},
        dict(zip([shot.name for shot in shots], names, strict=True)),
        seen_elsewhere,
        room_height if camera_height or not keeping.is_taped(home) else None,
        bool(camera_height),
        count(max((room.id for room in home.rooms), default=0) + 1),
        count(max((hole.id for room in home.rooms for hole in room.openings), default=0) + 1),
    )
    storeys = tuple(builder.built(storey, is_loose=False) for storey in home.storeys)
    loose = tuple(builder.built(part, is_loose=True) for part in home.loose)
    return with_names(
        keeping.with_entrance_of(
            home, with_spare_bedrooms(replace(home, storeys=storeys, loose=loose))
        )
    )


def _agreed(layouts: Sequence[Layout], codes: Sequence[str]) -> tuple[LayoutWarning, ...]:
    """One of each of these warnings that most of the layouts have."""
    given = (
        [note for layout in layouts for note in layout.warnings if note.code == code]
        for code in codes
    )
    return tuple(alike[len(alike) // 2] for alike in given if 2 * len(alike) > len(layouts))


def _room_at(part: Storey, photo: HomePhoto) -> int | None:
    """The id of the room that holds the camera, or else of the nearest."""
    spot = shapely.Point(photo.position)
    nearest = min(part.rooms, key=lambda room: room.room.shape.distance(spot), default=None)
    return nearest.id if nearest else None


@dataclass(frozen=True, eq=False)
class _RoomBuilder:
    home: Home
    shots: Mapping[str, tuple[Shot, Pose]]
    room_names: Mapping[str, str | None]
    """What each photo calls its room."""
    seen_elsewhere: set[str]
    ceiling: float | None
    is_ceiling_everywhere: bool
    room_ids: Iterator[int]
    opening_ids: Iterator[int]

    def built(self, part: Storey, is_loose: bool) -> Storey:
        """The part with its rooms. Any that it has already are from an earlier home."""
        if keeping.is_settled(part):
            return part
        photos = [photo for photo in part.photos if self._shows_a_room(photo)]
        views = [self._viewpoint(photo) for photo in photos]
        fused = fuse(views, self.home.camera_height) if views else []
        holes = sorted({hole.id for room in fused for hole in room.room.openings})
        new_ids = dict(zip(holes, self.opening_ids, strict=False))
        rooms = [
            self._room(room, [photos[index].name for index in room.views], new_ids, is_loose)
            for room in fused
        ]
        part = replace(part, rooms=tuple(keeping.among_earlier(rooms, part.rooms)))
        placed = (
            replace(photo, room=_room_at(part, photo) if photo in photos else None)
            for photo in part.photos
        )
        return replace(part, photos=tuple(placed))

    def _shows_a_room(self, photo: HomePhoto) -> bool:
        return photo.name in self.shots and not self.shots[photo.name][0].is_outdoors

    def _viewpoint(self, photo: HomePhoto) -> Viewpoint:
        shot, pose = self.shots[photo.name]
        layout = shot.layout
        room = layout.room
        if not layout.has_typed_scale:
            room = room.at_camera_height(pose.camera_height * self.home.camera_height)
        trust = trust_in(layout.confidence)
        trust *= (0.1 if pose.on_steps else 1) * (1 if pose.repeat_of is None else 0.3)
        told = type_named(self.room_names[photo.name]) or (
            "notes" in layout.changes and layout.type
        )
        return Viewpoint(
            room.turned(np.radians(photo.heading)),
            np.array(photo.position),
            _CORRECTED_TRUST if shot.is_corrected else trust,
            {told: 10.0} if told else shot.types,
        )

    def _under_ceiling(self, room: Room) -> Room:
        """A ceiling that is seen at about the given height is at just that height."""
        if self.ceiling is None:
            return room
        is_near = abs(room.room_height / self.ceiling - 1) < _SAME_CEILING
        fits = self.is_ceiling_everywhere or is_near
        return with_room_height(room, self.ceiling) if fits else room

    def _room(
        self, fused: FusedRoom, names: list[str], new_ids: dict[int, int], is_loose: bool
    ) -> HomeRoom:
        layouts = [self.shots[name][0].layout for name in names]
        holes = tuple(replace(hole, id=new_ids[hole.id]) for hole in fused.room.openings)
        room = replace(fused.room, openings=holes)
        confidences = [layout.confidence for layout in layouts if layout.confidence is not None]
        return HomeRoom(
            self._under_ceiling(room),
            self.home.scale,
            model=self.home.model,
            confidence=max(confidences, default=None),
            warnings=_agreed(layouts, _OF_A_ROOM),
            name=name_from_photos([*filter(None, map(self.room_names.get, names))]),
            type=fused.type,
            id=next(self.room_ids),
            may_repeat=is_loose and 0 < len(names) <= 2 * len(self.seen_elsewhere & set(names)),
        )
