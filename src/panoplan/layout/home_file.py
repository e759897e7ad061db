"""The home file: a Home to JSON and back, with nothing lost.

A room's keys are the layout file's, less those that belong to a photo or to the whole home.
"""

import itertools
from collections.abc import Iterator
from dataclasses import asdict, fields, replace
from typing import TYPE_CHECKING, Any

from panoplan.errors import LayoutError, LayoutWarning
from panoplan.layout import layout_file
from panoplan.layout.file_digests import arrangement_digest
from panoplan.layout.finding import kind_of
from panoplan.layout.home import Home, HomePhoto, HomeRoom, LeftOut, Placement, Storey
from panoplan.layout.json_text import readable_json
from panoplan.layout.layout import Layout
from panoplan.system.files import StrPath

if TYPE_CHECKING:
    from panoplan.layout.home_schema import HomeDocument, HomePhotoEntry

FORMAT_VERSION = 1
HOME_FILE = "home.json"
LEFT_OUT_BY_HAND = "left_out_by_hand"
"""The code of a photo that a person left out, which a later join leaves out too."""
MAX_HOME_BYTES = 32_000_000

_SCALE_KEYS = ("camera_height", "scale_source", "scale_basis", "camera_height_interval")
_NOT_A_ROOMS = ("format_version", "corner_pixels", "photo", "levelling", "model", *_SCALE_KEYS)


def to_document(home: Home, folder: StrPath | None = None) -> dict[str, Any]:
    """The file's content. Photos' paths are relative to `folder`, or else their bare names."""
    return {
        "kind": "home",
        "format_version": FORMAT_VERSION,
        "name": home.name,
        "area": round(home.area, 6),
        "loose_area": round(home.loose_area, 6),
        **layout_file.scale_keys(home.camera_height, home.scale),
        "north": home.north,
        "entrance": home.entrance,
        "first_photo": home.first_photo,
        "storeys": [_storey_keys(storey, folder) for storey in home.storeys],
        "loose": [_storey_keys(part, folder) for part in home.loose],
        "left_out": [asdict(photo) for photo in home.left_out],
        "warnings": [asdict(warning) for warning in home.warnings],
        "model": home.model,
        "edited": home.edited,
        "digest": arrangement_digest(home),
        **home.other_keys,
    }


def home_bytes(home: Home, folder: StrPath | None = None) -> bytes:
    return readable_json(to_document(home, folder))


def read_home(path: StrPath) -> Home:
    return layout_file.read_with(from_document, path, MAX_HOME_BYTES)


def from_document(document: Any, folder: StrPath | None = None) -> Home:
    """A file's content, checked. Photos' paths count from `folder`, or the current one."""
    from panoplan.layout.home_schema import HomeDocument
    from panoplan.layout.layout_schema import validate_document

    if kind_of(document) != "home":
        raise LayoutError("not_a_home", 'not a panoplan home: its kind is not "home"')
    layout_file.refuse_newer(document, FORMAT_VERSION)
    parsed = validate_document(HomeDocument, document)
    given = [room.id or 0 for part in parsed.storeys + parsed.loose for room in part.rooms]
    unused_ids = itertools.count(max(given, default=0) + 1)
    home = Home(
        storeys=tuple(_storeys("storeys", document, parsed, folder, unused_ids)),
        loose=tuple(_storeys("loose", document, parsed, folder, unused_ids)),
        left_out=tuple(LeftOut(**photo.model_dump()) for photo in parsed.left_out),
        camera_height=parsed.camera_height,
        scale=layout_file.read_scale(parsed),
        name=parsed.name,
        north=parsed.north,
        entrance=parsed.entrance,
        first_photo=parsed.first_photo,
        model=parsed.model,
        warnings=tuple(LayoutWarning(entry.code, entry.message) for entry in parsed.warnings),
        edited=parsed.edited,
        other_keys={key: document[key] for key in document if key not in HomeDocument.model_fields},
    )
    _check_names(home)
    changed_by_hand = parsed.digest not in (None, arrangement_digest(home))
    return replace(home, edited=True) if changed_by_hand else home


def _storey_keys(storey: Storey, folder: StrPath | None) -> dict[str, Any]:
    return {
        "name": storey.name,
        "elevation": float(storey.elevation),
        "area": round(storey.area, 6),
        "rooms": list(map(_room_keys, storey.rooms)),
        "photos": [
            {
                "name": photo.name,
                "position": list(map(float, photo.position)),
                "heading": float(photo.heading),
                "camera_height": float(photo.camera_height),
                "room": photo.room,
                "hidden": photo.hidden,
                **layout_file.photo_keys(photo.photo, photo.frame, folder),
            }
            for photo in storey.photos
        ],
        "connections": [
            {"opening": opening, "rooms": list(rooms)}
            for opening, rooms in storey.connections.items()
        ],
        "placements": [
            asdict(placement) | {"position": list(placement.position)}
            for placement in storey.placements
        ],
        "advice": storey.advice,
    }


def _room_keys(room: HomeRoom) -> dict[str, Any]:
    keys = layout_file.to_document(room)
    for wall in keys["walls"]:
        del wall["seen"]  # That is from one camera.
    kept = {key: value for key, value in keys.items() if key not in _NOT_A_ROOMS}
    return {"id": room.id, **kept, "may_repeat": room.may_repeat}


def _storeys(
    key: str,
    document: dict[str, Any],
    parsed: "HomeDocument",
    folder: StrPath | None,
    unused_ids: Iterator[int],
) -> Iterator[Storey]:
    shared = {name: getattr(parsed, name) for name in (*_SCALE_KEYS, "model")}
    for index, entry in enumerate(getattr(parsed, key)):
        rooms = []
        for number, keys in enumerate(document[key][index]["rooms"]):
            try:
                rooms.append(_room(keys | shared, unused_ids))
            except LayoutError as cause:
                message = f"{key}[{index}].rooms[{number}]: {cause.message}"
                raise LayoutError(cause.code, message) from cause
        yield Storey(
            entry.name,
            tuple(rooms),
            tuple(_photo(photo, parsed.camera_height, folder) for photo in entry.photos),
            entry.elevation,
            tuple(Placement(**placement.model_dump()) for placement in entry.placements),
            entry.advice,
        )


def _room(keys: dict[str, Any], unused_ids: Iterator[int]) -> HomeRoom:
    number, may_repeat = keys.pop("id", None), keys.pop("may_repeat", False)
    layout = layout_file.from_document(keys | {"format_version": 1})
    values = {entry.name: getattr(layout, entry.name) for entry in fields(Layout)}
    return HomeRoom(**values, id=int(number or next(unused_ids)), may_repeat=bool(may_repeat))


def _photo(entry: "HomePhotoEntry", usual_height: float, folder: StrPath | None) -> HomePhoto:
    return HomePhoto(
        entry.name,
        entry.position,
        entry.heading,
        entry.camera_height or usual_height,
        entry.room,
        layout_file.read_photo(entry, folder),
        layout_file.read_frame(entry),
        entry.hidden,
    )


def _check_names(home: Home) -> None:
    if len({room.id for room in home.rooms}) != len(home.rooms):
        raise LayoutError("bad_layout", "each room needs an id of its own")
    if len({photo.name for photo in home.photos}) != len(home.photos):
        raise LayoutError("bad_layout", "each photo needs a name of its own")
    for part in home.parts:
        ids = {None, *(room.id for room in part.rooms)}
        if lost := next((photo for photo in part.photos if photo.room not in ids), None):
            message = f"the photo {lost.name} is in room {lost.room}, which its storey lacks"
            raise LayoutError("bad_layout", message)
