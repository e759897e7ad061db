"""Gives each photo an output name of its own, which it keeps from run to run."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from panoplan.exports.output_names import family, fold, free_names, is_homes, plain_name
from panoplan.inference.batch.matching import Match
from panoplan.inference.batch.saved_layouts import SavedLayout
from panoplan.system.files import real_path


@dataclass(frozen=True, slots=True)
class FoundPhoto:
    path: Path
    name: str
    """Its outputs are `OUT/<name>.<format>`. Subfolders are separated by `/`."""
    holds_name: bool = False
    """What has that name is this photo's, or that of one that it has replaced."""
    earlier_name: str | None = None
    """Under which OUT has its outputs, if it was renamed or moved."""
    other_layouts: tuple[Path, ...] = ()
    """Its layout files under other names, and in other folders."""


def name_photos(
    photos: Sequence[tuple[Path, PurePosixPath]],
    matches: Sequence[Match],
    saved: Sequence[SavedLayout],
    out: Path,
) -> list[FoundPhoto]:
    """Names for (photo, its place in the input folder) pairs, given what is `saved` in `out`."""
    root = real_path(out)
    held = {
        layout.file: layout.base.relative_to(root).as_posix()
        for layout in saved
        if layout.file.is_relative_to(root)
    }
    wishes = [plain_name(relative) for _, relative in photos]
    kept: dict[int, str] = {}
    moved: dict[int, str] = {}
    for index, (wish, found) in enumerate(zip(wishes, matches, strict=True)):
        names = [held[it.file] for it in (*found.outdated, *found.current) if it.file in held]
        fitting = (name for name in names if _fits(name, wish))
        if name := next(fitting, None):
            kept[index] = name
        elif layout := _to_move(found, wish, held):
            moved[index] = held[layout.file]
    # A typed or damaged file that names no photo goes with the photo that has its name.
    ownerless = (layout for layout in saved if layout.file in held and layout.is_ownerless)
    vacant = {*moved.values(), *(held[layout.file] for layout in ownerless)}
    waiting = sorted(set(range(len(photos))) - set(kept), key=lambda index: photos[index][::-1])
    taken = (name for name in held.values() if name not in vacant)
    fresh = free_names([wishes[index] for index in waiting], taken, is_homes)
    names_by_index = kept | dict(zip(waiting, fresh, strict=True))
    return [
        FoundPhoto(
            path,
            names_by_index[index],
            holds_name=index in kept or index in moved,
            earlier_name=moved.get(index),
            other_layouts=tuple(
                layout.file
                for layout in matches[index].current
                if held.get(layout.file) not in (names_by_index[index], moved.get(index, ""))
            ),
        )
        for index, (path, _) in enumerate(photos)
    ]


def _fits(name: str, wish: str) -> bool:
    return fold(wish) in (fold(name), family(name)) and not is_homes(name)


def _to_move(found: Match, wish: str, held: dict[Path, str]) -> SavedLayout | None:
    """The layout that follows its photo to a new name: the one in the same folder, if any is."""
    inside = [layout for layout in (*found.current, *found.outdated) if layout.file in held]
    folder = PurePosixPath(wish).parent
    beside = (layout for layout in inside if PurePosixPath(held[layout.file]).parent == folder)
    # Elsewhere in OUT, only what a batch made for a photo that has since left its place.
    left = (layout for layout in inside if layout.run and layout.file not in found.in_place)
    return next(beside, None) or next(left, None)
