"""Which rooms the opened paths hold, and where each one's layout file lies. Decodes no photo."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from panoplan.errors import LayoutError, PanoplanError, PhotoError
from panoplan.inference.batch.discovery import find_photos
from panoplan.layout.layout_file import read_layout

DEFAULT_DROP_FOLDER = "panoplan-rooms"


@dataclass(frozen=True)
class Place:
    """One room. Its layout file need not exist yet."""

    name: str
    layout: Path
    photo: Path | None = None


@dataclass(frozen=True)
class Opened:
    drop_folder: Path
    """Where dropped photos are kept."""
    places: list[Place] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)
    problems: list[PanoplanError] = field(default_factory=list)
    """Subfolders that could not be listed."""


def find_rooms(paths: Sequence[Path], out: Path | None = None) -> Opened:
    """The rooms in `paths`. New layouts go to `out`, or else beside their photos.

    With no paths, the rooms are those that were dropped on the page before.
    """
    for path in paths:
        if not path.exists():
            raise PhotoError("file_not_found", "no such file or folder", path)
    if out is not None and out.is_file():
        raise PhotoError("not_a_folder", "is a file, and layouts are saved to a folder", out)
    # A link to a photo keeps its own place and name; only the folders above it are resolved.
    paths = [
        path.resolve() if path.is_dir() else path.parent.resolve() / path.name for path in paths
    ]
    out = out and out.resolve()
    one_folder = paths[0] if len(paths) == 1 and paths[0].is_dir() else None
    drop_folder = out or one_folder or Path(DEFAULT_DROP_FOLDER).resolve()
    paths = paths or [drop_folder] * drop_folder.is_dir()
    opened = Opened(drop_folder, folders=[path for path in paths if path.is_dir()])

    layouts = [Place(path.stem, path) for path in paths if _is_json(path) and not path.is_dir()]
    if len(layouts) == len(paths) == 1:
        read_layout(paths[0])  # With nothing else to show, a bad file is refused at once.
    by_home: dict[Path, list[Path]] = {}
    for path in paths:
        if path.is_dir() or not _is_json(path):
            by_home.setdefault(out or (path if path.is_dir() else path.parent), []).append(path)
    photos: list[Place] = []
    for home, inputs in by_home.items():
        found = find_photos(inputs, home)
        photos += [Place(it.name, home / f"{it.name}.json", it.path) for it in found.photos]
        opened.problems.extend(error for error in found.errors if error.code != "no_photos")
    for folder in opened.folders:
        layouts += _layouts_in(folder)
    opened.places.extend(_each_room_once(photos, layouts))
    return opened


def _is_json(path: Path) -> bool:
    return path.suffix.lower() == ".json" and not path.name.startswith(".")


def _layouts_in(folder: Path) -> Iterator[Place]:
    """Every JSON file. Those that turn out to be no layouts leave the list once they are read."""
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        home = Path(parent)
        prefix = "".join(f"{part}/" for part in home.relative_to(folder).parts)
        for path in (home / name for name in sorted(names) if name[-5:].lower() == ".json"):
            if _is_json(path) and path.is_file():
                yield Place(prefix + path.stem, path)


def _each_room_once(photos: list[Place], layouts: list[Place]) -> list[Place]:
    """A photo whose layout lies elsewhere among the opened files is not predicted again."""
    places = {place.layout: place for place in reversed(photos)}
    loose = {place.layout: place for place in layouts if place.layout not in places}
    new = {place.photo: place for place in photos if loose and not place.layout.exists()}
    for place in list(loose.values()) if new else ():
        try:
            photo = read_layout(place.layout).photo.path
        except LayoutError as error:
            if error.code == "not_a_layout":
                del loose[place.layout]
            continue
        if photo in new:
            places.pop(new.pop(photo).layout, None)
            loose[place.layout] = Place(place.name, place.layout, photo)
    return [*reversed(places.values()), *loose.values()]
