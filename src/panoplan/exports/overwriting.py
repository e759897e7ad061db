"""The one rule for overwriting.

We replace only what we wrote and nobody has changed since, or the file that a layout was loaded
from, if it is still as loaded. Anything else is kept.
"""

import itertools
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from panoplan.errors import ExportError
from panoplan.exports import ledger
from panoplan.layout.persons_work import holds_persons_work
from panoplan.system.files import digest_of, file_digest, is_file, real_path, write_atomic

FilesSeen = Mapping[Path, str | None]
"""By real path, the SHA-256 that each file had when a layout was loaded from it."""

SPARE_MARK = ".panoplan"


def may_replace(path: Path, data: bytes | None = None, seen: FilesSeen | None = None) -> bool:
    """Whether writing `data` to `path` would lose nothing."""
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises where access is denied.)
        return True
    digest = file_digest(path)
    harmless = {digest_of(b""), digest_of(data or b""), (seen or {}).get(real_path(path))}
    if digest is None:
        return False
    return digest in harmless or ledger.is_ours(path, digest) or _is_bare_prediction(path)


def _is_bare_prediction(path: Path) -> bool:
    """A layout's own digests vouch for it where no note does, as in a copied folder."""
    is_json = path.suffix.lower() == ".json"
    return is_json and not ledger.knows(path) and not holds_persons_work(path)


def check_replaceable(paths: Iterable[Path]) -> None:
    """Refuses before long work what `write_files` would refuse after it."""
    for path in paths:
        if not may_replace(path):
            raise _refusal(path, "pass --force")


def write_files(
    files: Mapping[Path, bytes],
    *,
    seen: FilesSeen | None = None,
    force: bool = False,
    originals: Iterable[Path] = (),
    made_from: Mapping[Path, Any] | None = None,
    how_to_force: str = "pass --force",
) -> list[Path]:
    """Writes all the files, or raises an ExportError and adds none.

    `originals` are those that hold a person's work. They never count as ours, so only whoever
    loads one may replace it. `made_from` is kept for `ledger.made_from`.
    """
    for path, data in files.items():
        if not (force or may_replace(path, data, seen)):
            raise _refusal(path, how_to_force)
    originals = set(originals)
    new = [path for path in files if not os.path.lexists(path)]
    try:
        # A layout goes last, so that its presence means that the rest is there.
        for path in sorted(files, key=lambda path: path.suffix == ".json"):
            before, after = file_digest(path), digest_of(files[path])
            if path in originals:
                ledger.forget(path)
            else:
                ledger.note(path, after, (made_from or {}).get(path), before)
            if before != after:
                write_atomic(path, files[path])
    except ExportError:
        for path in new:
            with suppress(OSError):
                path.unlink()
        raise
    return list(files)


def remove_if_ours(path: Path) -> None:
    if is_file(path) and may_replace(path):
        with suppress(OSError):
            path.unlink()
            ledger.forget(path)


def spare_names(base: Path) -> Iterator[Path]:
    """`room`, then for outputs whose place is taken `room.panoplan`, `room.panoplan2` and so on."""
    yield base
    for number in itertools.chain([""], itertools.count(2)):
        yield base.with_name(f"{base.name}{SPARE_MARK}{number}")


def _refusal(path: Path, how_to_force: str) -> ExportError:
    if not is_file(path):
        return ExportError("write_failed", "is a folder or the like; choose another name", path)
    if ledger.knows(path):
        cause = "was changed after panoplan wrote it"
    else:
        cause = "may hold a person's work"
    advice = f"save elsewhere, or {how_to_force} to replace it"
    return ExportError("would_overwrite", f"{cause}, so it is kept; {advice}", path)
