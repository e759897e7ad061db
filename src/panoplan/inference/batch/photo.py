"""One photo of a batch: predict it unless that is done, and bring its outputs up to date."""

import hashlib
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from panoplan.errors import ExportError, LayoutError
from panoplan.exports.exporters import FORMATS, export_files
from panoplan.exports.options import ExportOptions
from panoplan.inference.batch.discovery import is_own_image
from panoplan.inference.batch.naming import DETOUR, FoundPhoto
from panoplan.inference.batch.outcome import Outcome, Status
from panoplan.inference.batch.receipt import (
    Made,
    Receipt,
    in_doubt,
    read_receipt,
    recipe,
    write_receipt,
)
from panoplan.inference.batch_options import BatchOptions
from panoplan.inference.predictor import Predictor
from panoplan.layout.layout import Layout, PhotoReference
from panoplan.layout.layout_file import holds_persons_work, read_layout, to_document
from panoplan.panorama.suffixes import PHOTO_SUFFIXES
from panoplan.system.files import write_atomic


@dataclass(frozen=True)
class _Start(Receipt):
    """The layout to make outputs from, and the outputs that are on disk already."""

    orphan: bool = False
    """The layout file holds a person's work on a photo that has since been replaced."""


def process_photo(
    photo: FoundPhoto,
    out: Path,
    predictor: Predictor,
    options: BatchOptions,
    pooled: Layout | None = None,
) -> Outcome:
    """Never raises: a failure is an outcome too. `pooled` is its layout at the tripod's scale."""
    try:
        afresh = options.force and pooled is None  # Pooling has just predicted it.
        start = _start(photo.path, out / photo.name, predictor, options, afresh)
        same_photo = pooled and pooled.photo.sha256 == start.record.photo.sha256
        record = pooled if pooled and same_photo and start.prediction else start.record
        return _finish(photo, out, record, start, options)
    except Exception as error:  # Even a fault of ours must not cost the rest of the batch.
        return Outcome.failure(photo.path, error, photo.name)


def predict_only(
    photo: FoundPhoto, out: Path, predictor: Predictor, options: BatchOptions
) -> Layout | None:
    """The photo's layout, with no output yet. `process_photo` finds it again, or the failure."""
    with suppress(Exception):
        start = _start(photo.path, out / photo.name, predictor, options, options.force)
        write_receipt(out / photo.name, start)
        return replace(start.record, loaded_photo=None)  # Without its pixels.
    return None


def output_paths(base: Path, format: str) -> list[Path]:
    """The format's file, then those that come with it."""
    return [_with_ending(base, ending) for ending in (format, *FORMATS[format].companions)]


def _with_ending(base: Path, ending: str) -> Path:
    return base.with_name(f"{base.name}.{ending}")


def _start(
    path: Path, base: Path, predictor: Predictor, options: BatchOptions, afresh: bool
) -> _Start:
    def prediction(sha256: str | None) -> str:
        return recipe(sha256, predictor.model_id, options.heights, options.coverage)

    receipt = read_receipt(base)
    outputs = receipt.outputs if receipt else {}
    corrected = None if options.force else _corrected_layout(_with_ending(base, "json"))
    if (receipt or corrected) and (sha256 := _sha256(path)):
        here = PhotoReference(path.absolute(), sha256)
        if corrected:
            # A typed layout names no photo, so it goes with the first one that it was used for.
            owner = corrected.photo.sha256 or (receipt and receipt.record.photo.sha256)
            if owner in (None, sha256):
                return _Start(replace(corrected, photo=here), None, outputs)
        if receipt and receipt.prediction == prediction(sha256) and not afresh:
            record = replace(receipt.record, photo=here)
            return _Start(record, receipt.prediction, outputs, orphan=corrected is not None)
    layout = predictor.predict(path, *options.heights, coverage=options.coverage)
    if afresh:
        outputs = in_doubt(outputs, outputs)
    return _Start(layout, prediction(layout.photo.sha256), outputs, orphan=corrected is not None)


def _corrected_layout(path: Path) -> Layout | None:
    if not holds_persons_work(path):
        return None
    try:
        return read_layout(path)
    except LayoutError as cause:
        message = f"{cause.message}. It is left as it is: mend or delete it, or pass --force"
        raise LayoutError(cause.code, message, path) from cause


