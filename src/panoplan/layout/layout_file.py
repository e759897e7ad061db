"""The layout file: a Layout to JSON and back, with nothing lost."""

import itertools
import json
import math
import os
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from panoplan.errors import LayoutError, LayoutWarning
from panoplan.geometry.fixtures import Fixture
from panoplan.geometry.frame import PhotoFrame
from panoplan.geometry.polygon import clockwise_area
from panoplan.geometry.room import LastIds, Leaf, Opening, Room
from panoplan.layout.file_digests import part_digests, whole_digest, with_changes_by_hand
from panoplan.layout.finding import kind_of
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
    SettledDoubts,
)
from panoplan.layout.measurements import Measurement, MeasurementSource
from panoplan.layout.rescaling import scale_resting_on
from panoplan.panorama.suffixes import PHOTO_SUFFIXES
from panoplan.system.files import (
    StrPath,
    digest_of,
    parse_json,
    read_bytes,
    real_path,
    write_atomic,
)

if TYPE_CHECKING:
    from panoplan.layout.home import Home
    from panoplan.layout.layout_schema import (
        Entry,
        FixtureEntry,
        LayoutDocument,
        OpeningEntry,
        ScaleEntry,
        ShotEntry,
        WallEntry,
        WarningEntry,
    )

Read = TypeVar("Read", Layout, "Home")

FORMAT_VERSION = 1
MAX_LAYOUT_BYTES = 4_000_000

_LISTS_WITH_IDS = ("walls", "openings", "fixtures")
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
    room, taped = layout.room, layout.taped_walls
    document: dict[str, Any] = {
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
                "measured": wall.index in taped,
            }
            for wall in room.walls
        ],
        "openings": list(map(_opening_keys, room.openings)),
        "fixtures": [
            {
                "id": int(fixture.id),
                "kind": fixture.kind,
                "centre": list(map(float, fixture.centre)),
                "width": float(fixture.width),
                "depth": float(fixture.depth),
                "facing": math.degrees(fixture.facing),
            }
            for fixture in room.fixtures
        ],
        "measurements": [asdict(known) for known in layout.measurements if known.holds(room)],
        "uncut_openings": list(map(_opening_keys, room.uncut_openings)),
        "last_ids": {part: int(last) for part, last in room.last_ids._asdict().items()},
        "confidence": None if layout.confidence is None else float(layout.confidence),
        "warnings": [asdict(warning) for warning in layout.warnings],
        **photo_keys(layout.photo, layout.frame, folder),
        "model": layout.model,
        "edited": layout.edited,
        "changes": sorted(layout.changes),
        "checked": layout.checked,
        "settled": {
            "walls": list(layout.settled.walls),
            "warnings": [asdict(warning) for warning in layout.settled.warnings],
        },
        "tags": list(layout.tags),
        "digest": whole_digest(room, layout.name),
        "part_digests": part_digests(layout),
    }
    for part in ("photo", *_LISTS_WITH_IDS):
        for entry in [document[part]] if part == "photo" else document[part]:
            _add_other_keys(entry, layout.other_part_keys.get((part, entry.get("id")), {}))
    _add_other_keys(document, layout.other_keys)
    return document


def _add_other_keys(entry: dict[str, Any], others: Mapping[str, Any]) -> None:
    entry.update({key: deepcopy(value) for key, value in others.items() if key not in entry})


def _opening_keys(opening: Opening) -> dict[str, Any]:
    return {
        "id": int(opening.id),
        "kind": opening.kind,
        "wall": int(opening.wall),
        "span": [float(opening.start), float(opening.end)],
        "bottom": float(opening.bottom),
        "top": float(opening.top),
        "leaf": opening.leaf and asdict(opening.leaf),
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
            "picture_sha256": photo.picture_sha256,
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

    if not isinstance(document, dict) or kind_of(document) != "layout":
        why = "it is a home file" if kind_of(document) == "home" else "it has no floor_polygon"
        raise LayoutError("not_a_layout", f"not a panoplan layout: {why}")
    refuse_newer(document, FORMAT_VERSION)
    parsed = validate_document(LayoutDocument, document)
    room, walls = _room(parsed)
    given = _measurements(parsed, room, walls)
    holding = tuple(known for known in given if known.holds(room))
    layout = Layout(
        room=room,
        scale=read_scale(parsed),
        frame=read_frame(parsed),
        photo=read_photo(parsed, folder),
        model=parsed.model,
        confidence=parsed.confidence,
        warnings=_warnings(parsed.warnings),
        name=parsed.name,
        edited=parsed.edited,
        checked=parsed.checked,
        tags=tuple(parsed.tags),
        type=parsed.type,
        measurements=holding,
        changes=frozenset(parsed.changes if parsed.edited else ()),
        settled=SettledDoubts(tuple(parsed.settled.walls), _warnings(parsed.settled.warnings)),
        other_keys=_other_keys(parsed),
        other_part_keys=_other_part_keys(parsed, room, walls),
    )
    ceiling = parsed.volume / parsed.area if parsed.volume and parsed.area else None
    layout = with_changes_by_hand(layout, parsed.digest, parsed.part_digests, ceiling)
    if any(known.fixes_scale for known in set(given) - set(holding)):
        return replace(layout, scale=scale_resting_on(layout.measurements, layout.scale))
    return layout


def from_bytes(data: bytes) -> Layout:
    return from_document(parse_json(data, MAX_LAYOUT_BYTES))


def from_mapping(keys: Mapping[str, Any]) -> Layout:
    """By way of JSON, so that it takes just what a file could hold, and shares nothing."""
    try:
        text = json.dumps(dict(keys), default=_plain)
    except (TypeError, ValueError, RecursionError) as cause:
        raise LayoutError("bad_layout", f"the layout can't be put as JSON: {cause}") from cause
    return from_bytes(text.encode())


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"it holds a {type(value).__name__}")


