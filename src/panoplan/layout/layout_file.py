"""The layout file: a Layout to JSON and back, with nothing lost."""

import hashlib
import itertools
import json
import math
import os
from dataclasses import asdict, astuple, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from panoplan.errors import LayoutError, LayoutWarning
from panoplan.geometry.fixtures import Fixture
from panoplan.geometry.frame import PhotoFrame
from panoplan.geometry.polygon import clockwise_area
from panoplan.geometry.room import Leaf, Opening, Room
from panoplan.layout.json_text import readable_json
from panoplan.layout.layout import (
    MAX_FIXTURES,
    MAX_MESSAGE_LENGTH,
    MAX_NAME_LENGTH,
    MAX_OPENINGS,
    Layout,
    PhotoReference,
    Scale,
    ScaleBasis,
    ScaleSource,
)
from panoplan.system.files import StrPath, read_json, write_atomic

if TYPE_CHECKING:
    from panoplan.layout.layout_schema import LayoutDocument, OpeningEntry, ScaleEntry, ShotEntry

FORMAT_VERSION = 1
MAX_LAYOUT_BYTES = 4_000_000

_DEFAULT_BASES: dict[ScaleSource, ScaleBasis] = {
    "assumed": "usual_camera_height",
    "estimated": "usual_heights",
    "measured": "typed",
}


def corner_pixels(layout: Layout) -> list[dict[str, list[float]]]:
    """Each corner's ceiling and floor (x, y) in the photo's own pixels."""
    pixels = layout.frame.to_pixels(layout.room.corners_3d()).round(3).tolist()
    return [{"ceiling": ceiling, "floor": floor} for ceiling, floor in pixels]


def to_document(layout: Layout, folder: StrPath | None = None) -> dict[str, Any]:
    """The file's content. The photo's path is relative to `folder`, or else its bare name."""
    room = layout.room
    return {
        "format_version": FORMAT_VERSION,
        "name": layout.name,
        "type": layout.type,
        "floor_polygon": room.floor_polygon.tolist(),
        "room_height": room.room_height,
        **scale_keys(room.camera_height, layout.scale),
        "area": round(room.area, 6),
        "perimeter": round(room.perimeter, 6),
        "volume": round(room.volume, 6),
        "corner_pixels": corner_pixels(layout),
        "walls": [
            {
                "id": int(wall.id),
                "length": round(wall.length, 6),
                "square": wall.square,
                "seen": wall.seen,
                "open": wall.open,
                "doubtful": wall.doubtful,
                "measured": wall.index in layout.scale.measured_walls,
            }
            for wall in room.walls
        ],
        "openings": [
            {
                "id": int(each.id),
                "kind": each.kind,
                "wall": int(each.wall),
                "span": [float(each.start), float(each.end)],
                "bottom": float(each.bottom),
                "top": float(each.top),
                "leaf": each.leaf and asdict(each.leaf),
            }
            for each in room.openings
        ],
        "fixtures": [
            {
                "kind": fixture.kind,
                "centre": list(map(float, fixture.centre)),
                "width": float(fixture.width),
                "depth": float(fixture.depth),
                "facing": math.degrees(fixture.facing),
            }
            for fixture in room.fixtures
        ],
        "confidence": None if layout.confidence is None else float(layout.confidence),
        "warnings": [asdict(warning) for warning in layout.warnings],
        **photo_keys(layout.photo, layout.frame, folder),
        "model": layout.model,
        "edited": layout.edited,
        "checked": layout.checked,
        "tags": list(layout.tags),
        "digest": _digest(room, layout.name),
    }


def scale_keys(camera_height: float, scale: Scale) -> dict[str, Any]:
    interval = scale.camera_height_interval
    return {
        "camera_height": float(camera_height),
        "scale_source": scale.source,
        "scale_basis": scale.basis,
        "camera_height_interval": interval and [float(bound) for bound in interval],
    }


