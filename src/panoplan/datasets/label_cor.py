"""HorizonNet's folders, `img/NAME.png` beside `label_cor/NAME.txt`.

PanoContext, Stanford 2D-3D and AtlantaLayout are handed round in this form.
"""

from collections.abc import Iterator
from pathlib import Path

from panoplan.datasets.corner_list import read_corners, room_from_corners
from panoplan.datasets.folders import photos_by_stem, relative_name, split_folders, whole_frame
from panoplan.datasets.sample import Entry, Sample, Selection, attempt, dropped
from panoplan.layout.layout import Layout, PhotoReference
from panoplan.system.folders import files_under, walk

LABELS, PHOTOS = "label_cor", "img"
_SOURCES = {"pano_": "panocontext", "camera_": "stanford"}


def read_label_cor(root: Path, selection: Selection) -> Iterator[Entry]:
    root = root.parent if root.name == LABELS else root
    for top in split_folders(root, selection.splits):
        homes = []
        for folder, subfolders, _ in walk(top):
            if LABELS in subfolders:
                subfolders[:] = [name for name in subfolders if name not in (LABELS, PHOTOS)]
                homes.append(folder)
        for home in homes:
            prefix = "" if home == root else f"{home.relative_to(root).as_posix()}/"
            yield from _read_folder(home / LABELS, home / PHOTOS, prefix, selection)
        if not homes:
            yield from _read_loose(top, root, selection)


def _read_folder(labels: Path, images: Path, prefix: str, selection: Selection) -> Iterator[Entry]:
    photos = {
        relative_name(photo, images): photo
        for folder, _, _ in walk(images)
        for photo in photos_by_stem(folder).values()
    }
    for label in files_under(labels, ".txt"):
        key = relative_name(label, labels)
        name = prefix + key
        yield attempt(name, _read_sample, name, label, photos.pop(key, None), selection)
    for key in sorted(photos):
        yield dropped(prefix + key, "no_label", "the photo has no label file")


def _read_loose(top: Path, root: Path, selection: Selection) -> Iterator[Entry]:
    """Corner lists that lie beside their photos, or a single one."""
    photos: dict[Path, dict[str, Path]] = {}
    for label in files_under(top, ".txt"):
        folder = label.parent.with_name(PHOTOS) if label.parent.name == LABELS else label.parent
        if folder not in photos:
            photos[folder] = photos_by_stem(folder)
        name = relative_name(label, root)
        yield attempt(name, _read_sample, name, label, photos[folder].get(label.stem), selection)


def _read_sample(name: str, label: Path, image: Path | None, selection: Selection) -> Sample:
    frame = whole_frame(image)
    corners = read_corners(label, frame, selection.label_width)
    tags = tuple(tag for start, tag in _SOURCES.items() if label.name.startswith(start))
    layout = Layout(room_from_corners(corners), frame=frame, photo=PhotoReference(image), tags=tags)
    return Sample(name, layout, corner_pixels=corners)