def read_layout(path: StrPath) -> Layout:
    return read_with(from_document, path, MAX_LAYOUT_BYTES)


def read_with(parse: Callable[[Any, Path], Read], path: StrPath, limit_bytes: int) -> Read:
    """A layout or a home from its file, which it may then be saved over."""
    if Path(path).suffix.lower() in PHOTO_SUFFIXES:
        raise LayoutError("not_a_layout", "is a photo; name its layout, which is JSON", path)
    data, real = read_bytes(path, limit_bytes), real_path(path)
    document = parse_json(data, limit_bytes, source=path)
    try:
        subject = parse(document, real.parent)
    except LayoutError as cause:
        raise LayoutError(cause.code, cause.message, path) from cause
    subject.files_seen[real] = digest_of(data)
    return subject


def layout_bytes(layout: Layout, folder: StrPath | None = None) -> bytes:
    _check_limits(layout)
    return readable_json(to_document(layout, folder))


def write_layout(layout: Layout, path: StrPath) -> None:
    """Write atomically, over whatever is there. `Layout.save` asks first."""
    write_atomic(path, layout_bytes(layout, real_path(path).parent))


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
    return PhotoReference(path, sha256 and sha256.lower(), sha256 and parsed.photo.picture_sha256)


def _room(parsed: "LayoutDocument") -> tuple[Room, dict[int, "WallEntry"]]:
    """The room, running clockwise, and the walls' entries by id."""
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
        wall_ids=_wall_ids([wall.id for wall in walls], parsed.last_ids.wall),
        last_ids=LastIds(parsed.last_ids.wall, parsed.last_ids.opening, parsed.last_ids.fixture),
        uncut_openings=tuple(
            _opening(entry)
            for entry in parsed.uncut_openings
            if entry.id and entry.wall < len(walls)
        ),
    )
    fixtures = tuple(map(_fixture, parsed.fixtures))
    by_id = dict(zip(room.wall_ids, walls, strict=False))
    return replace(room.mirrored() if backwards else room, fixtures=fixtures), by_id


def _measurements(
    parsed: "LayoutDocument", room: Room, walls: dict[int, "WallEntry"]
) -> list[Measurement]:
    given = [
        Measurement(entry.of, entry.metres, entry.id, entry.source)
        for entry in parsed.measurements or ()
    ]
    if parsed.measurements is None and parsed.scale_basis in ("camera_height", "room_height"):
        # A file from before that key. In one that was edited, the height may have been typed.
        height = getattr(room, parsed.scale_basis)
        source: MeasurementSource = "typed" if parsed.edited else "option"
        given.append(Measurement(parsed.scale_basis, height, source=source))
    listed = {known.subject: known for known in given}
    for number, entry in walls.items():
        if entry.measured:
            length = float(room.wall_lengths[room.wall_index(number)])
            listed.setdefault(("wall", number), Measurement("wall", length, number))
    return list(listed.values())


def _other_keys(entry: "Entry") -> dict[str, Any]:
    return dict(entry.model_extra or {})


def _other_part_keys(
    parsed: "LayoutDocument", room: Room, walls: dict[int, "WallEntry"]
) -> dict[tuple[str, int | None], dict[str, Any]]:
    entries: dict[tuple[str, int | None], Entry | None] = {("photo", None): parsed.photo}
    entries |= {("walls", number): entry for number, entry in walls.items()}
    for part in ("openings", "fixtures"):
        pairs = zip(getattr(room, part), getattr(parsed, part), strict=True)
        entries |= {(part, thing.id): entry for thing, entry in pairs}
    return {
        key: _other_keys(entry) for key, entry in entries.items() if entry and entry.model_extra
    }


def _warnings(entries: list["WarningEntry"]) -> tuple[LayoutWarning, ...]:
    return tuple(LayoutWarning(entry.code, entry.message) for entry in entries)


def _fixture(entry: "FixtureEntry") -> Fixture:
    facing = math.radians(entry.facing)
    return Fixture(entry.kind, entry.centre, entry.width, entry.depth, facing, entry.id or 0)


def _opening(entry: "OpeningEntry") -> Opening:
    leaf = Leaf(**entry.leaf.model_dump()) if entry.leaf else None
    return Opening(
        entry.kind, entry.wall, *entry.span, entry.bottom, entry.top, leaf, entry.id or 0
    )


def _wall_ids(given: list[int | None], last: int) -> tuple[int, ...]:
    unused = itertools.count(max([last, *filter(None, given)]) + 1)
    return tuple(number or next(unused) for number in given)


def read_scale(parsed: "ScaleEntry") -> Scale:
    source, interval = parsed.scale_source or "measured", parsed.camera_height_interval
    if interval and not 0 < interval[0] <= interval[1]:
        raise LayoutError("bad_layout", "camera_height_interval must be [low, high], above zero")
    return Scale(source, parsed.scale_basis or _DEFAULT_BASES[source], interval)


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
