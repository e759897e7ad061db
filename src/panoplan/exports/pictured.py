"""Which photos an output was made from, since rooms of different jobs often share a file name."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from panoplan.errors import LayoutError
from panoplan.exports import ledger
from panoplan.layout.finding import peek
from panoplan.layout.home import Home
from panoplan.layout.layout import Layout
from panoplan.system.files import is_file

_DIGITS = 12


def marks_of(subject: Layout | Home) -> list[str]:
    """The start of each hash of its photos, for an output's note. Empty if it has no photo."""
    photos = [shot.photo for shot in (subject.photos if isinstance(subject, Home) else [subject])]
    digests = (digest for photo in photos for digest in (photo.sha256, photo.picture_sha256))
    return sorted({digest[:_DIGITS].lower() for digest in digests if digest})


def shows_another(path: Path, marks: Sequence[str]) -> bool:
    """Whether the file is known to be of other photos than those with these marks."""
    theirs = _marks_in(path)
    return bool(marks and theirs) and set(marks).isdisjoint(theirs)


def _marks_in(path: Path) -> Sequence[str]:
    if path.suffix == ".json":
        with suppress(LayoutError):
            return marks_of((Home if peek(path)[0] == "home" else Layout).load(path))
    label = ledger.made_from(path) if is_file(path) else None
    return label.get("photos", ()) if isinstance(label, dict) else ()
