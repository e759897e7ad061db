"""Making an edit to a room: the one way in, for the editor and for Python."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Annotated, Any, Generic, TypeVar

from pydantic import Field, TypeAdapter, ValidationError

from panoplan.editing import fixture_edits, length_edits, note_edits, opening_edits, shape_edits
from panoplan.editing.edit import Edit, Part
from panoplan.editing.holding import (
    broken,
    holding,
    what_would_change,
    with_implied_measurement,
    without,
)
from panoplan.editing.slips import dragging_slips
from panoplan.errors import LayoutError
from panoplan.geometry.room import Room
from panoplan.geometry.units import check_units
from panoplan.layout.layout import Layout
from panoplan.layout.rescaling import scale_resting_on
from panoplan.layout.scale_check import with_scale_checked

RoomEdit = (
    note_edits.Rename
    | note_edits.SetType
    | note_edits.SetChecked
    | note_edits.SetLeftOut
    | shape_edits.MoveCorner
    | shape_edits.MoveWall
    | shape_edits.MoveCeiling
    | shape_edits.MoveFloor
    | shape_edits.AddCorner
    | shape_edits.RemoveCorner
    | shape_edits.RemoveWall
    | shape_edits.SetWallOpen
    | shape_edits.SquareUp
    | shape_edits.Turn
    | shape_edits.Trace
    | opening_edits.AddOpening
    | opening_edits.MoveOpening
    | opening_edits.SizeOpening
    | opening_edits.SetOpeningKind
    | opening_edits.SetLeaf
    | opening_edits.SwingDoor
    | opening_edits.RemoveOpening
    | fixture_edits.AddFixture
    | fixture_edits.MoveFixture
    | fixture_edits.TurnFixture
    | fixture_edits.SizeFixture
    | fixture_edits.RemoveFixture
    | length_edits.TypeWallLength
    | length_edits.TypeRoomHeight
    | length_edits.TypeCameraHeight
    | length_edits.ForgetMeasurement
    | length_edits.EstimateScale
)
AnyEdit = Annotated[RoomEdit, Field(discriminator="op")]
Edited = TypeVar("Edited")


class NeedsConfirmation(LayoutError):
    """The edit would change a measurement, or looks like a slip. `changes` says how."""

    def __init__(self, message: str, changes: Sequence[str] = ()) -> None:
        super().__init__("needs_confirmation", message)
        self.changes = tuple(changes)

    def __str__(self) -> str:
        return " ".join([self.message, *self.changes])


@dataclass(frozen=True)
class Outcome(Generic[Edited]):
    """What an edit gives, if the person says yes to its `question`."""

    result: Edited
    """The very object that was edited, if nothing changed."""
    lost: tuple[str, ...] = ()
    """A sentence for each measurement that would change."""
    slips: tuple[str, ...] = ()
    notice: str | None = None
    added: tuple[Part, int] | None = None

    @property
    def question(self) -> NeedsConfirmation | None:
        if not (self.lost or self.slips):
            return None
        message = "Is that what you meant?" if self.slips else "This changes what you measured."
        return NeedsConfirmation(message, self.slips + self.lost)

    def confirmed(self, confirm: bool) -> Edited:
        if not confirm and (question := self.question):
            raise question
        return self.result


def apply_edit(
    layout: Layout, op: str, /, *, units: str = "metric", confirm: bool = False, **arguments: Any
) -> Layout:
    """A copy of a layout with one edit made, just as the editor makes it.

    Args:
        layout: The room. It is not changed.
        op: The edit's name, such as `move_wall`. docs/editing.md lists them.
        units: `metric` or `imperial`: how bare numbers in text are read, and messages written.
        confirm: Go ahead even if a measurement would change, or the edit looks like a slip.
        **arguments: The edit's own. Points are (x, y) in metres; walls, corners, openings and
            fixtures are ids.

    Raises:
        NeedsConfirmation: See `confirm`. Its `changes` name what would change.
        LayoutError: The arguments are wrong, or the edit would leave no valid room.
        LengthError: A typed length is unreadable or absurd.
    """
    edit = parse_edit(AnyEdit, op, arguments)
    return try_edit(layout, edit, check_units(units)).confirmed(confirm)


def try_edit(layout: Layout, edit: Edit, units: str) -> Outcome[Layout]:
    before = with_implied_measurement(layout)
    proposal = edit.propose(before, units)
    if proposal.layout is before:
        return Outcome(layout, notice=proposal.notice)
    after = holding(before, proposal)
    if before.room.contains_camera and not after.room.contains_camera:
        raise LayoutError("camera_outside", "the camera must stay inside the room")
    lost = broken(after)
    sentences = tuple(what_would_change(known, before.room, after.room, units) for known in lost)
    if lost:
        after = without(after, lost)
        after = replace(after, scale=scale_resting_on(after.measurements, after.scale))
    typed = proposal.aimed_at == "length"
    slips = proposal.slips if typed else dragging_slips(before.room, after.room, units)
    notice = proposal.notice
    if not typed and abs(after.camera_height / before.camera_height - 1) > 1e-4:
        notice = "Rescaled, to keep the length that you measured."
    if not isinstance(edit, opening_edits.RemoveOpening):
        notice = lost_openings([before.room], [after.room]) or notice
    return Outcome(with_scale_checked(after), sentences, slips, notice, proposal.added)


def lost_openings(old: Sequence[Room], new: Sequence[Room]) -> str | None:
    had, has = ({hole.id for room in rooms for hole in room.openings} for rooms in (old, new))
    if not (count := len(had - has)):
        return None
    lost = "One opening no longer fits" if count == 1 else f"{count} openings no longer fit"
    return f"{lost}. Undo brings back what was there."


def parse_edit(kinds: Any, op: str, arguments: dict[str, Any]) -> Any:
    try:
        return _adapter(kinds).validate_python({"op": op, **arguments})
    except ValidationError as cause:
        first = cause.errors(include_input=False)[0]
        place = ".".join(map(str, first["loc"]))
        raise LayoutError("bad_edit", f"{place or op}: {first['msg']}") from cause


@cache
def _adapter(kinds: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kinds)