def photo_keys(photo: PhotoReference, frame: PhotoFrame, folder: StrPath | None) -> dict[str, Any]:
    return {
        "photo": {
            "path": relative_path(photo.path, folder),
            "sha256": photo.sha256,
            "width": int(frame.width),
            "height": int(frame.height),
            "sphere_height": float(frame.sphere_height),
            "top": float(frame.top),
        },
        "levelling": np.asarray(frame.levelling, dtype=float).tolist(),
    }


def refuse_newer(document: dict[str, Any], newest: int) -> None:
    version = document.get("format_version")
    if isinstance(version, int | float) and version > newest:
        message = (
            f"its format_version is {version}, and this panoplan reads up to {newest}; "
            "upgrade panoplan to open it"
        )
        raise LayoutError("newer_format", message)


def from_document(document: object, folder: StrPath | None = None) -> Layout:
    """A file's content, checked. The photo's path counts from `folder`, or the current one."""
    # Imported here, so that predicting, which only writes, does not wait for pydantic.
    from panoplan.layout.layout_schema import LayoutDocument, validate_document

    if not isinstance(document, dict) or not {"format_version", "floor_polygon"} & set(document):
        raise LayoutError("not_a_layout", "not a panoplan layout: it has no floor_polygon")
    refuse_newer(document, FORMAT_VERSION)
    parsed = validate_document(LayoutDocument, document)
    room, measured_walls = _room(parsed)
    return Layout(
        room=room,
        scale=read_scale(parsed, measured_walls),
        frame=read_frame(parsed),
        photo=read_photo(parsed, folder),
        model=parsed.model,
        confidence=parsed.confidence,
        warnings=tuple(LayoutWarning(each.code, each.message) for each in parsed.warnings),
        name=parsed.name,
        edited=parsed.edited or parsed.digest not in (None, _digest(room, parsed.name)),
        checked=parsed.checked,
        tags=tuple(parsed.tags),
        type=parsed.type,
    )


def read_layout(path: StrPath) -> Layout:
    document = read_json(path, MAX_LAYOUT_BYTES)
    try:
        return from_document(document, Path(os.path.realpath(path)).parent)
    except LayoutError as cause:
        raise LayoutError(cause.code, cause.message, path) from cause


def layout_bytes(layout: Layout, folder: StrPath | None = None) -> bytes:
    _check_limits(layout)
    return readable_json(to_document(layout, folder))


def write_layout(layout: Layout, path: StrPath) -> None:
    """Write atomically, over whatever is there: see `holds_persons_work`."""
    write_atomic(path, layout_bytes(layout, Path(os.path.realpath(path)).parent))


def holds_persons_work(path: StrPath) -> bool:
    """Whether overwriting `path` could lose something that predicting again would not bring back.

    True for a layout that was edited or checked, for one that no model made (a typed file or a
    dataset's label), and for any other file with something in it.
    """
    try:
        layout = read_layout(path)
    except LayoutError as error:
        return error.code not in ("file_not_found", "empty_file")
    return layout.edited or layout.checked or layout.model is None


def _check_limits(layout: Layout) -> None:
    """What reading would refuse is not written."""
    sizes = [
        ("characters in its name", len(layout.name or ""), MAX_NAME_LENGTH),
        ("openings", len(layout.room.openings), MAX_OPENINGS),
        ("fixtures", len(layout.room.fixtures), MAX_FIXTURES),
        *(
            ("characters in a warning", len(it.message), MAX_MESSAGE_LENGTH)
            for it in layout.warnings
        ),
    ]
    for what, size, limit in sizes:
        if size > limit:
            raise LayoutError("bad_layout", f"a layout has at most {limit} {what}")


def _digest(room: Room, name: str | None) -> str:
    """Rounded to a tenth of a millimetre, so that a program that rewrites numbers is no editor."""
    numbers = [*room.floor_polygon.ravel(), room.camera_height, room.room_height]
    numbers += [number for each in room.openings for number in astuple(each)[1:6]]
    facts = [
        [round(float(number) * 1e4) for number in numbers],
        [each.kind for each in room.openings],
        sorted(map(int, room.open_walls)),
        name,
    ]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:12]


