"""Gives each photo an output name of its own, which it keeps from run to run.

The name is the photo's place in its folder, less the suffix. Where that is taken, also in another
case or Unicode form, `room` is followed by `room~2`, `room~3` and so on.
"""

import filecmp
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from panoplan.errors import LayoutError
from panoplan.layout.layout_file import MAX_LAYOUT_BYTES
from panoplan.system.files import read_json

LOG_NAME = "panoplan-log.jsonl"
TABLE_NAME = "panoplan-results.parquet"
RECEIPTS = ".panoplan"
DETOUR = ".panoplan"
"""Follows the name of an output that would otherwise land on a photo: `room.panoplan.png`."""

_RECEIPT_SUFFIX = ".receipt"
_LONGEST_STEM = 228  # Bytes. With our longest ending, that is within the usual limit of 255.
_NUMBER = re.compile(r"~\d+$")


@dataclass(frozen=True, slots=True)
class FoundPhoto:
    path: Path
    name: str
    """Its outputs are `OUT/<name>.<format>`. Subfolders are separated by `/`."""


def receipt_path(base: Path) -> Path:
    """Where a batch notes what it wrote to `<base>.<format>`."""
    return base.parent / RECEIPTS / (base.name + _RECEIPT_SUFFIX)


def name_outputs(
    photos: Sequence[tuple[Path, PurePosixPath]], out: Path | None
) -> list[FoundPhoto]:
    """Names for (photo, its place in the input folder) pairs, given what `out` already holds."""
    owners: dict[str, Path | None] = {}
    if out is not None:
        for folder in {relative.parent for _, relative in photos}:
            owners |= _owners(out, folder)
    plain = [_plain_name(relative) for _, relative in photos]
    names = _earlier_names([path for path, _ in photos], plain, owners)
    # A layout whose photo is gone no longer holds its name.
    held = (name for name, owner in owners.items() if owner is None or os.path.lexists(owner))
    taken = {*map(_fold, held), *map(_fold, names.values())}
    waiting = sorted(set(range(len(photos))) - set(names), key=lambda index: photos[index][::-1])
    for index in waiting:
        key = _fold(plain[index])
        # The picture of `room.depth` would land on the depth map of `room`.
        if key not in taken and not key.endswith((".depth", ".texture", DETOUR)):
            names[index] = plain[index]
            taken.add(key)
    tried: Counter[str] = Counter()
    for index in waiting:
        while index not in names:
            tried[_fold(plain[index])] += 1
            name = f"{plain[index]}~{tried[_fold(plain[index])] + 1}"
            if _fold(name) not in taken:
                names[index] = name
                taken.add(_fold(name))
    return [FoundPhoto(path, names[index]) for index, (path, _) in enumerate(photos)]


def _plain_name(relative: PurePosixPath) -> str:
    stem = relative.stem
    while len(os.fsencode(stem)) > _LONGEST_STEM:
        stem = stem[:-1]
    return str(relative.parent / (stem if stem.strip(".") else "photo"))  # `..` would leave OUT.


def _fold(name: str) -> str:
    """Equal for any two names that some file system takes for the same."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", name).casefold())


def family(path: PurePosixPath) -> str:
    """Equal for the photos, layouts and receipts that compete for one name."""
    folder = path.parent.parent if path.parent.name == RECEIPTS else path.parent
    return _fold(_NUMBER.sub("", _plain_name(folder / path.name)))


def _owners(out: Path, folder: PurePosixPath) -> dict[str, Path | None]:
    """The photo that each layout in one output folder belongs to; None for other people's JSON."""
    owners: dict[str, Path | None] = {}
    real = (out / folder).resolve()
    # A receipt stands in for the layout where JSON is not among the formats.
    for file in [*real.glob("*.json"), *real.glob(f"{RECEIPTS}/*{_RECEIPT_SUFFIX}")]:
        if str(folder / file.stem) in owners:
            continue
        try:
            document = read_json(file, MAX_LAYOUT_BYTES)
            if not isinstance(document, dict) or "floor_polygon" not in document:
                owners[str(folder / file.stem)] = None
            else:
                photo = os.path.normpath(real / document["photo"]["path"])
                owners[str(folder / file.stem)] = Path(photo)
        except (LayoutError, LookupError, TypeError):
            continue  # Damaged, or of no known photo: whoever gets the name looks after it.
    return owners


def _earlier_names(
    paths: list[Path], plain: list[str], owners: dict[str, Path | None]
) -> dict[int, str]:
    """For each photo that already has a layout, that layout's name."""
    offers: dict[tuple[str, str], dict[Path, str]] = {}
    for name, owner in sorted(owners.items(), reverse=True):
        if owner is not None:
            for stem in {name, _NUMBER.sub("", name)}:
                offers.setdefault((stem, _fold(owner.name)), {})[owner] = name
    names: dict[int, str] = {}
    used: set[str] = set()
    real_folders = {folder: folder.resolve() for folder in {path.parent for path in paths}}
    for exact in (True, False):
        for index, path in enumerate(paths):
            if index in names:
                continue
            offered = offers.get((plain[index], _fold(path.name)), {})
            real = real_folders[path.parent] / path.name
            for owner in [real] if exact else offered:
                name = offered.get(owner, "")
                if name and name not in used and (exact or _moved_or_copied(owner, path)):
                    names[index] = name
                    used.add(name)
                    break
    return names


def _moved_or_copied(earlier: Path, path: Path) -> bool:
    try:
        return earlier.samefile(path) or filecmp.cmp(earlier, path, shallow=False)
    except OSError:
        return earlier.name == path.name and not os.path.lexists(earlier)
