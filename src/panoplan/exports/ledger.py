"""Which files panoplan wrote: a note for each, in the hidden folder beside it.

A note holds the file's SHA-256 and what it was made from. It is written before its file and keeps
the entry before, so that it is true whenever the process is killed. It names no file or folder.
"""

import itertools
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from panoplan.errors import ExportError, LayoutError
from panoplan.system.files import digest_of, file_digest, is_file, read_json, write_atomic
from panoplan.system.folders import NOTES_FOLDER

_LIMIT_BYTES = 4_000_000
_COPYING_SECONDS = 2.0


def note_path(path: Path) -> Path:
    # Named by a hash, since the file's own name may be as long as a name can be.
    return path.parent / NOTES_FOLDER / f"{digest_of(os.fsencode(path.name))[:20]}.written"


def knows(path: Path) -> bool:
    """Whether we wrote a file of this name, whatever has become of it."""
    return bool(_entries(path))


def is_ours(path: Path, digest: str | None = None) -> bool:
    """Whether the file is as we wrote it. `digest` saves hashing it again."""
    return (digest or file_digest(path)) in _entries(path)


def made_from(path: Path) -> Any:
    """What `note` was told of this file or, if someone has changed it, of our last version."""
    entries = _entries(path)
    if len(entries) > 1 and (digest := file_digest(path)) in entries:
        return entries[digest]
    return next(reversed(entries.values()), None)


def note(path: Path, digest: str, source: Any = None, replaces: str | None = None) -> None:
    """Records that the content `digest` is about to take the place of `replaces`."""
    earlier = _entries(path)
    entries = {key: earlier[key] for key in earlier if key == replaces != digest}
    entries[digest] = source
    if entries != earlier or not is_file(note_path(path)):
        try:
            write_atomic(note_path(path), json.dumps(entries).encode())
        except ExportError as cause:
            raise ExportError(cause.code, cause.message, path) from cause


def forget(path: Path) -> None:
    with suppress(OSError):
        note_path(path).unlink()


def adopt_outputs(base: Path) -> None:
    """Gives notes to the outputs `<base>.*` that only a first-version receipt speaks for."""
    for stem, ending in itertools.product((base.name, f"{base.name}.panoplan"), _FIRST_ENDINGS):
        path = base.with_name(stem + ending)
        if is_file(path) and not is_file(note_path(path)) and (entries := _entries(path)):
            write_atomic(note_path(path), json.dumps(entries).encode())


def _entries(path: Path) -> dict[str, Any]:
    return _read(note_path(path)) or _from_first_receipt(path)


def _read(path: Path) -> dict[str, Any]:
    with suppress(LayoutError):
        if is_file(path) and isinstance(document := read_json(path, _LIMIT_BYTES), dict):
            return document
    return {}


def _from_first_receipt(path: Path) -> dict[str, Any]:
    """The first batches noted formats without hashes, in a receipt that they wrote last."""
    for ending, format in _FIRST_ENDINGS.items():
        if not path.name.endswith(ending):
            continue
        name = path.name.removesuffix(ending).removesuffix(".panoplan")
        receipt = path.parent / NOTES_FOLDER / f"{name}.receipt"
        with suppress(LookupError, TypeError, ValueError, OSError):
            formats = _read(receipt)["receipt"]["outputs"]
            _, units, with_photo = formats[format]
            outputs = [path.with_name(f"{name}.{other}") for other in {"json", *formats}]
            changed = path.stat().st_mtime > _finished_at(receipt, outputs)
            digest = "" if changed else file_digest(path) or ""
            return {digest: {"units": units, "with_photo": with_photo}}
    return {}


def _finished_at(receipt: Path, outputs: list[Path]) -> float:
    """Copying a folder can give all its files new times, a moment apart and the receipt first."""
    noted = receipt.stat().st_mtime
    delays = [path.stat().st_mtime - noted for path in outputs if is_file(path)]
    copied = len(delays) > 1 and 0 < min(delays) < _COPYING_SECONDS
    return noted + _COPYING_SECONDS if copied else noted


_FIRST_FORMATS = "depth.png png svg pdf dxf ifc csv glb obj obj.zip html markers.js"
_FIRST_ENDINGS = {".mtl": "obj", ".texture.png": "obj"} | {
    f".{format}": format for format in _FIRST_FORMATS.split()
}
