"""Other formats from saved layouts and homes. A bad one is reported, and the rest are finished."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from panoplan.errors import ExportError, LayoutError, PanoplanError, SettingsError
from panoplan.exports.exporters import check_installed
from panoplan.exports.options import ExportOptions
from panoplan.exports.output_names import free_names, plain_name
from panoplan.exports.saving import Subject, save_formats
from panoplan.layout.finding import layouts_under, peek
from panoplan.layout.home import Home
from panoplan.layout.layout import Layout
from panoplan.system.files import is_folder, real_path


@dataclass(frozen=True)
class Source:
    """A layout or home file to export."""

    path: Path
    place: PurePosixPath
    """Where its outputs go within OUT, with a suffix."""
    photo: Path | None = None
    """Where its photo is now, if that is known."""
    layout: Layout | None = None
    """What a batch noted in place of the file, where it was asked for no JSON."""


@dataclass(frozen=True)
class Exported:
    layout: Path
    written: Sequence[Path] = ()
    error: PanoplanError | None = None


def sources_in(given: Path, out: Path) -> list[Source]:
    """A file, or the layouts in a folder and its subfolders. Other JSON files are passed over."""
    if not is_folder(given):
        return [Source(given, PurePosixPath(given.name))]
    # An output folder inside the input would otherwise be exported again on every run.
    paths = (path for path, _, _ in layouts_under(given, apart_from=out))
    return [Source(path, PurePosixPath(path.relative_to(given).as_posix())) for path in paths]


def export_layouts(
    paths: Sequence[Path],
    out: Path,
    formats: Sequence[str],
    options: ExportOptions,
    force: bool = False,
    find: Callable[[Path, Path], list[Source]] = sources_in,
) -> Iterator[Exported]:
    """Write `out/<name>.<format>` for each layout that `find` gives for one of the paths.

    `options.image` is a photo, or for several layouts the folder that their photos moved to.
    """
    check_installed(formats)
    found: dict[Path, Source] = {}
    for given in paths:
        sources = find(given, out)
        if not sources:
            message = "has no layout yet; make one with panoplan predict"
            yield Exported(given, error=LayoutError("no_layouts", message, given))
        for source in sources:
            found.setdefault(real_path(source.path), source)
    _check_image(options.image, len(found))
    ordered = sorted(found.values(), key=lambda source: (source.place, source.path))
    names = dict(zip(ordered, free_names([plain_name(it.place) for it in ordered]), strict=True))
    for source in found.values():
        base = out / names[source]
        target = real_path(base.with_name(f"{base.name}.json"))
        try:
            layout: Subject
            if peek(source.path)[0] == "home":
                layout, image = Home.load(source.path), options.image
            else:
                layout = source.layout or Layout.load(source.path)
                image = _image_for(layout, names[source], options.image) or source.photo
            wanted = list(formats)
            if "json" in wanted and target in found:
                _refuse_other_input(found[target], source, force)
                if found[target] is source and options.image is None and options.with_photo:
                    wanted.remove("json")  # It is there already, just as its owner saved it.
            written = save_formats(layout, base, wanted, replace(options, image=image), force)
            yield Exported(source.path, written)
        except PanoplanError as error:
            yield Exported(source.path, error=error)


def _refuse_other_input(target: Source, source: Source, force: bool) -> None:
    if target is not source and not force:
        message = "is another of the layouts to export; choose another folder, or pass --force"
        raise ExportError("would_overwrite_edits", message, target.path)


def _check_image(image: Path | None, layouts: int) -> None:
    if image is not None and not image.exists():
        raise ExportError("photo_missing", "--image names no file or folder", image)
    if image is not None and not image.is_dir() and layouts > 1:
        message = f"with {layouts} layouts, --image must name the folder that holds their photos"
        raise SettingsError("one_image_many_layouts", message, image)


def _image_for(layout: Layout, name: str, image: Path | None) -> Path | None:
    """In a folder: the photo of the same name, in the layout's subfolder or else at the top."""
    if image is None or not image.is_dir():
        return image
    if layout.photo.path is None:
        return None
    places = (image / name).with_name(layout.photo.path.name), image / layout.photo.path.name
    return next((place for place in places if place.is_file()), None)
