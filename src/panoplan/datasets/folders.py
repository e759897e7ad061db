"""Finding labels and their photos on disk."""

import os
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from panoplan.geometry.frame import PhotoFrame
from panoplan.panorama.suffixes import PHOTO_SUFFIXES


def walk(root: Path) -> Iterator[tuple[Path, list[str], list[str]]]:
    """Each folder with its subfolders and files, sorted and without hidden ones.

    Links to folders are followed, since datasets are often assembled from them, but only once.
    """
    seen: set[Path] = set()
    for name, folders, files in os.walk(root, followlinks=True):
        folder = Path(name)
        if (real := folder.resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(each for each in folders if not each.startswith((".", "__MACOSX")))
        yield folder, folders, sorted(each for each in files if not each.startswith("."))


def files_under(root: Path, suffix: str) -> Iterator[Path]:
    for folder, _, files in walk(root):
        yield from (folder / name for name in files if name.lower().endswith(suffix))


def photos_by_stem(folder: Path) -> dict[str, Path]:
    """The photos directly in a folder. A JPEG wins over a PNG, which may be our own overlay."""
    if not folder.is_dir():
        return {}
    photos = (path for path in folder.iterdir() if path.suffix.lower() in PHOTO_SUFFIXES)
    ordered = sorted(photos, key=lambda path: (path.suffix.lower() != ".png", path.name))
    return {path.stem: path for path in ordered}


def relative_name(path: Path, root: Path) -> str:
    return path.relative_to(root).with_suffix("").as_posix()


def whole_frame(image: Path | None) -> PhotoFrame:
    """The frame of a level, uncropped photo; 1024×512 when its size is unknown."""
    if image is None:
        return PhotoFrame.whole()
    try:
        with Image.open(image) as opened:
            return PhotoFrame.whole(*opened.size)
    except (OSError, Image.DecompressionBombError):
        # The label may be sound, and whoever decodes the photo will name its fault.
        return PhotoFrame.whole()
