"""Making an edit to a home: the one way in, for the editor and for Python."""

import re
from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import Field

from panoplan.editing import (
    home_detaching,
    home_floors,
    home_joining,
    home_lengths,
    home_notes,
    home_storeys,
)
from panoplan.editing.edit import Edit
from panoplan.editing.edits import Outcome, RoomEdit, lost_openings, parse_edit
from panoplan.editing.holding import broken, what_would_change, without
from panoplan.editing.home_parts import HomeEdit, HomeProposal, locate, title, with_part
from panoplan.editing.home_rooms import Standpoint, edit_room
from panoplan.editing.length_edits import EstimateScale, ForgetMeasurement, TypedLength
from panoplan.editing.note_edits import Rename, SetLeftOut, SetType
from panoplan.editing.opening_edits import RemoveOpening, SwingDoor, nearest_door
from panoplan.editing.shape_edits import Turn
from panoplan.errors import LayoutError
from panoplan.geometry.units import check_units
from panoplan.layout.home import LISTED_APART, Home
from panoplan.layout.measurements import Measurement
from panoplan.layout.room_types import type_named
from panoplan.layout.storeys import with_parts_numbered

WholeHomeEdit = (
    home_joining.AcceptPlacement
    | home_joining.JoinDoors
    | home_joining.PlacePart
    | home_detaching.Detach
    | home_detaching.DetachAt
    | home_detaching.DetachPhoto
    | home_storeys.MoveToStorey
    | home_storeys.RenameStorey
    | home_storeys.OrderStorey
    | home_storeys.MoveStorey
    | home_storeys.AlignStorey
    | home_floors.SplitRoom
    | home_floors.MergeRooms
    | home_floors.DrawRoom
    | home_floors.RemoveRoom
    | home_notes.RenameHome
    | home_notes.SetNorth
    | home_notes.SetEntrance
    | home_notes.SetFirstPhoto
    | home_notes.HidePhoto
    | home_notes.MovePhoto
    | home_notes.RemovePhoto
)
AnyHomeEdit = Annotated[RoomEdit | WholeHomeEdit, Field(discriminator="op")]


@dataclass(frozen=True)
class Focus:
    """The room that a room's edit is aimed at, and the photo that its rays come from."""

    room: int | None = None
    photo: str | None = None
    alone: bool = False
    """Only this side of a shared wall moves."""


def apply_home_edit(
    home: Home,
    op: str,
    /,
    *,
    in_room: int | None = None,
    in_photo: str | None = None,
    alone: bool = False,
    units: str = "metric",
    confirm: bool = False,
    **arguments: Any,
) -> Home:
    """A copy of a home with one edit made, just as the editor makes it.

    Args:
        home: It is not changed.
        op: The name of an edit to a home, or to a room. docs/editing.md lists them.
        in_room: For an edit to a room, that room's id.
        in_photo: The name of the photo whose rays the edit gives, if it gives any.
        alone: Move only this room's side of a shared wall.
        units: `metric` or `imperial`: how bare numbers in text are read, and messages written.
        confirm: Go ahead even if a measurement would change, or the edit looks like a slip.
        **arguments: The edit's own. Points are (x, y) in metres in the storey's frame.

    Raises:
        NeedsConfirmation: See `confirm`. Its `changes` name what would change.
        LayoutError: The arguments are wrong, or the edit would leave no valid home.
        LengthError: A typed length is unreadable or absurd.
    """
    edit, focus = parse_edit(AnyHomeEdit, op, arguments), Focus(in_room, in_photo, alone)
    return try_home_edit(home, edit, focus, check_units(units)).confirmed(confirm)


def try_home_edit(
    home: Home, edit: Edit | HomeEdit, focus: Focus, units: str, preview: bool = False
) -> Outcome[Home]:
    if isinstance(edit, Edit):
        edit = _for_the_home(edit, focus)
    if isinstance(edit, HomeEdit):
        proposal = edit.preview(home, units) if preview else edit.propose(home, units)
    else:
        proposal = _in_room(home, edit, focus, units)
    if proposal.home is home:
        return Outcome(home, notice=proposal.notice)
    after, lost = _without_broken(home, proposal.home, units)
    notice = proposal.notice
    if isinstance(edit, HomeEdit):
        after = with_parts_numbered(replace(after, edited=True))
    elif not isinstance(edit, RemoveOpening):
        rooms = ([room.room for room in state.rooms] for state in (home, after))
        notice = lost_openings(*rooms) or notice
    return Outcome(_without_dangling(after), lost, proposal.slips, notice, proposal.added)


