"""Keeping a photo that was dropped on the page, under a safe name that replaces nothing."""

import itertools
import re
from pathlib import Path, PureWindowsPath

from panoplan.errors import PhotoError
from panoplan.panorama.suffixes import PHOTO_SUFFIXES
from panoplan.system.files import write_atomic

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


def keep_photo(folder: Path, name: str, data: bytes) -> Path:
    """The photo's path in `folder`. The same photo dropped twice is kept once."""
    stem, suffix = safe_name(name)
    numbered = (f"{stem}-{number}" for number in itertools.count(2))
    for candidate in itertools.chain([stem], numbered):
        path = folder / f"{candidate}{suffix}"
        if path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data:
            break
        if not path.exists() and not path.is_symlink() and not path.with_suffix(".json").exists():
            write_atomic(path, data)
            break
    return path
