"""What a layout file may hold. Running this module writes `layout.schema.json` from it."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, Strict, ValidationError, model_validator

from panoplan.errors import LayoutError
from panoplan.geometry.fixtures import FixtureKind
from panoplan.geometry.room import MAX_CORNERS, OpeningKind
from panoplan.layout.layout import (
    MAX_FIXTURES,
    MAX_MESSAGE_LENGTH,
    MAX_NAME_LENGTH,
    MAX_OPENINGS,
    Change,
    RoomType,
    ScaleBasis,
    ScaleSource,
)
from panoplan.layout.measurements import Measurable, MeasurementSource

SCHEMA_PATH = Path(__file__).with_name("layout.schema.json")

MAX_PHOTO_SIDE = 65_536
MAX_PHOTO_PIXELS = 2**28

# Strict, so that `true` is never read as one metre.
Number = Annotated[float, Strict()]
Pair = tuple[Number, Number]
Triple = tuple[Number, Number, Number]
Code = Annotated[str, Field(max_length=100)]


Id = Annotated[int, Field(ge=1, le=10**9)]


class Entry(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, use_attribute_docstrings=True)


class OpenEntry(Entry):
    """Keys that other programs add to it are kept."""

    model_config = ConfigDict(extra="allow")


class CornerPixels(Entry):
    """Where a corner lies in the photo, as [x, y]. Whole numbers are pixel centres."""

    ceiling: Pair
    floor: Pair


class WallEntry(OpenEntry):
    """Wall i runs from corner i to the next."""

    id: Id | None = None
    """No edit changes it. Drawings and tables call wall 3 "W3"."""
    length: Number | None = None
    """Derived."""
    square: bool | None = None
    """Derived: within 1° of parallel or perpendicular to the room's main direction."""
    seen: bool | None = None
    """Derived: false for a wall that is wholly hidden from the camera, and so was inferred."""
    open: bool = False
    """An edge of the floor with no wall on it."""
    doubtful: bool = False
    """The model is unsure where this wall is."""
    measured: bool = False
    """A person typed its length."""


class LeafEntry(Entry):
    """How a door opens. What is not known is null."""

    kind: Literal["single", "double", "sliding"] = "single"
    hinge: Literal["start", "end"] | None = None
    """Which end of the span a single leaf hangs on."""
    opens: Literal["in", "out"] | None = None
    """Into this room, or away from it."""


class FixtureEntry(OpenEntry):
    """A rectangle on the floor."""

    id: Id | None = None
    """No edit changes it."""
    kind: FixtureKind
    centre: Pair
    width: Number = Field(gt=0, le=100)
    depth: Number = Field(gt=0, le=100)
    """From its back to its front."""
    facing: Number
    """Degrees clockwise from +Y, from its back to its front; for stairs, the way up."""


class OpeningEntry(OpenEntry):
    """A door, window or passage. Its bottom and top are heights above the floor."""

    id: Id | None = None
    """No edit changes it."""
    kind: OpeningKind
    wall: int = Field(ge=0)
    """The wall's index, counted from 0."""
    span: Pair
    """Where it starts and ends, measured along the wall from the wall's first corner."""
    bottom: Number
    top: Number
    leaf: LeafEntry | None = None


class WarningEntry(Entry):
    """Something that a person should know before trusting the layout."""

    code: Code
    message: str = Field(max_length=MAX_MESSAGE_LENGTH)


class MeasurementEntry(Entry):
    """A length that a person gave. One that no longer holds is dropped on reading."""

    of: Measurable
    """`width`, `height`, `bottom` and `start` are an opening's."""
    metres: Number = Field(ge=0)
    id: Id | None = None
    """Of the wall or the opening."""
    source: MeasurementSource = "typed"
    """Typed for this room, or an option that a whole run was given."""


class SettledEntry(Entry):
    """What checking the room took away, and unchecking it brings back."""

    walls: list[Id] = Field(default=[], max_length=MAX_CORNERS)
    """The ids of the doubtful walls."""
    warnings: list[WarningEntry] = Field(default=[], max_length=100)


class LastIdsEntry(Entry):
    """The highest ids given so far, so that none is given twice."""

    wall: int = Field(default=0, ge=0, le=10**9)
    opening: int = Field(default=0, ge=0, le=10**9)
    fixture: int = Field(default=0, ge=0, le=10**9)