def _for_the_home(edit: Edit, focus: Focus) -> Edit | HomeEdit:
    if isinstance(edit, Turn) and focus.photo:
        # Walls that agree with their neighbours are right, so it is the photo that is turned.
        return home_notes.MovePhoto(op="move_photo", photo=focus.photo, degrees=-edit.degrees)
    if isinstance(edit, SetLeftOut) and edit.left_out and focus.room:
        return home_floors.RemoveRoom(op="remove_room", room=focus.room)
    return edit


def _in_room(home: Home, edit: Edit, focus: Focus, units: str) -> HomeProposal:
    if isinstance(edit, EstimateScale):
        return home_lengths.estimate_scale(home)
    if focus.room is None:
        raise LayoutError("no_such_room", "say which room the edit is for")
    if isinstance(edit, SetType):
        home = _without_name_of_old_type(home, focus.room, edit)
    if isinstance(edit, SwingDoor) and (point := edit.at.plan):
        rooms = locate(home, focus.room)[0].rooms
        nearest = min(rooms, key=lambda room: nearest_door(room.room, point)[0])
        focus = replace(focus, room=nearest.id)
    at = Standpoint.of(home, focus.room or 0, focus.photo)
    if isinstance(edit, Rename):
        return _named(at, edit, units)
    if isinstance(edit, TypedLength):
        return home_lengths.type_length(at, edit, units)
    if isinstance(edit, ForgetMeasurement):
        return home_lengths.forget_length(at, edit, units)
    return edit_room(at, edit, units, focus.alone)


def _named(at: Standpoint, edit: Rename, units: str) -> HomeProposal:
    """A name gives the room its type, as a photo's file name does."""
    named, kind = edit_room(at, edit, units), type_named(edit.name)
    if named.home is at.home or kind in (None, at.room.type):
        return named
    typed = edit_room(
        Standpoint.of(named.home, at.room.id), SetType(op="set_type", type=kind), units
    )
    notice = f"As a {kind}, it is left out of the totals." if kind in LISTED_APART else None
    return replace(typed, notice=notice)


def _without_name_of_old_type(home: Home, room_id: int, edit: SetType) -> Home:
    """Joining calls a room by its type, and "Hall 2" must not stay on a living room."""
    part, old = locate(home, room_id)
    by_type = re.fullmatch(rf"({old.type}( room)?|room)( \d+)?", old.name or "", re.IGNORECASE)
    if not by_type or edit.type in (None, old.type):
        return home
    rooms = tuple(replace(old, name=None) if room is old else room for room in part.rooms)
    return with_part(home, part, replace(part, rooms=rooms))


def _without_broken(before: Home, home: Home, units: str) -> tuple[Home, tuple[str, ...]]:
    """The home less the measurements that do not hold in it, and a sentence for each."""
    old, sentences = {room.id: room.room for room in before.rooms}, []
    if before.scale.basis == "camera_height" != home.scale.basis:
        known = Measurement("camera_height", before.camera_height)
        if not known.holds(home.rooms[0].room):
            sentences.append(
                what_would_change(known, old[before.rooms[0].id], home.rooms[0].room, units)
            )
    for part in home.parts:
        if not any(map(broken, part.rooms)):
            continue
        for room in part.rooms:
            for known in broken(room):
                if known.of != "camera_height" or not sentences:
                    change = what_would_change(known, old.get(room.id, room.room), room.room, units)
                    sentences.append(f"{title(room)}: {change}")
        rooms = tuple(without(room, broken(room)) for room in part.rooms)
        home = with_part(home, part, replace(part, rooms=rooms))
    return home_lengths.resting_on_measurements(home), tuple(sentences)


def _without_dangling(home: Home) -> Home:
    """Nothing refers to a door or a photo that is gone, or suggests a join that was made."""
    part_of = {photo.name: part for part in home.parts for photo in part.photos}
    for part in home.parts:
        placements = tuple(
            place
            for place in part.placements
            if part_of.get(place.photo) is part and part_of.get(place.beside, part) is not part
        )
        if placements != part.placements:
            home = with_part(home, part, replace(part, placements=placements))
    doors = {hole.id for room in home.rooms for hole in room.openings if hole.kind != "window"}
    shown = {photo.name for photo in home.photos if not photo.hidden}
    return replace(
        home,
        entrance=home.entrance if home.entrance in doors else None,
        first_photo=home.first_photo if home.first_photo in shown else None,
    )
