"""The name that a photo's file gives its room."""

import re
import unicodedata
from pathlib import PurePath

from panoplan.system.files import StrPath

_LONGEST = 80
_IDENTIFIER = re.compile(
    r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"  # A UUID
    r"|\d{4}[-_.]\d\d[-_.]\d\d(( at |[-_ T])\d\d?[-_.:]\d\d([-_.:]\d\d)?( ?[ap]m)?)?"  # A time
    r"|^(?-i:[A-Z]{2,3})_+\d{3,}(_\d+)*"  # A camera's initials and its count
    r"|\(\d+\)|~\d+$",  # A second copy
    re.IGNORECASE,
)
_SERIAL = re.compile(r"\d{4}|\d[a-z]+\d|^[a-z]{1,2}\d{2,}$|^v\d+$|^\d+k$|^360$", re.IGNORECASE)
# What cameras, phones and photo editors call their files.
_MACHINE_WORDS = frozenset(
    """
    camera capture cimg copy dcim dji download dsc dscf dscn edit edited equi equirect
    equirectangular er export exported file final foto frame gopr gopro hdr image images img insta
    jpeg jpg merged mvimg original output pano panorama photo photosphere pic pict picture png
    pureshot pxl qoocam raw render rgb ricoh sample scan screenshot shot sphere stitch stitched
    sweep temp test theta tmp unnamed untitled upload vid whatsapp
    """.split()  # noqa: SIM905
)


def name_from_file(path: StrPath | None) -> str | None:
    """`Living room` for `02_living-room.JPG`. None for what a machine chose, as `R0010011.JPG`."""
    stem = unicodedata.normalize("NFC", PurePath(path).stem) if path else ""
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in stem):
        return None
    stem = _IDENTIFIER.sub(" ", stem)
    # Beside spaces, a hyphen is spelling, as in `Walk-in closet`.
    separators = r"[\s_]+" if " " in stem.strip() else r"[\s_.-]+"
    words: list[str] = []
    numbers_a_word = False
    for word in re.split(separators, stem):
        word = word.strip("-.,")
        if _is_machines(word):
            numbers_a_word = False
        elif _is_word(word) or (word and numbers_a_word):
            words.append(word)
            numbers_a_word = True
        elif len(word) == 1 and word.isalpha():
            words.append(word)
    name = " ".join(words)
    if not any(map(_is_word, words)) or name.casefold() == "room" or len(name) > _LONGEST:
        return None
    return name[0].upper() + name[1:]


def _is_machines(word: str) -> bool:
    return bool(_SERIAL.search(word)) or word.casefold().rstrip("0123456789-") in _MACHINE_WORDS


def _is_word(word: str) -> bool:
    letters = [letter for letter in word if letter.isalpha()]
    return len(letters) > 1 or any(unicodedata.east_asian_width(it) == "W" for it in letters)
