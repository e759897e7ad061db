"""What a home file may hold. Running this module writes `home.schema.json` from it."""

import json
from pathlib import Path
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from panoplan.layout.layout import MAX_MESSAGE_LENGTH, MAX_NAME_LENGTH
from panoplan.layout.layout_schema import (
    Code,
    Entry,
    Id,
    Number,
    RoomEntry,
    ScaleEntry,
    ShotEntry,
    WarningEntry,
    json_schema,
)

SCHEMA_PATH = Path(__file__).with_name("home.schema.json")

MAX_PARTS = 1000
MAX_ROOMS = 1000
MAX_PHOTOS = 2000

PhotoName = Annotated[str, Field(min_length=1, max_length=4096)]
Message = Annotated[str, Field(max_length=MAX_MESSAGE_LENGTH)]
Metres = Annotated[Number, Field(ge=-10_000, le=10_000)]


class HomeRoomEntry(RoomEntry):
    """A room in its storey's frame. An opening that joins two rooms is in both, under one id."""

    id: Id | None = None
    """Unique in the home."""
    may_repeat: bool = False
    """A loose room that is probably another view of one already counted, so adds no area."""


class HomePhotoEntry(ShotEntry):
    """Where a photo was taken."""

    name: PhotoName
    """Its layout's name."""
    position: tuple[Metres, Metres]
    heading: Number
    """Degrees clockwise from +Y to the photo's centre column, after levelling."""
    camera_height: Number | None = Field(None, gt=0, le=100)
    """Above its storey's floor. Default: the home's."""
    room: Id | None = None
    """The id of the room that it stands in."""
    hidden: bool = False
    """Left out of the tour."""


class ConnectionEntry(Entry):
    """An opening that joins two rooms."""

    opening: Id
    rooms: tuple[Id, Id]


class PlacementEntry(Entry):
    """Where a loose part may belong: one of its photos, as seen from another part's."""

    photo: PhotoName
    beside: PhotoName
    position: tuple[Metres, Metres]
    """Of `photo`, in the level frame of `beside`."""
    heading: Number
    """Of `photo`, in degrees clockwise from the centre column of `beside`."""
    probability: Number = Field(ge=0, le=1)


class StoreyEntry(Entry):
    """Rooms and photos in one frame: X right, Y up the page."""

    name: str = Field("", max_length=MAX_NAME_LENGTH)
    elevation: Metres = 0.0
    """Of its floor, above the lowest storey's."""
    area: Number | None = None
    """Derived: within its rooms, less balconies, garages and possible repeats."""
    rooms: list[HomeRoomEntry] = Field(max_length=MAX_ROOMS)
    photos: list[HomePhotoEntry] = Field([], max_length=MAX_PHOTOS)
    connections: list[ConnectionEntry] = Field([])
    """Derived."""
    placements: list[PlacementEntry] = Field([], max_length=100)
    """For a loose part, the likeliest first."""
    advice: Message | None = None
    """For a loose part, the photo that would join it."""


class LeftOutEntry(Entry):
    """A photo that is in no room."""

    name: PhotoName
    code: Code
    message: Message = ""
    picture_sha256: str | None = Field(None, pattern="^[0-9a-f]{64}$")
    """Of one that a person left out, so that it stays out under another name."""


class HomeDocument(ScaleEntry):
    """A home, in metres. Keys described as derived are computed afresh on reading."""

    model_config = ConfigDict(title="panoplan home")

    kind: Literal["home"]
    format_version: Literal[1]
    name: str | None = Field(None, max_length=MAX_NAME_LENGTH)
    area: Number | None = None
    """Derived: the sum of the storeys' and the loose parts'."""
    loose_area: Number | None = None
    """Derived: the loose parts' share of it."""
    storeys: list[StoreyEntry] = Field(max_length=MAX_PARTS)
    """Lowest first, all in one frame."""
    loose: list[StoreyEntry] = Field([], max_length=MAX_PARTS)
    """Parts that could not be joined with confidence, each in a frame of its own."""
    left_out: list[LeftOutEntry] = Field([], max_length=MAX_PHOTOS)
    north: Number | None = None
    """Degrees clockwise from +Y, where known."""
    entrance: Id | None = None
    """The id of the front door."""
    first_photo: PhotoName | None = None
    """Where the tour starts."""
    warnings: list[WarningEntry] = Field([], max_length=100)
    model: str | None = Field(None, max_length=300)
    """The model's name and a digest of its weights."""
    edited: bool = False
    """A person moved, joined, named or removed something."""
    digest: Code | None = None
    """Of the arrangement as written. A file that no longer matches it counts as edited."""


if __name__ == "__main__":
    SCHEMA_PATH.write_bytes(json.dumps(json_schema(HomeDocument), indent=2).encode() + b"\n")