def relative_path(photo: Path | None, folder: StrPath | None) -> str | None:
    if photo is None:
        return None
    photo, home = photo.absolute(), Path(folder or ".").resolve()
    # `..` leads out of the real folder, not the link to it, so both ends are resolved.
    parent = photo.parent.resolve()
    if folder is None or parent.anchor != home.anchor:
        return photo.name
    return Path(os.path.relpath(parent / photo.name, home)).as_posix()


def read_photo(parsed: "ShotEntry", folder: StrPath | None) -> PhotoReference:
    if parsed.photo is None:
        return PhotoReference()
    typed, sha256 = parsed.photo.path, parsed.photo.sha256
    if typed is not None and (not isinstance(typed, str) or "\0" in typed):
        raise LayoutError("bad_layout", "photo.path is not a file's path")
    path = Path(os.path.normpath(Path(folder or ".").resolve() / typed)) if typed else None
    return PhotoReference(path, sha256 and sha256.lower())


def _room(parsed: "LayoutDocument") -> tuple[Room, tuple[int, ...]]:
    """The room, running clockwise, and its measured walls."""
    polygon = np.array(parsed.floor_polygon)
    if (polygon[0] == polygon[-1]).all():
        polygon = polygon[:-1]
    walls = parsed.walls
    if len(walls) != len(polygon):
        if any(wall.open for wall in walls):
            message = f"walls has {len(walls)} entries, but floor_polygon {len(polygon)} corners"
            raise LayoutError("bad_layout", message)
        walls = []  # Someone added or removed a corner, and left the derived values as they were.
    with np.errstate(all="ignore"):
        backwards = clockwise_area(polygon) < 0
    # The mirror image of a counter-clockwise room is clockwise with the same wall numbers.
    room = Room(
        polygon * [-1, 1] if backwards else polygon,
        parsed.camera_height,
        parsed.room_height,
        tuple(map(_opening, parsed.openings)),
        frozenset(index for index, wall in enumerate(walls) if wall.open),
        frozenset(index for index, wall in enumerate(walls) if wall.doubtful),
        wall_ids=_wall_ids([wall.id for wall in walls]),
    )
    ordered = walls[::-1] if backwards else walls
    measured = tuple(index for index, wall in enumerate(ordered) if wall.measured)
    fixtures = tuple(
        Fixture(entry.kind, entry.centre, entry.width, entry.depth, math.radians(entry.facing))
        for entry in parsed.fixtures
    )
    return replace(room.mirrored() if backwards else room, fixtures=fixtures), measured


def _opening(entry: "OpeningEntry") -> Opening:
    leaf = Leaf(**entry.leaf.model_dump()) if entry.leaf else None
    return Opening(
        entry.kind, entry.wall, *entry.span, entry.bottom, entry.top, leaf, entry.id or 0
    )


def _wall_ids(given: list[int | None]) -> tuple[int, ...]:
    unused = itertools.count(max(filter(None, given), default=0) + 1)
    return tuple(number or next(unused) for number in given)


def read_scale(parsed: "ScaleEntry", measured_walls: tuple[int, ...] = ()) -> Scale:
    source, interval = parsed.scale_source or "measured", parsed.camera_height_interval
    if interval and not 0 < interval[0] <= interval[1]:
        raise LayoutError("bad_layout", "camera_height_interval must be [low, high], above zero")
    return Scale(source, parsed.scale_basis or _DEFAULT_BASES[source], interval, measured_walls)


def read_frame(parsed: "ShotEntry") -> PhotoFrame:
    levelling = np.array(parsed.levelling or np.eye(3))
    bounded = np.abs(levelling).max() < 2
    orthogonal = bounded and np.allclose(levelling @ levelling.T, np.eye(3), atol=1e-2)
    if not orthogonal or np.linalg.det(levelling) < 0:
        raise LayoutError("bad_layout", "levelling is not a rotation")
    photo = parsed.photo
    if photo is None:
        return PhotoFrame(1024, 512, 512, 0.0, levelling)
    rows = photo.sphere_height or photo.height
    return PhotoFrame(photo.width, photo.height, rows, photo.top, levelling)
