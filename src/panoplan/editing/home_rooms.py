"""A room's own edits, made in a home: from one of its photos, or from the plan."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np

from panoplan.editing.edit import Edit, Message
from panoplan.editing.holding import holding, with_sizes_held, without
from panoplan.editing.home_parts import (
    HomeProposal,
    last_opening_id,
    locate,
    locate_photo,
    title,
    with_part,
    with_rooms,
)
from panoplan.editing.opening_edits import RemoveOpening
from panoplan.editing.pointer import Pointer
from panoplan.editing.shared_openings import with_twins_following
from panoplan.editing.shared_walls import with_neighbours_following, with_way_made
from panoplan.editing.slips import dragging_slips
from panoplan.errors import LayoutError
from panoplan.geometry.frame import Array, turn_plan, yaw_rotation
from panoplan.layout.home import Home, HomePhoto, HomeRoom, Storey

Asked = TypeVar("Asked", bound=Message)


@dataclass(frozen=True)
class Standpoint:
    """A room of a home as a lone room: in the level frame of a photo, or of a spot inside it."""

    home: Home
    part: Storey
    room: HomeRoom
    eye: HomePhoto
    is_photo: bool

    @classmethod
    def of(cls, home: Home, room_id: int, photo: str | None = None) -> "Standpoint":
        part, room = locate(home, room_id)
        if photo is not None:
            photo_part, eye = locate_photo(home, photo)
            if photo_part is not part:
                raise LayoutError("no_such_photo", f"the photo {photo} is on another storey")
            return cls(home, part, room, eye, True)
        inside = next((eye.position for eye in part.photos if eye.room == room.id), None)
        spot = inside or room.room.shape.representative_point().coords[0]
        return cls(home, part, room, HomePhoto("", spot, 0.0, room.camera_height), False)

    @cached_property
    def view(self) -> HomeRoom:
        """An opening that is added to it gets an id that no room of the home has."""
        seen = self.eye.sees(self.room.room)
        last_ids = seen.last_ids._replace(opening=last_opening_id(self.home))
        own = tuple(known for known in self.room.measurements if known.of != "camera_height")
        return replace(self.room, room=replace(seen, last_ids=last_ids), measurements=own)

    def placed(self, view: HomeRoom) -> HomeRoom:
        """A changed `view`, back in its storey's frame."""
        if view.room_height <= self.room.camera_height:
            raise LayoutError("bad_heights", "the ceiling must be above the camera")
        room = replace(self.eye.places(view.room), camera_height=self.room.camera_height)
        camera = (known for known in self.room.measurements if known.of == "camera_height")
        return replace(view, room=room, measurements=(*camera, *view.measurements))

    def in_view(self, asked: Asked) -> Asked:
        """A request with its points of the plan, and its rays from the 3D view, in this frame."""
        return asked.model_copy(update={name: self._in_view(value) for name, value in asked})

    def _in_view(self, value: Any) -> Any:
        if isinstance(value, list):
            return list(map(self._in_view, value))
        if not isinstance(value, Pointer):
            return value
        turn = -math.radians(self.eye.heading)
        if value.plan is not None:
            return Pointer(
                plan=turn_plan(np.subtract(value.plan, self.eye.position), turn).tolist()
            )
        if "origin" not in value.model_fields_set:
            return value
        origin, ray = np.array([value.origin - self._eye_in_3d, value.ray]) @ yaw_rotation(turn).T
        return Pointer(origin=origin.tolist(), ray=ray.tolist())

    def in_storey(self, points: Array) -> Array:
        """Points (N, 3) of this frame in the storey's, with z = 0 at the home's camera height."""
        return points @ yaw_rotation(math.radians(self.eye.heading)).T + self._eye_in_3d

    @property
    def _eye_in_3d(self) -> Array:
        height = min(self.eye.camera_height, 0.98 * self.room.room_height)
        return np.array([*self.eye.position, height - self.room.camera_height])


def edit_room(at: Standpoint, edit: Edit, units: str, alone: bool = False) -> HomeProposal:
    """With `alone`, the far side of a shared wall stays, so the wall's thickness changes."""
    view = at.view
    proposal = at.in_view(edit).propose(view, units)
    if proposal.layout is view:
        return HomeProposal(at.home, notice=proposal.notice)
    # One photo's fit is no reason to rescale a whole home.
    after = cast(HomeRoom, holding(view, replace(proposal, in_photo=False)))
    if after.room is view.room:
        new = replace(at.placed(after), room=at.room.room)
    else:
        new = at.placed(after)
    part, trimmed = with_room_changed(at.part, at.room, new, alone)
    if isinstance(edit, RemoveOpening):
        part = _without_sizes_of(part, edit.opening)
    slips = dragging_slips(view.room, after.room, units)
    notice = f"{' and '.join(map(title, trimmed))} gave way." if trimmed else proposal.notice
    return HomeProposal(with_part(at.home, at.part, part), slips, notice, proposal.added)


def with_room_changed(
    part: Storey, old: HomeRoom, new: HomeRoom, alone: bool = False
) -> tuple[Storey, list[HomeRoom]]:
    """The part with a room changed and its neighbours following, and the rooms that gave way."""
    index = part.rooms.index(old)
    rooms = [new if room is old else room for room in part.rooms]
    if new.room is old.room:
        return replace(part, rooms=tuple(rooms)), []
    if not alone:
        rooms = with_neighbours_following(part.rooms, index, new)
    rooms, trimmed = with_way_made(part.rooms, rooms, index)
    rooms = [room if room is new else with_sizes_held(room) for room in rooms]
    return with_rooms(part, with_twins_following(part.rooms, rooms, index)), trimmed


def _without_sizes_of(part: Storey, opening_id: int) -> Storey:
    def unmeasured(room: HomeRoom) -> HomeRoom:
        sizes = (known for known in room.measurements if not known.fixes_scale)
        return without(room, [known for known in sizes if known.id == opening_id])

    return replace(part, rooms=tuple(map(unmeasured, part.rooms)))
