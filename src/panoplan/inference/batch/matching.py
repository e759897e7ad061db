"""Which saved layouts are a photo's. Content decides, so a photo may be renamed, moved or retagged.

They are looked for beside the photo and in the output folders used with it, and nowhere else.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from panoplan.exports.output_names import family, fold
from panoplan.inference.batch.folder_links import read_links, unlinked_outputs
from panoplan.inference.batch.receipt import place_of
from panoplan.inference.batch.saved_layouts import SavedLayout, saved_in
from panoplan.panorama.identity import already_identified, identify, stamp
from panoplan.system.cpus import cores_to_use
from panoplan.system.files import is_file, real_path
from panoplan.system.folders import walk
from panoplan.system.in_order import map_in_order


@dataclass
class Match:
    """One photo's saved layouts."""

    current: list[SavedLayout] = field(default_factory=list)
    """Of its picture. Those in the output folder that was used last come first."""
    outdated: list[SavedLayout] = field(default_factory=list)
    """Of a photo that it has replaced in its folder, as when a room is shot again."""
    in_place: set[Path] = field(default_factory=set)
    """The layout files that were made while it lay where it does now."""


def saved_near(
    photos: Iterable[Path], roots: Iterable[Path], outs: Iterable[Path]
) -> list[SavedLayout]:
    """What lies in the folders `outs`, and among the photos' folders and those used with them.

    `roots` are the folders that were named. Their subfolders count too, as do their outputs'.
    """
    folders = [real_path(out) for out in outs]
    for folder in map(real_path, dict.fromkeys(photo.parent for photo in photos)):
        folders += [*_outputs_of(folder), folder]
    for root in map(real_path, roots):
        for top in (*_outputs_of(root), root):
            folders += (real_path(folder) for folder, _, _ in walk(top))
    return [saved for folder in dict.fromkeys(folders) for saved in saved_in(folder)]


def match(photos: Sequence[Path], saved: Sequence[SavedLayout]) -> list[Match]:
    """For each photo, its own among `saved`. Of two equal photos, each keeps its own layouts."""
    layouts = [layout for layout in saved if layout.sha256 or layout.photo]
    matches = [Match() for _ in photos]
    if not layouts:
        return matches
    real_folder = cache(real_path)
    paths = [real_folder(photo.parent) / photo.name for photo in photos]
    _match_in_place(paths, layouts, matches)
    claimed = {layout.file for found in matches for layout in found.current}
    _match_elsewhere(paths, [it for it in layouts if it.file not in claimed], matches)
    claimed = {layout.file for found in matches for layout in found.current}
    order = {layout.file: index for index, layout in enumerate(saved)}
    for found in matches:
        found.current.sort(key=lambda layout: order[layout.file])
        found.outdated = [layout for layout in found.outdated if layout.file not in claimed]
    return matches


def _outputs_of(folder: Path) -> Sequence[Path]:
    return read_links(folder).outputs or unlinked_outputs(folder)


def _match_in_place(paths: list[Path], layouts: list[SavedLayout], matches: list[Match]) -> None:
    by_place: dict[object, list[SavedLayout]] = defaultdict(list)
    for layout in layouts:
        by_place[layout.photo].append(layout)
        if layout.run and layout.run.place and layout.has_bare_name:
            by_place[layout.run.place].append(layout)
    mark_of = cache(lambda folder: read_links(folder).mark)
    for path, found in zip(paths, matches, strict=True):
        place = place_of(path, mark_of(path.parent))
        for layout in dict.fromkeys([*by_place.get(path, ()), *by_place.get(place or "", ())]):
            if _is_unchanged(path, layout) or identify(path).matches(layout.sha256, layout.picture):
                found.current.append(layout)
                found.in_place.add(layout.file)
            elif _is_same_folder(layout, place):
                found.outdated.append(layout)


def _is_unchanged(photo: Path, layout: SavedLayout) -> bool:
    """A guess that spares reading every photo of a large folder. Whoever opens one checks it."""
    if layout.sha256 is None:
        return True  # It was typed, and names its photo by path alone.
    if already_identified(photo):
        return False
    if layout.run and layout.run.stamp:
        return layout.run.stamp == stamp(photo)
    with suppress(OSError):
        status = photo.stat()
        return max(status.st_mtime, status.st_ctime) < layout.file.stat().st_mtime
    return False


def _is_same_folder(layout: SavedLayout, place: str | None) -> bool:
    """Memory cards take turns at one path, and their photos have the same names."""
    if layout.run is None or layout.run.stamp is None:
        return True
    return place is not None and layout.run.place == place


def _match_elsewhere(paths: list[Path], layouts: list[SavedLayout], matches: list[Match]) -> None:
    if not layouts:
        return
    by_digest: dict[str | None, list[SavedLayout]] = defaultdict(list)
    for layout in layouts:
        for digest in filter(None, (layout.sha256, layout.picture)):
            by_digest[digest].append(layout)
    any_picture = any(layout.picture for layout in layouts)

    def candidates(index: int) -> list[SavedLayout]:
        if current := matches[index].current:
            digests = [digest for layout in current for digest in (layout.sha256, layout.picture)]
        else:
            identity = identify(paths[index])
            digests = [identity.sha256, identity.picture if any_picture else None]
        return list(dict.fromkeys(it for digest in digests for it in by_digest.get(digest, ())))

    offers = list(map_in_order(candidates, range(len(paths)), cores_to_use(None)))
    claimed: set[Path] = set()
    for namesakes_only in (True, False):
        for path, found, offered in zip(paths, matches, offers, strict=True):
            for layout in offered:
                fits = _is_namesake(path, layout) if namesakes_only else not _has_photo(layout)
                if fits and layout.file not in claimed:
                    found.current.append(layout)
                    claimed.add(layout.file)


def _is_namesake(photo: Path, layout: SavedLayout) -> bool:
    if layout.photo:
        return fold(layout.photo.name) == fold(photo.name)
    return family(layout.base.name) == family(photo.stem)


def _has_photo(layout: SavedLayout) -> bool:
    """Then another file of the same picture is a copy, which gets a layout of its own."""
    photo = layout.photo
    return bool(photo and is_file(photo) and identify(photo).matches(layout.sha256, layout.picture))