class PhotoEntry(OpenEntry):
    """The photo that the layout belongs to."""

    path: Any = Field(None, json_schema_extra={"type": ["string", "null"]})
    """Relative to the layout file, with forward slashes."""
    sha256: str | None = Field(None, pattern="^[0-9a-fA-F]{64}$")
    picture_sha256: str | None = Field(None, pattern="^[0-9a-f]{64}$")
    """Of the picture without its tags, by which a retagged photo is known again."""
    width: int = Field(1024, gt=0, le=MAX_PHOTO_SIDE)
    height: int = Field(512, gt=0, le=MAX_PHOTO_SIDE)
    sphere_height: Number | None = Field(None, ge=1, le=MAX_PHOTO_SIDE)
    """The rows that it would have with nothing cropped from top or bottom. Default: its height."""
    top: Number = Field(0.0, ge=-MAX_PHOTO_SIDE, le=MAX_PHOTO_SIDE)
    """The rows cropped from its top."""

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        if self.width * self.height > MAX_PHOTO_PIXELS:
            raise ValueError(f"a photo has at most {MAX_PHOTO_PIXELS:,} pixels")
        return self


class ShotEntry(Entry):
    """A photo, and how it was tilted."""

    photo: PhotoEntry | None = None
    levelling: tuple[Triple, Triple, Triple] | None = None
    """The rotation R, by rows, with level direction = R × direction in the photo."""


class ScaleEntry(Entry):
    """What fixed the lengths of a room or a home."""

    camera_height: Number = Field(gt=0)
    """Above the floor."""
    scale_source: ScaleSource | None = None
    """What fixed the scale. If absent, the lengths are taken as typed."""
    scale_basis: ScaleBasis | None = None
    """What was assumed, estimated from or measured."""
    camera_height_interval: Pair | None = None
    """For an estimated scale, the 90% interval. Every length shares its relative width."""


class RoomEntry(Entry):
    """What a room holds, alone or in a home."""

    name: str | None = Field(None, max_length=MAX_NAME_LENGTH)
    type: RoomType | None = None
    """Null when unsure."""
    floor_polygon: list[Pair] = Field(min_length=3, max_length=MAX_CORNERS + 1)
    """A simple polygon. Written clockwise from above, with the first corner not repeated."""
    room_height: Number = Field(gt=0)
    """From floor to ceiling."""
    area: Number | None = None
    """Derived."""
    perimeter: Number | None = None
    """Derived."""
    volume: Number | None = None
    """Derived."""
    walls: list[WallEntry] = Field([], max_length=MAX_CORNERS + 1)
    openings: list[OpeningEntry] = Field([], max_length=MAX_OPENINGS)
    fixtures: list[FixtureEntry] = Field([], max_length=MAX_FIXTURES)
    measurements: list[MeasurementEntry] | None = Field(None, max_length=8192)
    uncut_openings: list[OpeningEntry] = Field([], max_length=MAX_OPENINGS)
    """As they were before a short wall or a low ceiling cut, shifted or hid them."""
    last_ids: LastIdsEntry = LastIdsEntry()
    confidence: Number | None = Field(None, ge=0, le=1)
    """The expected 3D IoU; null when not estimated."""
    warnings: list[WarningEntry] = Field([], max_length=100)
    edited: bool = False
    """A person changed it."""
    changes: list[Change] = Field([], max_length=10)
    """What was edited."""
    checked: bool = False
    """A person marked it as right."""
    settled: SettledEntry = SettledEntry()
    tags: list[Code] = Field([], max_length=100)
    digest: Code | None = None
    """Of the room and its name as written. A file that no longer matches it counts as edited."""
    part_digests: dict[Code, Code] = Field({}, max_length=10)
    """Likewise of its parts, which tell what was edited."""


class LayoutDocument(ShotEntry, ScaleEntry, RoomEntry):
    """One room, in metres: camera at the origin, +Y at the photo's centre column, X to its right.

    Keys described as derived are written for other programs, and computed afresh on reading.
    """

    model_config = ConfigDict(title="panoplan layout", extra="allow")

    format_version: Literal[1]
    corner_pixels: list[CornerPixels] = Field([], max_length=MAX_CORNERS + 1)
    """Derived: in the polygon's order, in the photo's own pixels."""
    model: str | None = Field(None, max_length=300)
    """The model's name and a digest of its weights."""


Document = TypeVar("Document", bound=Entry)


def validate_document(kind: type[Document], document: dict[str, Any]) -> Document:
    try:
        return kind.model_validate(document)
    except ValidationError as cause:
        first = cause.errors(include_input=False)[0]
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in first["loc"])
        place = "".join(steps).lstrip(".")
        problem = " is missing" if first["type"] == "missing" else f": {first['msg']}"
        raise LayoutError("bad_layout", place + problem) from cause


def json_schema(kind: type[Entry] = LayoutDocument) -> dict[str, Any]:
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **kind.model_json_schema()}


if __name__ == "__main__":
    SCHEMA_PATH.write_bytes(json.dumps(json_schema(), indent=2).encode() + b"\n")
