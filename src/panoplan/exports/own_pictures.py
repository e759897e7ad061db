"""Telling the pictures that panoplan drew from photos."""

import re
from pathlib import Path

from panoplan.panorama.suffixes import PHOTO_SUFFIXES
from panoplan.system.files import is_file

_HEADER_BYTES = 512
# A PNG's Software text, or a JPEG's comment.
_MARK = re.compile(rb"tEXtSoftware\0panoplan|\xff\xfe\0[\n\x0b]panoplan")


def is_own_picture(path: Path) -> bool:
    """Whether the picture says, ahead of its pixels, that panoplan made it."""
    if path.suffix.lower() not in (".png", ".jpg") or not is_file(path):
        return False
    try:
        with path.open("rb") as file:
            return bool(_MARK.search(file.read(_HEADER_BYTES)))
    except OSError:
        return False


def may_be_photo(path: Path) -> bool:
    return path.suffix.lower() in PHOTO_SUFFIXES and is_file(path) and not is_own_picture(path)
