"""The Zillow Indoor Dataset: a folder for each home, with `zind_data.json` and `panos/`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

import shapely
from pydantic import StrictBool

from panoplan.datasets.documents import Document, Positive, parse
from panoplan.datasets.folders import find_nearby, whole_frame
from panoplan.datasets.sample import (
    TRUE_SCALE,
    Entry,
    Sample,
    Selection,
    Skipped,
    attempt,
    dropped,
)
from panoplan.datasets.zind_record import ZindLayout, ZindRecord, zind_room
from panoplan.errors import DatasetError
from panoplan.geometry.frame import ASSUMED_CAMERA_HEIGHT
from panoplan.layout.layout import Layout, PhotoReference, Scale
from panoplan.system.files import is_file, read_json
from panoplan.system.folders import walk

HOME_FILE = "zind_data.json"
LAYOUTS = ("raw", "visible", "complete")
SUBSETS = ("simple", "horizonnet")
FILE_LIMIT_BYTES = 32 << 20

_PARTITION = "zind_partition.json"
_SIMPLICITY = "room_shape_simplicity_labels.json"
_SIMPLICITY_KEY = re.compile(r"([^_]+)_.*_(pano_[0-9]+)")
_CLEARANCE = 0.01
"""Metres between the camera and the walls that ZInD-simple asks for."""


class _Home(Document):
    merger: dict[str, dict[str, dict[str, dict[str, Any]]]]
    """Floor, complete room, partial room, panorama."""
    scale_meters_per_coordinate: dict[str, Positive | None] | None = None


class _Partition(Document):
    homes: dict[str, list[str]]


class _Simplicity(Document):
    panoramas: dict[str, StrictBool]


@dataclass(frozen=True)
class Panorama:
    home: Path
    floor: str
    complete_room: str
    key: str
    record: Any
    floor_scale: float | None


def read_zind(root: Path, selection: Selection) -> Iterator[Entry]:
    root = root.parent if root.is_file() else root
    if selection.subset == "horizonnet" and selection.layout not in (None, "visible"):
        raise DatasetError("no_such_layout", "HorizonNet's subset is of visible layouts", root)
    wanted = homes_in_splits(root, selection.splits)
    simple = _simple_panoramas(root) if selection.subset == "simple" else None
    for home, subfolders, files in walk(root):
        if HOME_FILE not in files:
            continue
        subfolders.clear()
        if wanted is not None and home.name not in wanted:
            continue
        prefix = "" if home == root else f"{home.relative_to(root).as_posix()}/"
        try:
            panoramas = panoramas_of(home)
        except DatasetError as error:
            yield Skipped(prefix + HOME_FILE, error.code, error.message)
            continue
        for place, panorama in panoramas.items():
            name = prefix + _photo_stem(panorama.record, place)
            if simple is not None and (home.name, panorama.key) not in simple:
                yield dropped(name, "not_simple", "its occlusion is not labelled as simple")
            else:
                yield attempt(name, _read_sample, name, panorama, selection)


def _read_nearby(root: Path, name: str, code: str) -> Any:
    file = find_nearby(root, name)
    if file is None:
        raise DatasetError(code, f"this needs ZInD's {name}, in or above the folder", root)
    return read_json(file, FILE_LIMIT_BYTES, DatasetError)


def homes_in_splits(root: Path, splits: tuple[str, ...]) -> set[str] | None:
    if not splits:
        return None
    document = {"homes": _read_nearby(root, _PARTITION, "no_such_split")}
    homes = parse(_Partition, document, _PARTITION).homes
    return {home for split in splits for home in homes.get(split, [])}


def _simple_panoramas(root: Path) -> set[tuple[str, str]]:
    """(home, `pano_N`) pairs: the keys' rooms need not match the photos' names."""
    document = {"panoramas": _read_nearby(root, _SIMPLICITY, "no_such_subset")}
    labels = parse(_Simplicity, document, _SIMPLICITY).panoramas
    keys = (_SIMPLICITY_KEY.fullmatch(key[:200]) for key, simple in labels.items() if simple)
    return {(key[1], key[2]) for key in keys if key}


def panoramas_of(home: Path) -> dict[str, Panorama]:
    document = parse(_Home, read_json(home / HOME_FILE, FILE_LIMIT_BYTES, DatasetError))
    scales = document.scale_meters_per_coordinate or {}
    return {
        f"{floor}_{complete}_{partial}_{key}": Panorama(
            home, floor, complete, key, record, scales.get(floor)
        )
        for floor, complete_rooms in document.merger.items()
        for complete, partial_rooms in complete_rooms.items()
        for partial, records in partial_rooms.items()
        for key, record in records.items()
    }


def _photo_stem(record: Any, place: str) -> str:
    path = record.get("image_path") if isinstance(record, dict) else None
    return PurePosixPath(path.replace("\\", "/")).stem if isinstance(path, str) else place


def _read_sample(name: str, panorama: Panorama, selection: Selection) -> Entry:
    record = parse(ZindRecord, panorama.record)
    like_horizonnet = selection.subset == "horizonnet"
    key = f"layout_{selection.layout or ('visible' if like_horizonnet else 'raw')}"
    if panorama.record.get(key) is None:
        return dropped(name, "no_layout", f"it has no {key}")
    if like_horizonnet and record.tags != ("primary",):
        return dropped(name, "not_primary_inside_flat", "it is not primary, inside and flat")
    image = photo_in(panorama.home, record.image_path)
    if selection.subset == "simple" and image is None:
        return dropped(name, "no_photo", "its photo is absent")
    metres, scale = ASSUMED_CAMERA_HEIGHT / record.camera_height, Scale()
    if panorama.floor_scale and record.floor_plan_transformation:
        metres, scale = record.floor_plan_transformation.scale * panorama.floor_scale, TRUE_SCALE
    room, notes = zind_room(record, parse(ZindLayout, panorama.record[key]), metres)
    if selection.subset == "simple":
        clearance = room.shape.exterior.distance(shapely.Point(0, 0)) / room.camera_height
        if not room.contains_camera or clearance * ASSUMED_CAMERA_HEIGHT <= _CLEARANCE:
            return dropped(name, "camera_outside", "the camera is not 1 cm inside the room")
    layout = Layout(
        room,
        scale,
        whole_frame(image),
        PhotoReference(image),
        warnings=notes,
        name=record.label,
        tags=record.tags,
    )
    return Sample(name, layout, openings_labelled=True)


def photo_in(home: Path, typed: str) -> Path | None:
    path = PurePosixPath(typed.replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or ":" in typed or path.stem.strip(".") == "":
        raise DatasetError("bad_label", "its image_path is no file inside the home's folder")
    return home / path if is_file(home / path) else None
