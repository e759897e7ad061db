"""Edits to what is noted about a room: its name and type, and whether it is right."""

from dataclasses import replace
from typing import Literal

from panoplan.editing.edit import Edit, Name, Proposal
from panoplan.layout.layout import LEFT_OUT, Layout, RoomType, SettledDoubts

# Doubts about the model's own fit, which a person's approval settles.
_SETTLED_BY_CHECKING = ("low_confidence", "fallback_fit")


class Rename(Edit):
    op: Literal["rename"]
    name: Name

    def propose(self, layout: Layout, units: str) -> Proposal:
        return Proposal(layout.renamed(self.name))


class SetType(Edit):
    op: Literal["set_type"]
    type: RoomType | None

    def propose(self, layout: Layout, units: str) -> Proposal:
        same = self.type == layout.type
        return Proposal(layout if same else layout.changed("notes", type=self.type))


class SetChecked(Edit):
    op: Literal["set_checked"]
    checked: bool

    def propose(self, layout: Layout, units: str) -> Proposal:
        if self.checked == layout.checked:
            return Proposal(layout)
        return Proposal(_checked(layout) if self.checked else _unchecked(layout))


def _checked(layout: Layout) -> Layout:
    room = layout.room
    walls = tuple(room.wall_ids[wall] for wall in sorted(room.doubtful_walls))
    doubts = tuple(note for note in layout.warnings if note.code in _SETTLED_BY_CHECKING)
    return replace(
        layout,
        room=replace(room, doubtful_walls=frozenset()),
        warnings=tuple(note for note in layout.warnings if note not in doubts),
        settled=SettledDoubts(walls, doubts),
        checked=True,
    )


def _unchecked(layout: Layout) -> Layout:
    room, settled = layout.room, layout.settled
    walls = {wall for wall, number in enumerate(room.wall_ids) if number in settled.walls}
    return replace(
        layout,
        room=replace(room, doubtful_walls=room.doubtful_walls | walls),
        warnings=layout.warnings + settled.warnings,
        settled=SettledDoubts(),
        checked=False,
    )


class SetLeftOut(Edit):
    """A room that is left out is no label, and takes no part in its folder's scale."""

    op: Literal["set_left_out"]
    left_out: bool

    def propose(self, layout: Layout, units: str) -> Proposal:
        if self.left_out == (LEFT_OUT in layout.tags):
            return Proposal(layout)
        others = tuple(tag for tag in layout.tags if tag != LEFT_OUT)
        return Proposal(
            layout.changed("notes", tags=(*others, LEFT_OUT) if self.left_out else others)
        )
