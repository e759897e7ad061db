"""Which photo belongs to a layout."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from panoplan.errors import PhotoError
from panoplan.exports.images import jpeg_bytes
from panoplan.layout.layout import Layout
from panoplan.panorama.loading import load_photo
from panoplan.viewer.finding import Place


def photo_digest(path: Path) -> str | None:
    """The SHA-256 of a plain file, read once for as long as the file stays as it is."""
    try:
        if not path.is_file():
            return None
        status = path.stat()
        return _digest(path, status.st_ino, status.st_mtime_ns, status.st_size)
    except OSError:
        return None


@lru_cache(maxsize=256)
def _digest(path: Path, *file_state: int) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def photo_of(record: Layout, place: Place, folders: Sequence[Path]) -> Path:
    """The file that the layout was made from, never another.

    A layout may come from someone else, so a path that it names is followed out of the opened
    folders only if the layout proves, by the hash, that it knows that file.
    """
    named, digest = record.photo.path, record.photo.sha256
    present = [path for path in (named, place.photo) if path and path.is_file()]
    for path in present:
        if digest is None:
            homes = (place.layout.parent, *folders)
            if path == place.photo or any(path.resolve().is_relative_to(it) for it in homes):
                return path
        elif photo_digest(path) == digest:
            return path
    if not present:
        cause = f"The photo {named.name} was not found" if named else "The layout names no photo"
        raise PhotoError("photo_missing", f"{cause}. Drop it on this page to see it here.")
    if digest is None:
        message = f"{present[0].name} lies outside what was opened. Open its folder too to see it."
        raise PhotoError("photo_not_opened", message)
    message = (
        f"{present[0].name} is not the photo that this layout was made from, so it is not shown."
    )
    raise PhotoError("photo_changed", message)


def photo_jpeg(path: Path, record: Layout, width: int) -> bytes:
    """The whole sphere, not levelled. The file itself, with its tags, is never sent."""
    return jpeg_bytes(load_photo(path, width=width, check=False, frame=record.frame).pixels)
