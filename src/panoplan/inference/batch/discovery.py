"""Finds the photos among files and folders, and says why each other file is passed over."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePath, PurePosixPath

from PIL import Image

from panoplan.errors import PhotoError
from panoplan.exports.exporters import FORMATS
from panoplan.inference.batch.naming import LOG_NAME, RECEIPTS, TABLE_NAME, FoundPhoto, name_outputs
from panoplan.panorama.suffixes import PHOTO_SUFFIXES

REASONS = {
    "thumbnail": "a thumbnail",
    "hidden_folder": "a hidden or system folder",
    "other_file": "not a type of photo that panoplan reads",
}
HEADER_BYTES = 512
CLUTTER = "clutter"
"""Our own outputs and the system's files, which need no mention."""

_CLUTTER_NAMES = frozenset({LOG_NAME, TABLE_NAME, ".DS_Store", "Thumbs.db", "desktop.ini"})
_OUTPUT_ENDINGS = tuple(
    f".{ending}" for name, format in FORMATS.items() for ending in (name, *format.companions)
)
_SYSTEM_FOLDERS = frozenset({"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information"})
_THUMBNAIL_WORD = re.compile(r"(?<![a-z])(thumb(nail)?s?|preview|thm|tn)(?![a-z])", re.IGNORECASE)
_OWN_MARK = b"tEXtSoftware\0panoplan"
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


def find_photos(paths: Iterable[str | os.PathLike[str]], out: Path | None = None) -> Discovery:
    """The photos in `paths`, each once and in a fixed order, named for the output folder `out`.

    A file named in `paths` is taken whatever its suffix or size, unless it is one of our own
    outputs or a system file among several.
    """
    found = Discovery()
    photos: dict[Path, tuple[Path, PurePosixPath]] = {}
    listed_paths = [Path(path) for path in paths]
    for given in listed_paths:
        if os.path.isdir(given):  # noqa: PTH112 (Path.is_dir raises where access is denied.)
            listed = list(_walk(given, PurePosixPath(), frozenset(), found))
            if not listed:
                found.errors.append(PhotoError("no_photos", "this folder holds no photos", given))
        elif len(listed_paths) > 1 and _came_with_a_wildcard(given):
            found.passed_over.append(PassedOver(given, "other_file"))
            continue
        elif os.path.lexists(given):
            listed = [(given, PurePosixPath(given.name))]
        else:
            found.errors.append(PhotoError("file_not_found", "no such file or folder", given))
            continue
        real_folders = {folder: folder.resolve() for folder in {path.parent for path, _ in listed}}
        for path, relative in listed:
            photos.setdefault(real_folders[path.parent] / path.name, (path, relative))
    found.photos.extend(name_outputs(list(photos.values()), out))
    return found


def reason_in_name(relative: PurePath) -> str | None:
    """Why a file at this place in a folder is no photo, as far as its name tells."""
    name, folders = relative.name, relative.parts[:-1]
    if RECEIPTS in folders or name in _CLUTTER_NAMES or name.startswith(("._", ".panoplan")):
        return CLUTTER
    if any(map(_is_hidden_folder, folders)):
        return "hidden_folder"
    if relative.suffix.lower() in PHOTO_SUFFIXES:
        return None
    return CLUTTER if name.endswith(_OUTPUT_ENDINGS) else "other_file"


def reason_in_header(path: Path, relative: PurePath) -> str | None:
    """Why an image in a folder is no photo. A damaged one is kept, to be refused with its cause."""
    if os.path.exists(path) and not path.is_file():  # noqa: PTH110 (Path.exists may raise.)
        return "other_file"  # Opening a pipe or a device would wait for ever.
    if is_own_image(path):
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


def is_own_image(path: Path) -> bool:
    """Whether panoplan made this PNG, which then says so ahead of its pixels."""
    if path.suffix.lower() != ".png":
        return False
    try:
        with path.open("rb") as file:
            return _OWN_MARK in file.read(HEADER_BYTES)
    except OSError:
        return False


def _came_with_a_wildcard(path: Path) -> bool:
    return path.is_file() and (reason_in_name(PurePath(path.name)) == CLUTTER or is_own_image(path))


def _is_hidden_folder(name: str) -> bool:
    return name.startswith(".") or name in _SYSTEM_FOLDERS


def _walk(
    folder: Path, relative: PurePosixPath, above: frozenset[Path], found: Discovery
) -> Iterator[tuple[Path, PurePosixPath]]:
    real = folder.resolve()
    if real in above:  # A link back up the tree.
        return
    try:
        with os.scandir(folder) as scan:
            entries = sorted(scan, key=lambda entry: entry.name)
    except OSError as error:
        cause = f"this folder can't be listed ({error.strerror})"
        found.errors.append(PhotoError("unreadable_file", cause, folder))
        return
    for entry in entries:
        path, place = folder / entry.name, relative / entry.name
        if not os.path.isdir(entry):  # noqa: PTH112 (DirEntry.is_dir raises on a looping link.)
            reason = reason_in_name(place) or reason_in_header(path, place)
        elif _is_hidden_folder(entry.name):
            reason = CLUTTER if entry.name == RECEIPTS else "hidden_folder"
        else:
            yield from _walk(path, place, above | {real}, found)
            continue
        if reason is None:
            yield path, place
        elif reason != CLUTTER:
            found.passed_over.append(PassedOver(path, reason))
