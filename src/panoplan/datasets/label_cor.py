"""HorizonNet's folders, `img/NAME.png` beside `label_cor/NAME.txt`.

PanoContext, Stanford 2D-3D and AtlantaLayout are handed round in this form.
"""

from collections.abc import Iterator
from pathlib import Path

from panoplan.datasets.corner_list import read_corners, room_from_corners
from panoplan.datasets.folders import (
    files_under,
    photos_by_stem,
    relative_name,
    walk,
    whole_frame,
)
from panoplan.datasets.sample import Entry, Sample, Selection, Skipped, attempt
from panoplan.errors import DatasetError

LABELS, PHOTOS = "label_cor", "img"
SPLIT_FOLDERS = {"train": ("train",), "val": ("valid", "val"), "test": ("test",)}
_SOURCES = {"pano_": "panocontext", "camera_": "stanford"}


def split_folder(root: Path, split: str | None) -> Path:
    """The subfolder named after a split."""
    if split is None or root.name in SPLIT_FOLDERS[split]:
        return root
    for name in SPLIT_FOLDERS[split]:
        if (root / name).is_dir():
            return root / name
    raise DatasetError("no_such_split", f"it has no folder for the {split} split", root)


def read_label_cor(root: Path, selection: Selection) -> Iterator[Entry]:
    root = split_folder(root.parent if root.name == LABELS else root, selection.split)
    for folder, subfolders, _ in walk(root):
        if LABELS in subfolders:
            subfolders[:] = [name for name in subfolders if name not in (LABELS, PHOTOS)]
            yield from _read_folder(folder, root, selection)


def _read_folder(folder: Path, root: Path, selection: Selection) -> Iterator[Entry]:
    photos = {
        relative_name(photo, folder / PHOTOS): photo
        for each, _, _ in walk(folder / PHOTOS)
        for photo in photos_by_stem(each).values()
    }
    prefix = "" if folder == root else f"{folder.relative_to(root).as_posix()}/"
    for label in files_under(folder / LABELS, ".txt"):
        key = relative_name(label, folder / LABELS)
        image = photos.pop(key, None)
        yield attempt(prefix + key, _read_sample, prefix + key, label, image, selection)
    for key in sorted(photos):
        yield Skipped(prefix + key, "no_label", "the photo has no label file")


def _read_sample(name: str, label: Path, image: Path | None, selection: Selection) -> Sample:
    frame = whole_frame(image)
    corners = read_corners(label, frame, selection.label_width)
    tags = tuple(tag for start, tag in _SOURCES.items() if label.name.startswith(start))
    return Sample(name, image, room_from_corners(corners), tags, frame, corner_pixels=corners)
