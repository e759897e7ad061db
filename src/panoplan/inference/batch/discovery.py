"""Finds the photos among files and folders, and says why each other file is passed over."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath, PurePosixPath

from PIL import Image

from panoplan.errors import PhotoError
from panoplan.exports.exporters import FORMATS
from panoplan.exports.own_pictures import is_own_picture
from panoplan.inference.batch.matching import match, saved_near
from panoplan.inference.batch.naming import FoundPhoto, name_photos
from panoplan.inference.batch.saved_layouts import SavedLayout
from panoplan.panorama.suffixes import PHOTO_SUFFIXES
from panoplan.system.files import StrPath, is_folder, real_path
from panoplan.system.folders import NOTES_FOLDER, is_hidden_folder, place_order, walk

Listed = tuple[Path, PurePosixPath]
"""A photo, and its place in the folder that was named."""

REASONS = {
    "thumbnail": "a thumbnail",
    "hidden_folder": "a hidden or system folder",
    "other_file": "not a type of photo that panoplan reads",
}
LOG_NAME = "panoplan-log.jsonl"
TABLE_NAME = "panoplan-results.parquet"
CLUTTER = "clutter"
"""Our own outputs and the system's files, which need no mention."""

_CLUTTER_NAMES = frozenset({LOG_NAME, TABLE_NAME, ".DS_Store", "Thumbs.db", "desktop.ini"})
_OUTPUT_ENDINGS = tuple(
    f".{ending}" for name, format in FORMATS.items() for ending in (name, *format.companions)
)
_THUMBNAIL_WORD = re.compile(r"(?<![a-z])(thumb(nail)?s?|preview|thm|tn)(?![a-z])", re.IGNORECASE)
_THUMBNAIL_BYTES = 60_000  # Larger files are opened only if their name says thumbnail.


@dataclass(frozen=True)
class PassedOver:
    path: Path
    code: str

    @property
    def reason(self) -> str:
        return REASONS.get(self.code, self.code)


@dataclass(frozen=True)
class Discovery:
    photos: list[FoundPhoto] = field(default_factory=list)
    passed_over: list[PassedOver] = field(default_factory=list)
    errors: list[PhotoError] = field(default_factory=list)
    """Paths that are missing, and folders that can't be listed or hold no photo."""


def find_photos(paths: Iterable[StrPath], out: Path) -> Discovery:
    """The photos in `paths`, each once and in a fixed order, named for the output folder `out`."""
    found, given = Discovery(), [Path(path) for path in paths]
    found.photos.extend(name_listed(list_photos(given, found), given, out))
    return found


def name_listed(listed: Sequence[Listed], given: Iterable[Path], out: Path) -> list[FoundPhoto]:
    saved = saved_for(listed, given, out)
    return name_photos(listed, match([photo for photo, _ in listed], saved), saved, out)


def saved_for(listed: Sequence[Listed], given: Iterable[Path], out: Path) -> list[SavedLayout]:
    """The layouts that may be these photos', or hold their names in `out`."""
    roots = list(filter(is_folder, given)) if listed else []
    outs = [out / folder for folder in sorted({place.parent for _, place in listed})]
    outs += (folder for folder, _, _ in (walk(out) if roots else ()))
    return saved_near([photo for photo, _ in listed], roots, outs)


def list_photos(paths: Sequence[Path], found: Discovery) -> list[Listed]:
    """The photos in `paths`, each once. What else there is goes into `found`.

    A file named in `paths` is taken whatever its suffix or size, unless it is one of our own
    outputs or a system file among several.
    """
    photos: dict[Path, Listed] = {}
    for given in paths:
        if is_folder(given):
            listed = _photos_in(given, found)
            if not listed:
                found.errors.append(PhotoError("no_photos", "this folder holds no photos", given))
        elif len(paths) > 1 and _came_with_a_wildcard(given):
            found.passed_over.append(PassedOver(given, "other_file"))
            continue
        elif os.path.lexists(given):
            listed = [(given, PurePosixPath(given.name))]
        else:
            found.errors.append(PhotoError("file_not_found", "no such file or folder", given))
            continue
        real_folders = {folder: real_path(folder) for folder in {path.parent for path, _ in listed}}
        for path, relative in listed:
            photos.setdefault(real_folders[path.parent] / path.name, (path, relative))
    return list(photos.values())


def reason_in_name(relative: PurePath) -> str | None:
    """Why a file at this place in a folder is no photo, as far as its name tells."""
    name, folders = relative.name, relative.parts[:-1]
    if NOTES_FOLDER in folders or name in _CLUTTER_NAMES or name.startswith(("._", ".panoplan")):
        return CLUTTER
    if any(map(is_hidden_folder, folders)):
        return "hidden_folder"
    if relative.suffix.lower() in PHOTO_SUFFIXES:
        return None
    return CLUTTER if name.endswith(_OUTPUT_ENDINGS) else "other_file"


def reason_in_header(path: Path, relative: PurePath) -> str | None:
    """Why an image in a folder is no photo. A damaged one is kept, to be refused with its cause."""
    if os.path.exists(path) and not path.is_file():  # noqa: PTH110 (Path.exists may raise.)
        return "other_file"  # Opening a pipe or a device would wait for ever.
    if is_own_picture(path):
        return CLUTTER
    called_thumbnail = bool(_THUMBNAIL_WORD.search(str(relative)))
    try:
        if not called_thumbnail and path.stat().st_size > _THUMBNAIL_BYTES:
            return None
        with Image.open(path) as image:
            width, height = image.size
    except Exception:  # Pillow's plug-ins raise many types.
        return None
    small_panorama = width < 512 and abs(width - 2 * height) <= 2
    largest = 1023 if called_thumbnail else 256
    return "thumbnail" if small_panorama or max(width, height) <= largest else None


def _came_with_a_wildcard(path: Path) -> bool:
    return path.is_file() and (
        reason_in_name(PurePath(path.name)) == CLUTTER or is_own_picture(path)
    )


def _photos_in(root: Path, found: Discovery) -> list[Listed]:
    def pass_over_hidden(folder: Path) -> None:
        if folder.name != NOTES_FOLDER:
            found.passed_over.append(PassedOver(folder, "hidden_folder"))

    def report(error: OSError) -> None:
        cause = f"this folder can't be listed ({error.strerror})"
        found.errors.append(PhotoError("unreadable_file", cause, error.filename))

    photos = []
    for folder, _, names in walk(root, pass_over_hidden, report, hidden_files=True):
        inside = PurePosixPath(folder.relative_to(root).as_posix())
        for name in names:
            path, place = folder / name, inside / name
            reason = reason_in_name(place) or reason_in_header(path, place)
            if reason is None:
                photos.append((path, place))
            elif reason != CLUTTER:
                found.passed_over.append(PassedOver(path, reason))
    return sorted(photos, key=lambda photo: place_order(photo[1]))
