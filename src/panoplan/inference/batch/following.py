"""After a correction, the outputs that batches made from the layout are made again."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from panoplan.errors import LayoutError
from panoplan.exports import ledger
from panoplan.exports.options import ExportOptions
from panoplan.exports.updating import update_outputs
from panoplan.inference.batch.drafting import pointing_at
from panoplan.inference.batch.receipt import is_handed_on
from panoplan.layout.layout import Layout
from panoplan.layout.persons_work import is_persons_work
from panoplan.panorama.identity import identify


def follow_correction(file: Path, photo: Path | None, other_layouts: Iterable[Path] = ()) -> None:
    """Updates the outputs beside `file`, and those of its copies among `other_layouts`."""
    layout = Layout.load(file)
    if photo and identify(photo).matches(layout.photo.sha256, layout.photo.picture_sha256):
        layout = pointing_at(layout, identify(photo))
    for place in dict.fromkeys([file, *filter(_is_copy, other_layouts)]):
        base = place.with_suffix("")
        options = ExportOptions(with_photo=not is_handed_on(place))
        formats = [] if place == file else ["json"]
        update_outputs(replace(layout, files_seen={}), base, formats, options, is_copy=True)


def _is_copy(file: Path) -> bool:
    with suppress(LayoutError):
        return ledger.is_ours(file) and is_persons_work(Layout.load(file))
    return False
