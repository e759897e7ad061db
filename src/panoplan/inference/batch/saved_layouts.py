"""The layouts that folders already hold, and which of a photo's is the one to work on."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from panoplan.errors import LayoutError
from panoplan.exports import ledger
from panoplan.inference.batch.receipt import RECEIPT_SUFFIX, Run, read_receipt
from panoplan.layout.finding import Kind, peek
from panoplan.layout.layout import Layout
from panoplan.layout.persons_work import is_persons_work
from panoplan.panorama.identity import stamp
from panoplan.system.files import is_file
from panoplan.system.folders import NOTES_FOLDER


@dataclass(frozen=True)
class SavedLayout:
    """A JSON file, a receipt or both, and what they say of their photo."""

    file: Path
    """Not there, if only a receipt is."""
    kind: Kind
    photo: Path | None = None
    sha256: str | None = None
    picture: str | None = None
    run: Run | None = None
    """None without a receipt."""

    @property
    def base(self) -> Path:
        return self.file.with_suffix("")

    @property
    def has_bare_name(self) -> bool:
        """As when it is to be handed on, or its photo is on another drive."""
        return self.photo is not None and self.photo.parent == self.file.parent

    @property
    def is_ownerless(self) -> bool:
        has_photo = self.sha256 or (self.photo and is_file(self.photo))
        return self.kind in ("layout", "damaged") and not has_photo


def saved_in(folder: Path) -> list[SavedLayout]:
    """Every JSON file directly in a folder, whatever its kind, and each receipt that has none."""
    files = {path.stem: path for path in _listed(folder, ".json")}
    receipts = {path.stem: path for path in _listed(folder / NOTES_FOLDER, RECEIPT_SUFFIX)}
    saved = []
    for stem in sorted(files | receipts):
        own, noted = _facts(files.get(stem)), _facts(receipts.get(stem))
        if stem not in files and noted.kind != "layout":
            continue
        kind = own.kind if stem in files else "layout"
        if kind not in ("layout", "damaged") or own.sha256 not in (None, noted.sha256):
            noted = _Facts("other")  # The receipt is of what the file has replaced.
        path = own.photo or noted.photo
        saved.append(
            SavedLayout(
                files.get(stem, folder / f"{stem}.json"),
                kind,
                Path(os.path.normpath(folder / path)) if path else None,
                own.sha256 or noted.sha256,
                own.picture or noted.picture,
                noted.run,
            )
        )
    return saved


def load_saved(file: Path) -> Layout | None:
    """A layout file's content or, where it is not there, its receipt's."""
    if is_file(file):
        return _loaded(file)
    receipt = read_receipt(file.with_suffix(""))
    # Deleting a person's layout file asks for a new prediction.
    return receipt.layout if receipt and not is_persons_work(receipt.layout) else None


def original_among(files: Sequence[Path], own: Path | None = None) -> Path | None:
    """Of one photo's layout files, the one that a person works on. The others are copies of it.

    That is `own` if a person worked on it, or else the one that a person changed last.
    """
    layouts = {file: layout for file in files if (layout := _loaded(file))}
    copies = [file for file in layouts if ledger.is_ours(file)]
    copied_at = [_time(file) for file in copies if is_persons_work(layouts[file])]
    originals = [
        file
        for file, layout in layouts.items()
        if file not in copies
        # Undoing every edit leaves no work to see, but it outdates the copies all the same.
        and (is_persons_work(layout) or _time(file) > min(copied_at, default=float("inf")))
    ]
    return own if own in originals else max(originals, key=_time, default=None)


@dataclass(frozen=True)
class _Facts:
    kind: Kind
    photo: str | None = None
    sha256: str | None = None
    picture: str | None = None
    run: Run | None = None


def _facts(path: Path | None) -> _Facts:
    return _facts_at(path, stamp(path)) if path else _Facts("other")


@lru_cache(maxsize=20_000)
def _facts_at(path: Path, stamp: object) -> _Facts:
    """Cached, since the editor looks again whenever a folder changes."""
    kind, document = peek(path)
    photo = document.get("photo") if kind == "layout" else None
    if not isinstance(photo, dict):
        return _Facts(kind)
    path_text, sha256, picture = (
        _text(photo.get(key)) for key in ("path", "sha256", "picture_sha256")
    )
    run = Run.from_keys(document["receipt"]) if "receipt" in document else None
    return _Facts(kind, path_text, sha256 and sha256.lower(), picture, run)


def _text(value: Any) -> str | None:
    return value if isinstance(value, str) and value and "\0" not in value else None


def _listed(folder: Path, suffix: str) -> Iterable[Path]:
    with suppress(OSError):
        names = (path for path in folder.iterdir() if path.suffix.lower() == suffix)
        return [path for path in names if not path.name.startswith(("._", ".panoplan"))]
    return []


def _loaded(file: Path) -> Layout | None:
    with suppress(LayoutError):
        return Layout.load(file)
    return None


def _time(file: Path) -> float:
    return (stamp(file) or (0, 0))[1]
