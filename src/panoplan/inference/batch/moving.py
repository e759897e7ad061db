"""A renamed or moved photo takes its layout and its outputs along."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from panoplan.errors import ExportError
from panoplan.exports import ledger
from panoplan.exports.output_names import fold, free_names, is_homes
from panoplan.exports.updating import move_outputs
from panoplan.inference.batch.by_product import ByProduct
from panoplan.inference.batch.naming import FoundPhoto
from panoplan.inference.batch.receipt import receipt_path
from panoplan.inference.batch.saved_layouts import saved_in
from panoplan.system.files import is_file, real_path


def follow_photos(
    photos: Iterable[FoundPhoto], out: Path, by_product: ByProduct | None = None
) -> None:
    """Gives the outputs of each photo that has an `earlier_name` its new one."""
    moves = {photo.earlier_name: photo.name for photo in photos if photo.earlier_name}
    targets = set(map(fold, moves.values()))
    for name in [name for name in moves if fold(name) in targets]:
        # Photos that swapped names. If this is cut short, the next run finds them by content.
        _move(out / name, out / f"{name}.moving")
        moves[f"{name}.moving"] = moves.pop(name)
    for old, new in moves.items():
        _move(out / old, out / new)
        if by_product:
            by_product.move(out / old, out / new)


def make_way_for_home(out: Path) -> None:
    """Renames the outputs of any photo that an earlier version called `home`, to `home~2`."""
    saved = saved_in(real_path(out))
    taken = [layout.base.name for layout in saved]
    for layout in saved:
        if layout.kind == "layout" and is_homes(layout.base.name):
            (name,) = free_names([layout.base.name], taken)
            _move(layout.base, layout.base.with_name(name))
            taken.append(name)


def _move(old: Path, new: Path) -> None:
    ledger.adopt_outputs(old)
    move_outputs(old, new)
    source, target = (base.with_name(f"{base.name}.json") for base in (old, new))
    for path, place in ((source, target), (receipt_path(old), receipt_path(new))):
        if not is_file(path):
            continue
        if is_file(place) and place == target and place.stat().st_size:
            raise ExportError("would_overwrite_edits", f"is in the way of {path.name}", place)
        try:
            place.parent.mkdir(parents=True, exist_ok=True)
            path.replace(place)
        except OSError as cause:
            raise ExportError("write_failed", f"can't be moved: {cause.strerror}", path) from cause
    with suppress(OSError):
        ledger.note_path(source).replace(ledger.note_path(target))