def _sha256(path: Path) -> str | None:
    """None for a file that can't be read, which the photo loader then explains."""
    with suppress(OSError):
        if path.is_file():  # A pipe can be read only once.
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def _finish(
    photo: FoundPhoto, out: Path, record: Layout, start: _Start, options: BatchOptions
) -> Outcome:
    base = out / photo.name
    document = to_document(record, base.parent)
    # Only the layout file says which folder the photo is in.
    room = recipe(document | {"photo": document["photo"] | {"path": photo.path.name}})
    wanted = dict.fromkeys(options.formats, Made(room, options.units, options.with_photo))
    for name, made in start.outputs.items():
        # An earlier run's other formats follow the layout, in the style that they were made in.
        if name in FORMATS and output_paths(_safe_base(base, name), name)[0].exists():
            wanted.setdefault(name, made._replace(layout=room))
    if "json" in wanted:
        wanted["json"] = Made(recipe(document))

    bases = {name: _safe_base(base, name) for name in wanted}
    paths = {name: output_paths(bases[name], name) for name in wanted}
    stale = [
        name
        for name in wanted
        if (start.prediction or name != "json")
        and (
            start.outputs.get(name) != wanted[name]
            or start.orphan
            or any(map(_is_blank, paths[name]))
        )
    ]
    contents: dict[Path, bytes] = {}
    alike = defaultdict(list)  # Formats that are made together share one decoded photo.
    for name in stale:
        alike[bases[name], wanted[name].units, wanted[name].with_photo].append(name)
    for (place, units, with_photo), names in alike.items():
        style = ExportOptions(units, with_photo, getattr(record, "loaded_photo", None))
        contents |= export_files(record, place, names, style)

    note = _set_aside(_with_ending(base, "json")) if start.orphan else None
    if contents:
        _write(contents, base, start, stale, options.force)
        if not start.prediction:
            wanted.pop("json", None)
        write_receipt(base, replace(start, outputs=wanted))
    status: Status = "corrected" if not start.prediction else "done" if contents else "unchanged"
    present = (path for group in paths.values() for path in group)
    files = tuple(path.relative_to(out).as_posix() for path in present)
    return Outcome(
        photo.path, status, photo.name, replace(record, loaded_photo=None), files, message=note
    )


def _is_blank(path: Path) -> bool:
    return not path.is_file() or path.stat().st_size == 0


def _safe_base(base: Path, format: str) -> Path:
    """`base`, unless the format would then land on someone's photo, as `room.png` easily does."""
    for candidate in (base, base.with_name(base.name + DETOUR)):
        images = [path for path in output_paths(candidate, format) if path.suffix in PHOTO_SUFFIXES]
        taken = [path for path in images if path.exists() and not is_own_image(path)]
        if not taken:
            return candidate
    raise ExportError("would_overwrite_photo", "is a photo, and is not overwritten", taken[0])


def _set_aside(layout: Path) -> str:
    digest = hashlib.sha256(layout.read_bytes()).hexdigest()[:8]
    kept = layout.replace(layout.with_suffix(f".corrected-{digest}.json"))
    return f"The photo has changed. The layout corrected for the old one is kept as {kept.name}"


def _write(
    contents: dict[Path, bytes], base: Path, start: _Start, stale: list[str], force: bool
) -> None:
    """All the files or no new one. The layout goes last, so that it vouches for the others."""
    if start.outputs.keys() & stale:
        # If this is cut short, the receipt must not vouch for files that are half replaced.
        write_receipt(base, replace(start, outputs=in_doubt(start.outputs, stale)))
    new = [path for path in contents if path.suffix != ".json" and not path.exists()]
    try:
        for path in sorted(contents, key=lambda path: path.suffix == ".json"):
            if path.suffix == ".json" and not force and holds_persons_work(path):
                raise ExportError("edited_meanwhile", "was just corrected; run this again", path)
            write_atomic(path, contents[path])
    except ExportError:
        for path in new:
            with suppress(OSError):
                path.unlink()
        raise
