"""Other formats from many saved layouts. A bad one is reported, and the rest are finished."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from panoplan.errors import ExportError, LayoutError, PanoplanError, SettingsError
from panoplan.exports.exporters import check_installed, export_files, write_files
from panoplan.exports.options import ExportOptions
from panoplan.inference.batch.discovery import is_own_image
from panoplan.inference.batch.naming import name_outputs
from panoplan.layout.layout import Layout
from panoplan.layout.layout_file import holds_persons_work, read_layout


@dataclass(frozen=True)
class Exported:
    layout: Path
    written: Sequence[Path] = ()
    error: PanoplanError | None = None


def export_layouts(
    paths: Sequence[Path],
    out: Path,
    formats: Sequence[str],
    options: ExportOptions,
    force: bool = False,
) -> Iterator[Exported]:
    """Write `out/<name>.<format>` for each layout file, or each in a folder and its subfolders.

    `options.image` is a photo, or for several layouts the folder that their photos moved to.
    """
    check_installed(formats)
    found: dict[Path, tuple[Path, PurePosixPath]] = {}
    for given in paths:
        listed = list(_layouts_in(given, out))
        if not listed:
            yield Exported(given, error=LayoutError("no_layouts", "holds no layout files", given))
        for path, place in listed:
            found.setdefault(Path(os.path.realpath(path)), (path, place))
    _check_image(options.image, len(found))
    for each in name_outputs(list(found.values()), None):
        try:
            record = read_layout(each.path)
            image = _image_for(record, each.name, options.image)
            files = export_files(record, out / each.name, formats, replace(options, image=image))
            for target in list(files):
                is_input = Path(os.path.realpath(target)) in found
                if is_input and target.exists() and target.samefile(each.path):
                    if image is None:  # It is there already, perhaps with keys of its owner's.
                        del files[target]
                elif not force:
                    _refuse_loss(target, files[target], is_input)
            yield Exported(each.path, write_files(files))
        except PanoplanError as error:
            yield Exported(each.path, error=error)


def _layouts_in(given: Path, out: Path) -> Iterator[tuple[Path, PurePosixPath]]:
    """Each file with its place in the folder. A folder's other JSON files are passed over."""
    if not os.path.isdir(given):  # noqa: PTH112 (Path.is_dir raises where access is denied.)
        yield given, PurePosixPath(given.name)
        return
    for folder, subfolders, names in os.walk(given):
        # An output folder inside the input would otherwise be exported again on every run.
        subfolders[:] = sorted(
            name
            for name in subfolders
            if not name.startswith(".") and Path(folder, name).resolve() != out.resolve()
        )
        for name in sorted(names):
            path = Path(folder, name)
            if name.lower().endswith(".json") and not name.startswith(".") and _is_layout(path):
                yield path, PurePosixPath(path.relative_to(given).as_posix())


def _is_layout(path: Path) -> bool:
    """A damaged file counts, so that it is reported with its cause."""
    try:
        read_layout(path)
    except LayoutError as error:
        return error.code != "not_a_layout"
    return True


def _check_image(image: Path | None, layouts: int) -> None:
    if image is not None and not image.exists():
        raise ExportError("photo_missing", "--image names no file or folder", image)
    if image is not None and not image.is_dir() and layouts > 1:
        message = f"with {layouts} layouts, --image must name the folder that holds their photos"
        raise SettingsError("one_image_many_layouts", message, image)


def _image_for(record: Layout, name: str, image: Path | None) -> Path | None:
    """In a folder: the photo of the same name, in the layout's subfolder or else at the top."""
    if image is None or not image.is_dir():
        return image
    if record.photo.path is None:
        return None
    places = (image / name).with_name(record.photo.path.name), image / record.photo.path.name
    return next((place for place in places if place.is_file()), None)


def _refuse_loss(target: Path, data: bytes, is_input: bool) -> None:
    if not os.path.isfile(target):  # noqa: PTH113 (Path.is_file raises where access is denied.)
        return
    if target.suffix == ".png" and not is_own_image(target):
        message = "is a picture that panoplan did not make; choose another folder, or pass --force"
        raise ExportError("would_overwrite_photo", message, target)
    if target.suffix == ".json" and (is_input or holds_persons_work(target)):
        if _has_content(target, data):
            return
        message = "may hold a person's work; choose another folder, or pass --force"
        raise ExportError("would_overwrite_edits", message, target)


def _has_content(path: Path, data: bytes) -> bool:
    try:
        return path.stat().st_size == len(data) and path.read_bytes() == data
    except OSError:
        return False
