"""A note in a folder of photos that leads to the output folders used with it."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from panoplan.errors import PanoplanError
from panoplan.system.files import is_file, is_folder, read_json, real_path, write_atomic
from panoplan.system.folders import NOTES_FOLDER, is_writable

DEFAULT_OUT = "out"
_NOTE = "outputs"
_MOST_LINKS = 8
_LIMIT_BYTES = 1_000_000


@dataclass(frozen=True)
class Links:
    mark: str | None = None
    """Tells the folder from another in its place, such as the next memory card."""
    outputs: tuple[Path, ...] = ()
    """The last used first."""


def read_links(folder: Path) -> Links:
    path, real = folder / NOTES_FOLDER / _NOTE, real_path(folder)
    with suppress(PanoplanError, LookupError, TypeError, ValueError):
        if is_file(path):
            note = read_json(path, _LIMIT_BYTES)
            outputs = (Path(os.path.normpath(real / place)) for place in note["outputs"])
            return Links(str(note["mark"]), tuple(outputs)[:_MOST_LINKS])
    return Links()


def link(folder: Path, out: Path, mark: str | None = None) -> bool:
    """Notes that the layouts of `folder`'s photos are in `out`. False if it is read-only."""
    known, out = read_links(folder), real_path(out)
    if known.outputs[:1] == (out,):
        return True
    outputs = [out, *(earlier for earlier in known.outputs if earlier != out)]
    outputs.sort(key=lambda place: place != out and not is_folder(place))  # Lost ones go first.
    places = [_from(real_path(folder), place) for place in outputs[:_MOST_LINKS]]
    note = {"mark": known.mark or mark or os.urandom(8).hex(), "outputs": places}
    with suppress(PanoplanError, OSError):
        if is_writable(folder):
            write_atomic(folder / NOTES_FOLDER / _NOTE, json.dumps(note).encode())
            return True
    return False


def unlinked_outputs(folder: Path) -> list[Path]:
    """Where to look for the layouts of photos whose folder has no note."""
    candidates = [Path(DEFAULT_OUT)]
    with suppress(OSError):
        if not is_writable(folder):
            candidates += sorted(Path().iterdir())
    return [real_path(place) for place in candidates if is_folder(place / NOTES_FOLDER)]


def _from(folder: Path, place: Path) -> str:
    same_drive = folder.anchor == place.anchor
    return (Path(os.path.relpath(place, folder)) if same_drive else place).as_posix()
