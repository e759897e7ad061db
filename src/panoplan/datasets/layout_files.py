"""Our own format: layout files that lie beside their photos or refer to them."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from panoplan.datasets.folders import photos_by_stem, relative_name, walk
from panoplan.datasets.label_cor import split_folder
from panoplan.datasets.sample import Entry, Sample, Selection, attempt
from panoplan.formats.layout_file import read_layout


def read_layout_files(root: Path, selection: Selection) -> Iterator[Entry]:
    entries = list(_entries(split_folder(root, selection.split)))
    # The format can't tell "no openings" from "openings not labelled", but a whole dataset can.
    labelled = any(isinstance(each, Sample) and each.room.openings for each in entries)
    for each in entries:
        yield replace(each, openings_labelled=labelled) if isinstance(each, Sample) else each


def _entries(root: Path) -> Iterator[Entry]:
    if root.is_file():
        yield attempt(root.stem, _read_sample, root.stem, root, photos_by_stem(root.parent))
    for folder, _, files in walk(root):
        labels = [folder / name for name in files if name.lower().endswith(".json")]
        photos = photos_by_stem(folder) if labels else {}
        for label in labels:
            name = relative_name(label, root)
            yield attempt(name, _read_sample, name, label, photos)


def _read_sample(name: str, label: Path, photos: dict[str, Path]) -> Sample:
    record = read_layout(label)
    image = record.photo.path
    if image is None or not image.is_file():
        beside = photos.get(label.stem)
        # `predict` puts an overlay named <stem>.png here, which must not pass for a moved photo.
        same_kind = image is None or (beside is not None and beside.name == image.name)
        image = beside if same_kind else None
    return Sample(name, image, record.room, record.tags, record.frame, record.scale)
