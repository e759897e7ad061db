"""MatterportLayout's JSON, which PanoAnnotator, DuLa-Net and LGT-Net also write."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from pydantic import Field

from panoplan.datasets.documents import Document, Number, Positive, parse, without_repeats
from panoplan.datasets.folders import find_nearby, photos_by_stem, relative_name, whole_frame
from panoplan.datasets.sample import LABEL_LIMIT_BYTES, Entry, Sample, Selection, Skipped, attempt
from panoplan.errors import DatasetError
from panoplan.geometry.polygon import as_clockwise
from panoplan.geometry.room import MAX_CORNERS, Room
from panoplan.layout.layout import Layout, PhotoReference
from panoplan.system.files import read_json, read_text
from panoplan.system.folders import files_under

POINTS_KEY = "layoutPoints"
LABEL_FOLDERS = ("label_data", "label")
_PHOTO_FOLDERS = ("image", "img", "images")


class _Point(Document):
    xyz: tuple[Number, Number, Number]


class _Points(Document):
    points: list[_Point] = Field(min_length=3, max_length=MAX_CORNERS)


class _Wall(Document):
    ends: tuple[int, int] = Field(alias="pointsIdx")


class _Walls(Document):
    walls: list[_Wall] = Field([], max_length=MAX_CORNERS)


class _Label(Document):
    camera_height: Positive = Field(alias="cameraHeight")
    room_height: Positive = Field(alias="layoutHeight")
    points: _Points = Field(alias="layoutPoints")
    walls: _Walls = Field(_Walls(walls=[]), alias="layoutWalls")


def room_from_matterport(document: object, drop_repeats: bool = False) -> Room:
    label = parse(_Label, document)
    # The file's y is up and -z forward. Its y is arbitrary in many files, and is never used.
    plan = np.array([(each.xyz[0], -each.xyz[2]) for each in label.points.points])
    plan = plan[_walk_order(label.walls.walls, len(plan))]
    plan = without_repeats(plan) if drop_repeats else plan
    return Room(as_clockwise(plan), label.camera_height, label.room_height)


def _walk_order(walls: list[_Wall], count: int) -> list[int]:
    """The points in the order that the walls join them. Walls name list positions, not ids."""
    if not walls:
        return list(range(count))
    following = dict(wall.ends for wall in walls)
    order = [0]
    for _ in range(count):
        order.append(following.get(order[-1], -1))
    if order.pop() != 0 or sorted(order) != list(range(count)) or len(walls) != count:
        raise DatasetError("bad_label", "its walls don't join its points into one loop")
    return order


def read_matterport(root: Path, selection: Selection) -> Iterator[Entry]:
    home = root.parent if root.is_file() else root
    home = home.parent if home.name in LABEL_FOLDERS else home
    top = next((root / name for name in LABEL_FOLDERS if (root / name).is_dir()), root)
    labels = {
        relative_name(label, top).removesuffix("_label"): label
        for label in files_under(top, ".json")
    }
    folders = [*{label.parent for label in labels.values()}, *(home / it for it in _PHOTO_FOLDERS)]
    photos = {folder: photos_by_stem(folder) for folder in folders}
    for name in _listed(root, selection.splits) if selection.splits else labels:
        if name not in labels:
            yield Skipped(name, "no_label", "the split lists it, but it has no label file")
            continue
        places = [labels[name].parent, *(home / each for each in _PHOTO_FOLDERS)]
        found = (photos[place].get(name.rpartition("/")[2]) for place in places)
        yield attempt(name, _read_sample, name, labels[name], next(filter(None, found), None))


def _listed(root: Path, splits: tuple[str, ...]) -> list[str]:
    """The names in the split files, whose lines are `<scan> <pano>`."""
    names: list[str] = []
    for split in splits:
        choices = f"data_list/mp3d_{split}.txt", f"split/{split}.txt"
        file = find_nearby(root, *choices)
        if file is None:
            raise DatasetError("no_such_split", f"it has neither {' nor '.join(choices)}", root)
        lines = read_text(file, 16 * LABEL_LIMIT_BYTES, DatasetError).splitlines()
        words = (re.findall(r"[^\s,;\"]+", line.partition("#")[0]) for line in lines)
        names += ["_".join(each) for each in words if each]
    return list(dict.fromkeys(names))


def _read_sample(name: str, label: Path, image: Path | None) -> Sample:
    room = room_from_matterport(read_json(label, LABEL_LIMIT_BYTES, DatasetError))
    return Sample(name, Layout(room, frame=whole_frame(image), photo=PhotoReference(image)))
