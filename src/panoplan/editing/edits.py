"""Every edit that the page can send, told apart by `op`."""

from dataclasses import replace
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from panoplan.editing import length_edits, opening_edits, shape_edits
from panoplan.editing.pointer import Edit
from panoplan.layout.layout import Layout

# Doubts about the model's own fit, which a person's approval settles.
_SETTLED_BY_CHECKING = ("low_confidence", "fallback_fit")


class Rename(Edit):
    needs_revision: ClassVar[bool] = False
    op: Literal["rename"]
    name: Annotated[str, Field(max_length=200)]

    def apply(self, layout: Layout, units: str) -> Layout:
        return replace(layout, name=" ".join(self.name.split()) or None, edited=True)


class SetChecked(Edit):
    op: Literal["set_checked"]
    checked: bool

    def apply(self, layout: Layout, units: str) -> Layout:
        if not self.checked:
            return replace(layout, checked=False)
        room = replace(layout.room, doubtful_walls=frozenset())
        warnings = tuple(it for it in layout.warnings if it.code not in _SETTLED_BY_CHECKING)
        return replace(layout, room=room, warnings=warnings, checked=True)


AnyEdit = Annotated[
    Rename
    | SetChecked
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
    | opening_edits.RemoveOpening
    | length_edits.TypeWallLength
    | length_edits.TypeRoomHeight
    | length_edits.TypeCameraHeight
    | length_edits.EstimateScale,
    Field(discriminator="op"),
]
