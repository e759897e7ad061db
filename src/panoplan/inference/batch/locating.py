"""Where each photo's one layout lies, for the commands that work on it without making outputs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from panoplan.exports.output_names import family, plain_name
from panoplan.inference.batch.discovery import Discovery, list_photos, saved_for
from panoplan.inference.batch.folder_links import DEFAULT_OUT, read_links
from panoplan.inference.batch.matching import Match, match, saved_near
from panoplan.inference.batch.naming import FoundPhoto, name_photos
from panoplan.inference.batch.saved_layouts import SavedLayout, load_saved, original_among
from panoplan.layout.layout import Layout
from panoplan.system.files import is_file, is_folder, real_path
from panoplan.system.folders import is_writable


@dataclass(frozen=True)
class Located:
    photo: Path
    name: str
    layout: Path
    """The file to work on. It need not be there yet."""
    current: tuple[SavedLayout, ...] = ()
    """All the photo's layouts, the one to start from first."""
    outdated: tuple[SavedLayout, ...] = ()
    """Those of a photo that it has replaced."""


def layouts_folder(folder: Path) -> Path:
    """Where new layouts of a folder's photos go if nobody says: with those that it has."""
    used = next(filter(is_folder, read_links(folder).outputs), None)
    return used or real_path(folder if is_writable(folder) else DEFAULT_OUT)


def locate(paths: Sequence[Path], out: Path | None, found: Discovery) -> list[Located]:
    """The photos in `paths`. New layouts go to `out`. What else there is goes into `found`."""
    by_folder: dict[Path, list[Path]] = {}
    for path in paths:
        folder = out or layouts_folder(path if is_folder(path) else path.parent)
        by_folder.setdefault(folder, []).append(path)
    located = []
    for folder, inputs in by_folder.items():
        listed = list_photos(inputs, found)
        saved = saved_for(listed, inputs, folder)
        matches = match([photo for photo, _ in listed], saved)
        # Nothing is set aside here, so a photo that was shot again needs a name of its own.
        photos = name_photos(listed, [replace(it, outdated=[]) for it in matches], saved, folder)
        for photo, (_, place), own in zip(photos, listed, matches, strict=True):
            located.append(_choose(photo, place, own, folder, out is not None))
    return located


def originals_of(layouts: Iterable[SavedLayout]) -> dict[Path, Path]:
    """For each of these layout files that is a copy of one that a person works on, that one."""
    with_photo = {it.photo: it.file for it in layouts if it.photo and is_file(it.photo)}
    linked = {
        folder for folder in {photo.parent for photo in with_photo} if read_links(folder).mark
    }
    photos = [photo for photo in with_photo if photo.parent in linked]
    originals = {}
    for photo, found in zip(photos, match(photos, saved_near(photos, (), ())), strict=True):
        file, files = with_photo[photo], [layout.file for layout in found.current]
        if len(files) > 1 and file in files:
            originals[file] = original_among(files, file) or file
    return originals


def _lasting_twin(file: Path, layouts: Sequence[SavedLayout]) -> Path:
    """An equal layout to correct, where `file` is in a folder made for handing on or printing."""
    lasting = [
        layout.file
        for layout in layouts
        if is_file(layout.file) and (layout.run is None or layout.run.with_photo)
    ]
    if not lasting or file in lasting or (newest := load_saved(file)) is None:
        return file
    twins = (
        other
        for other in lasting
        if (layout := load_saved(other)) and _figures(layout) == _figures(newest)
    )
    return next(twins, file)


def _figures(layout: Layout) -> tuple[object, ...]:
    lengths = layout.camera_height, layout.room_height, layout.perimeter
    return layout.model, layout.scale_source, *(round(length, 3) for length in lengths)


def _choose(
    photo: FoundPhoto, place: PurePosixPath, found: Match, folder: Path, folder_was_named: bool
) -> Located:
    own = folder / f"{photo.earlier_name or photo.name}.json"
    files = [layout.file for layout in found.current]
    preferred = own if folder_was_named else None
    original = original_among(files, preferred) if len(files) > 1 or own not in files else None
    start = original or (own if own in files or not files else files[0])
    if not (original or folder_was_named):
        start = _lasting_twin(start, found.current)
    stays = (original or not folder_was_named) and is_folder(start.parent)
    layout = start if stays and is_writable(start.parent) else own
    name = photo.name
    apart = layout.parent != own.parent and layout.is_relative_to(folder)
    if apart and family(layout.stem) != family(PurePosixPath(plain_name(place)).name):
        name = layout.relative_to(folder).with_suffix("").as_posix()
    current = sorted(found.current, key=lambda saved: saved.file != start)
    return Located(photo.path, name, layout, tuple(current), tuple(found.outdated))
