"""Gives each input a name of its own for its outputs.

The name is the input's place in its folder, less the suffix. Where that is taken, also in another
case or Unicode form, `room` is followed by `room~2`, `room~3` and so on.
"""

import itertools
import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import PurePosixPath

from panoplan.exports.exporters import FORMATS

_LONGEST_STEM = 228  # Bytes. With our longest ending, that is within the usual limit of 255.
_NUMBER = re.compile(r"~\d+$")
HOME_PIECE = r"(-\d+|\.photo-.+)?"
"""What follows a home's name in the file of one storey or one photo."""
_HOME = re.compile(f"home{HOME_PIECE}")
_ENDINGS = [ending for name, format in FORMATS.items() for ending in (name, *format.companions)]
# The picture of `room.depth` would land on the depth map of `room`.
_INNER_ENDINGS = tuple(f".{ending.rpartition('.')[0]}" for ending in _ENDINGS if "." in ending)
_SPARE = re.compile(r"\.panoplan\d*$")


def plain_name(relative: PurePosixPath) -> str:
    stem = relative.stem
    while len(os.fsencode(stem)) > _LONGEST_STEM:
        stem = stem[:-1]
    return str(relative.parent / (stem if stem.strip(".") else "photo"))  # `..` would leave OUT.


def fold(name: str) -> str:
    """Equal for any two names that some file system takes for the same."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", name).casefold())


def family(name: str) -> str:
    """Equal for `room`, `Room` and `room~2`."""
    return fold(_NUMBER.sub("", name))


def name_of_output(file: str) -> str:
    """`room` for `room.depth.png` and for `room.panoplan.svg`."""
    return _SPARE.sub("", file.removesuffix(f".{ending_of(file)}"))


def ending_of(file: str) -> str:
    """The longest of our endings that a file's name has, or nothing."""
    return max((ending for ending in _ENDINGS if file.endswith(f".{ending}")), key=len, default="")


def is_homes(name: str) -> bool:
    """Whether a home's files have this name: `home`, or `home-2` for a storey."""
    return bool(_HOME.fullmatch(fold(name)))


def numbered(name: str) -> Iterator[str]:
    return (f"{name}~{number}" for number in itertools.count(2))


def free_names(
    wishes: Sequence[str],
    taken: Iterable[str] = (),
    reserved: Callable[[str], bool] = lambda name: False,
) -> list[str]:
    """A name for each wish, the earlier first. None is `taken` or `reserved`."""
    used = set(map(fold, taken))
    names: dict[int, str] = {}
    for index, wish in enumerate(wishes):
        key = fold(wish)
        if not (key in used or key.endswith(_INNER_ENDINGS) or _SPARE.search(key) or reserved(key)):
            names[index] = wish
            used.add(key)
    numbers: dict[str, Iterator[int]] = {}
    for index, wish in enumerate(wishes):
        while index not in names:
            name = f"{wish}~{next(numbers.setdefault(fold(wish), itertools.count(2)))}"
            if fold(name) not in used:
                names[index] = name
                used.add(fold(name))
    return [names[index] for index in range(len(wishes))]
