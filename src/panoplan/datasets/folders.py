"""Finding labels and their photos on disk."""

from pathlib import Path

from panoplan.errors import DatasetError, PhotoError
from panoplan.geometry.frame import PhotoFrame
from panoplan.panorama.containers import open_header
from panoplan.panorama.suffixes import PHOTO_SUFFIXES
from panoplan.system.folders import walk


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
