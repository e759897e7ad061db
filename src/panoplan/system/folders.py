"""Walking folders, in the order in which people count."""

import os
import re
import stat
from collections.abc import Callable, Iterator
from pathlib import Path, PurePath

from panoplan.system.files import StrPath, is_file, real_path

NOTES_FOLDER = ".panoplan"
"""Beside outputs and photos: what panoplan needs to remember about them."""

_SYSTEM_FOLDERS = frozenset({"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information"})
_NUMBER = re.compile(r"([0-9]+)")


def counting_order(name: str) -> tuple[list[str | int], str]:
    """A sort key that puts `room2` before `Room10`."""
    parts = _NUMBER.split(name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def place_order(place: PurePath) -> list[tuple[list[str | int], str]]:
    """The same for a file's place in a folder. Its suffix counts last."""
    return [counting_order(part) for part in (*place.parent.parts, place.stem, place.suffix)]


def is_hidden_folder(name: str) -> bool:
    return name.startswith(".") or name in _SYSTEM_FOLDERS


def is_writable(folder: Path) -> bool:
    """A folder that is marked read-only counts as such for an administrator too."""
    return os.access(folder, os.W_OK) and bool(folder.stat().st_mode & stat.S_IWUSR)


def walk(
    root: StrPath,
    on_hidden: Callable[[Path], object] | None = None,
    on_error: Callable[[OSError], object] | None = None,
    hidden_files: bool = False,
) -> Iterator[tuple[Path, list[str], list[str]]]:
    """As `os.walk`, sorted, and without hidden folders, which go to `on_hidden`.

    Links to folders are followed, since collections are often assembled from them, but only once.
    """
    seen: set[Path] = set()
    for name, folders, files in os.walk(root, onerror=on_error, followlinks=True):
        folder = Path(name)
        if (real := real_path(folder)) in seen:
            folders.clear()
            continue
        seen.add(real)
        if on_hidden:
            for hidden in sorted(filter(is_hidden_folder, folders)):
                on_hidden(folder / hidden)
        folders[:] = sorted(child for child in folders if not is_hidden_folder(child))
        yield folder, folders, sorted(file for file in files if hidden_files or file[0] != ".")


def files_under(root: Path, suffix: str, apart_from: Path | None = None) -> Iterator[Path]:
    """The visible files whose names end so, in any case. `root` may itself be one.

    The subfolder `apart_from` is left out.
    """
    if is_file(root) and root.name.lower().endswith(suffix):
        yield root
    left_out = apart_from and real_path(apart_from)
    for folder, folders, files in walk(root):
        if left_out:
            folders[:] = [child for child in folders if real_path(folder / child) != left_out]
        yield from (folder / name for name in files if name.lower().endswith(suffix))
