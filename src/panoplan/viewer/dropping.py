"""Keeping a photo that was dropped on the page, under a safe name that replaces nothing."""

import itertools
import os
import re
from pathlib import Path, PureWindowsPath

from panoplan.errors import PhotoError
from panoplan.panorama.identity import identify, picture_digest, stamp
from panoplan.panorama.loading import load_photo
from panoplan.panorama.suffixes import PHOTO_SUFFIXES
from panoplan.system.files import digest_of, write_atomic
from panoplan.viewer.document import Document

MAX_UPLOAD_BYTES = 200_000_000

_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*]')
_DEVICES = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")
_STEM_BYTES = 150


def safe_name(name: str) -> tuple[str, str]:
    """A stem and a suffix that every file system accepts, from a name that a browser sent."""
    given = PureWindowsPath(name)  # Splits at both kinds of slash.
    if given.suffix.lower() not in PHOTO_SUFFIXES:
        message = f"is not a photo; drop one of {', '.join(sorted(PHOTO_SUFFIXES))}"
        raise PhotoError("not_a_photo", message, given.name)
    return safe_stem(given.stem), given.suffix


def safe_stem(text: str) -> str:
    short = text.encode(errors="replace")[:_STEM_BYTES].decode(errors="ignore")
    stem = _UNSAFE.sub("_", short).strip(". ") or "room"
    return f"_{stem}" if _DEVICES.match(stem) else stem


class Upload:
    """A dropped file. Raises a PhotoError if its name is not a photo's."""

    def __init__(self, name: str, data: bytes) -> None:
        self._stem, self._suffix = safe_name(name)
        self._data = data
        self._digests = {digest_of(data), picture_digest(data)} - {None}

    def is_of(self, document: Document) -> bool:
        """Whether it is that room's photo, under whatever name and with whatever tags."""
        place, record = document.place, document.record
        known = [digest for saved in place.saved for digest in (saved.sha256, saved.picture)]
        if record:
            known += [record.photo.sha256, record.photo.picture_sha256]
        if place.photo and self._has_size(place.photo):
            known.append(identify(place.photo).sha256)
        return not self._digests.isdisjoint(known)

    def check(self, coverage: str | None) -> None:
        try:
            load_photo(self._data, coverage=coverage)
        except PhotoError as error:
            raise PhotoError(error.code, error.message, self._stem + self._suffix) from error

    def keep_in(self, folder: Path) -> Path:
        """The photo's path in `folder`. The same photo dropped twice is kept once."""
        numbered = (f"{self._stem}-{number}" for number in itertools.count(2))
        for candidate in itertools.chain([self._stem], numbered):
            path = folder / f"{candidate}{self._suffix}"
            if self._has_size(path) and identify(path).sha256 in self._digests:
                break
            if not os.path.lexists(path) and not path.with_suffix(".json").exists():
                write_atomic(path, self._data)
                break
        return path

    def _has_size(self, path: Path) -> bool:
        return (stamp(path) or (-1,))[0] == len(self._data)
