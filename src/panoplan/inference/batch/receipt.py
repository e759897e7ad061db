"""What a batch last made of one photo, and where that photo was.

A receipt is the layout's document with one more key. It stands in for the layout file where JSON
is not among the formats.
"""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from panoplan.errors import LayoutError
from panoplan.exports import ledger
from panoplan.layout.finding import peek
from panoplan.layout.layout import Layout
from panoplan.layout.layout_file import from_document, to_document
from panoplan.system.files import digest_of, file_digest, write_atomic
from panoplan.system.folders import NOTES_FOLDER

RECEIPT_SUFFIX = ".receipt"


@dataclass(frozen=True)
class Run:
    """The facts of a run that the layout does not hold. A first-version receipt has none."""

    place: str | None = None
    """As `place_of` gives it."""
    stamp: tuple[int, int] | None = None
    coverage: str | None = None
    with_photo: bool = True

    @classmethod
    def from_keys(cls, keys: Any) -> "Run":
        with suppress(TypeError):
            return cls(**keys | {"stamp": keys.get("stamp") and tuple(keys["stamp"])})
        return cls()


@dataclass(frozen=True)
class Receipt:
    layout: Layout
    run: Run


def place_of(photo: Path, folder_mark: str | None) -> str | None:
    """Stands for the photo's folder and name without giving them away. None if it has no mark."""
    return folder_mark and digest_of(os.fsencode(f"{folder_mark}/{photo.name}"))[:16]


def receipt_path(base: Path) -> Path:
    """`base` is the outputs' path without an extension."""
    return base.parent / NOTES_FOLDER / (base.name + RECEIPT_SUFFIX)


def read_receipt(base: Path) -> Receipt | None:
    kind, document = peek(receipt_path(base))
    with suppress(LayoutError):
        if kind == "layout":
            run = Run.from_keys(document.pop("receipt", None))
            return Receipt(from_document(document, base.parent), run)
    return None


def is_handed_on(file: Path) -> bool:
    """Whether a layout file's outputs were last made without the photo and its folders' names."""
    receipt = read_receipt(file.with_suffix(""))
    return receipt is not None and not receipt.run.with_photo


def write_receipt(base: Path, receipt: Receipt) -> None:
    data = _bytes(base, receipt)
    if file_digest(receipt_path(base)) != digest_of(data):
        ledger.adopt_outputs(base)
        write_atomic(receipt_path(base), data)


def claim(base: Path, receipt: Receipt) -> bool:
    """Writes the first receipt of a name. False if another run has just done so."""
    path = receipt_path(base)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as stream:
            stream.write(_bytes(base, receipt))
    except FileExistsError:
        return not path.is_file()
    except OSError:
        pass  # Writing the outputs will give the cause.
    return True


def _bytes(base: Path, receipt: Receipt) -> bytes:
    document = to_document(receipt.layout, base.parent if receipt.run.with_photo else None)
    return json.dumps(document | {"receipt": asdict(receipt.run)}).encode()
