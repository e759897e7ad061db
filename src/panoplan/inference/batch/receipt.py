"""What an earlier run made of one photo, so that the next one does only what is missing.

A receipt is the layout's document with one more key. Losing it costs time and nothing else.
"""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from panoplan.errors import LayoutError
from panoplan.inference.batch.naming import receipt_path
from panoplan.layout.layout import Layout
from panoplan.layout.layout_file import MAX_LAYOUT_BYTES, from_document, to_document
from panoplan.system.files import read_json, write_atomic


def recipe(*ingredients: object) -> str:
    """A short digest of everything that a result depends on."""
    return hashlib.sha256(json.dumps(ingredients).encode()).hexdigest()[:16]


class Made(NamedTuple):
    """How an output was made."""

    layout: str | None
    """The recipe of the layout that it shows; None if that is not known."""
    units: str = "metric"
    with_photo: bool = True


def in_doubt(outputs: dict[str, Made], formats: Iterable[str]) -> dict[str, Made]:
    """`outputs`, no longer vouching for the files of `formats`."""
    doubted = outputs.keys() & formats
    return outputs | {name: outputs[name]._replace(layout=None) for name in doubted}


@dataclass(frozen=True)
class Receipt:
    record: Layout
    prediction: str | None
    """The recipe of `record`; None if it is a person's."""
    outputs: dict[str, Made]
    """By format."""


def read_receipt(base: Path) -> Receipt | None:
    """`base` is the outputs' path without an extension."""
    try:
        document = read_json(receipt_path(base), MAX_LAYOUT_BYTES)
        own = document.pop("receipt")
        outputs = {name: Made(*made) for name, made in own["outputs"].items()}
        return Receipt(from_document(document, base.parent), own["prediction"], outputs)
    except (LayoutError, LookupError, TypeError, AttributeError):
        return None


def write_receipt(base: Path, receipt: Receipt) -> None:
    own = {"prediction": receipt.prediction, "outputs": receipt.outputs}
    document = to_document(receipt.record, base.parent) | {"receipt": own}
    write_atomic(receipt_path(base), json.dumps(document).encode())
