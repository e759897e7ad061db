"""Writing any dataset's labels as layout files, or as `label_cor` folders."""

import io
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PurePosixPath

from PIL import Image

from panoplan.datasets.corner_list import GRID_WIDTH, corner_text
from panoplan.datasets.label_cor import LABELS, PHOTOS
from panoplan.datasets.pixels import level_pixels
from panoplan.datasets.sample import Dataset, Sample, Skipped
from panoplan.errors import DatasetError, PanoplanError, SettingsError
from panoplan.exports.output_names import free_names, plain_name
from panoplan.exports.overwriting import write_files
from panoplan.geometry.frame import PhotoFrame
from panoplan.layout.layout import Layout, PhotoReference
from panoplan.layout.layout_file import layout_bytes
from panoplan.system.files import file_digest, real_path


def record_of(sample: Sample) -> Layout:
    digest = file_digest(sample.image) if sample.image else None
    if sample.image and digest is None:
        raise DatasetError("unreadable_file", "the photo can't be read", sample.image)
    return replace(sample.layout, photo=PhotoReference(sample.image, digest))


def _layout_files(sample: Sample, out: Path, name: str) -> dict[Path, bytes]:
    path = out / f"{name}.json"
    return {path: layout_bytes(record_of(sample), real_path(path).parent)}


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

    A file that is not ours, or that someone has changed, stays as it is unless `force` is set.
    """
    if to not in TARGETS:
        message = f"labels can't be converted to {to!r}; choose from {', '.join(TARGETS)}"
        raise SettingsError("bad_option", message)
    # A corner list has no tags, so there a scene that is no room would pass for one.
    samples = dataset.samples + (dataset.non_rooms if to == "layout" else ())
    # Names that differ only in case are one file on some systems.
    names = free_names([plain_name(PurePosixPath(f"{sample.name}.json")) for sample in samples])
    failed = []
    for done, (sample, name) in enumerate(zip(samples, names, strict=True), start=1):
        try:
            write_files(TARGETS[to](sample, out, name), force=force)
        except PanoplanError as error:
            if error.code == "disk_full":
                raise
            failed.append(Skipped(sample.name, error.code, str(error)))
        if progress:
            progress(done, len(samples))
    return len(samples) - len(failed), failed
