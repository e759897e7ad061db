"""What every edit is, and what it proposes."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from panoplan.layout.layout import MAX_NAME_LENGTH, Layout

Id = Annotated[int, Field(ge=1)]
Name = Annotated[str, Field(max_length=MAX_NAME_LENGTH)]
Degrees = Annotated[float, Field(ge=-3600, le=3600)]
Part = Literal["corner", "opening", "fixture", "room"]


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


@dataclass(frozen=True)
class Proposal:
    """An edited layout, whose measurements may not hold yet."""

    layout: Layout
    in_photo: bool = False
    """The photo has no scale, so the room may be rescaled to keep a measurement."""
    rough: bool = False
    """No one wall was aimed at, so all may shift a little to keep the measured ones."""
    aimed_at: Literal["ceiling", "opening", "length"] | None = None
    slips: tuple[str, ...] = ()
    """Reasons to think that the person did not mean it."""
    notice: str | None = None
    added: tuple[Part, int] | None = None


class Edit(Message):
    """A change to one room. It names walls, corners, openings and fixtures by id."""

    def propose(self, layout: Layout, units: str) -> Proposal:
        raise NotImplementedError
