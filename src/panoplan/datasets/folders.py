"""Finding labels and their photos on disk."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from panoplan.errors import DatasetError, PhotoError
from panoplan.geometry.frame import PhotoFrame
from panoplan.panorama.containers import open_header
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
    """The files whose names end so, in any case. `root` may itself be one."""
    if root.is_file() and root.name.lower().endswith(suffix):
        yield root
    for folder, _, files in walk(root):
        yield from (folder / name for name in files if name.lower().endswith(suffix))


def is_file(path: Path) -> bool:
    """For a path that a label gives: `Path.is_file` raises on one that is too long or barred."""
    return os.path.isfile(path)  # noqa: PTH113


def photos_by_stem(folder: Path) -> dict[str, Path]:
    """The photos directly in a folder. A JPEG wins over a PNG, which may be our own overlay."""
    _, _, files = next(walk(folder), (folder, [], []))
    photos = (folder / name for name in files if Path(name).suffix.lower() in PHOTO_SUFFIXES)
    ordered = sorted(photos, key=lambda path: (path.suffix.lower() != ".png", path.name))
    return {path.stem: path for path in ordered}


def relative_name(path: Path, root: Path) -> str:
    return path.stem if path == root else path.relative_to(root).with_suffix("").as_posix()


def find_nearby(root: Path, *names: str) -> Path | None:
    """The first of these files in `root` or the two folders above: users often name a subfolder."""
    places = (folder / name for folder in (root, *root.parents[:2]) for name in names)
    return next((place for place in places if place.is_file()), None)


def split_folders(root: Path, splits: tuple[str, ...]) -> list[Path]:
    """The subfolders named after these splits; `root` itself for none."""
    found = []
    for split in splits:
        names = ("valid", "val", "validation") if split == "val" else (split,)
        choices = [root] if root.name in names else [root / name for name in names]
        folder = next(filter(Path.is_dir, choices), None)
        if folder is None:
            raise DatasetError("no_such_split", f"it has no folder named {names[0]}", root)
        found.append(folder)
    return found or [root]


def file_digest(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as cause:
        message = f"the photo can't be read: {cause.strerror}"
        raise DatasetError("unreadable_file", message, path) from cause


def photo_size(image: Path) -> tuple[int, int] | None:
    """From the header alone. None for a bad file: whoever decodes it will name its fault."""
    try:
        with image.open("rb") as stream:
            return open_header(stream).size
    except (OSError, PhotoError):
        return None


def whole_frame(image: Path | None) -> PhotoFrame:
    """The frame of a level, uncropped photo; 1024×512 when its size is unknown."""
    size = photo_size(image) if image else None
    return PhotoFrame.whole(*size) if size else PhotoFrame.whole()
