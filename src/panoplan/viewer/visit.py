"""What a request says, whether it is about a room or a home."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from panoplan.editing.edit import Message
from panoplan.editing.home_edits import AnyHomeEdit
from panoplan.editing.pointer import CornerDot, Pointer
from panoplan.geometry.room import MAX_CORNERS
from panoplan.viewer.document import Document
from panoplan.viewer.workspace import Workspace


@dataclass(frozen=True)
class Visit:
    """Who is asking, and about which room."""

    workspace: Workspace
    document: Document
    units: str
    tab: str
    in_room: int | None = None
    photo: str | None = None
    """In a home, the room and the photo that are being looked at."""


class Change(Message):
    revision: str
    """The state of the room that the person was looking at."""
    confirm: bool = False
    """The person has said yes to the question that this change raised."""


class FolderChange(Change):
    everywhere: bool = False
    """Also the rooms that are open in other folders."""


class EditRequest(Change):
    edit: AnyHomeEdit
    alone: bool = False
    """In a home, only this side of a shared wall moves."""


class PointsRequest(Message):
    pointers: Annotated[list[Pointer | CornerDot], Field(max_length=MAX_CORNERS)]
    corners: bool = False
    """True while tracing, when the walls that are there do not count."""


class BuildRequest(Message):
    rooms: Annotated[list[str], Field(max_length=2000)] | None = None
    """The ids of the rooms whose photos to join. By default, all that are open."""
    into: str | None = None
    """The id of a home that they are more photos of."""
    camera_height: str | None = None
    """As it was typed."""
