"""Writing any dataset's labels as layout files, or as `label_cor` folders."""

import io
import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PurePosixPath

from PIL import Image

from panoplan.datasets.corner_list import GRID_WIDTH, corner_text
from panoplan.datasets.folders import file_digest
from panoplan.datasets.label_cor import LABELS, PHOTOS
from panoplan.datasets.pixels import level_pixels
from panoplan.datasets.sample import Dataset, Sample, Skipped
from panoplan.errors import ExportError, PanoplanError, SettingsError
from panoplan.geometry.frame import PhotoFrame
from panoplan.inference.batch.naming import name_outputs
from panoplan.layout.layout import Layout, PhotoReference
from panoplan.layout.layout_file import layout_bytes
from panoplan.system.files import write_atomic


def record_of(sample: Sample) -> Layout:
    digest = file_digest(sample.image) if sample.image else None
    return replace(sample.layout, photo=PhotoReference(sample.image, digest))


def _layout_files(sample: Sample, out: Path, name: str) -> dict[Path, bytes]:
    path = out / f"{name}.json"
    return {path: layout_bytes(record_of(sample), Path(os.path.realpath(path)).parent)}


def _label_cor_files(sample: Sample, out: Path, name: str) -> dict[Path, bytes]:
    """The photo is written level and at 1024×512, since the label can't say anything else."""
    place = PurePosixPath(name)
    files = {}
    if sample.image is not None:
        stream = io.BytesIO()
        Image.fromarray(level_pixels(sample, GRID_WIDTH)).save(stream, "PNG", compress_level=3)
        files[out / place.parent / PHOTOS / f"{place.name}.png"] = stream.getvalue()
    text = corner_text(PhotoFrame.whole().to_pixels(sample.room.corners_3d()))
    return files | {out / place.parent / LABELS / f"{place.name}.txt": text.encode()}


TARGETS: dict[str, Callable[[Sample, Path, str], dict[Path, bytes]]] = {
    "layout": _layout_files,
    "label_cor": _label_cor_files,
}


def convert_dataset(
    dataset: Dataset,
    out: Path,
    to: str = "layout",
    force: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> tuple[int, list[Skipped]]:
    """Write each room. Returns how many were written, and why each of the others was not.

    A file that holds something else stays as it is, unless `force` is set.
    """
    if to not in TARGETS:
        message = f"labels can't be converted to {to!r}; choose from {', '.join(TARGETS)}"
        raise SettingsError("bad_option", message)
    # A corner list has no tags, so there a scene that is no room would pass for one.
    samples = dataset.samples + (dataset.non_rooms if to == "layout" else ())
    # Names that differ only in case are one file on some systems.
    places = [PurePosixPath(f"{sample.name}.json") for sample in samples]
    outputs = name_outputs([(Path(place), place) for place in places], None)
    failed = []
    for done, (sample, output) in enumerate(zip(samples, outputs, strict=True), start=1):
        try:
            _write(TARGETS[to](sample, out, output.name), force)
        except PanoplanError as error:
            if error.code == "disk_full":
                raise
            failed.append(Skipped(sample.name, error.code, str(error)))
        if progress:
            progress(done, len(samples))
    return len(samples) - len(failed), failed


def _write(files: dict[Path, bytes], force: bool) -> None:
    changed = {path: data for path, data in files.items() if not _holds(path, data)}
    for path in changed:
        if os.path.lexists(path) and not force:
            raise ExportError("would_overwrite", "holds something else; --force replaces it", path)
    for path, data in changed.items():
        write_atomic(path, data)


def _holds(path: Path, data: bytes) -> bool:
    try:
        return path.stat().st_size == len(data) and path.read_bytes() == data
    except OSError:
        return False
