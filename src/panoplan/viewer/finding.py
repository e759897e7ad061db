"""Which rooms the opened paths hold, and where each one's layout file lies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from panoplan.errors import PanoplanError, PhotoError
from panoplan.inference.batch.discovery import Discovery, reason_in_header, reason_in_name
from panoplan.inference.batch.folder_links import read_links
from panoplan.inference.batch.locating import Located, layouts_folder, locate, originals_of
from panoplan.inference.batch.saved_layouts import SavedLayout, saved_in
from panoplan.layout.finding import peek
from panoplan.layout.home import Home
from panoplan.layout.home_file import HOME_FILE
from panoplan.layout.layout import Layout
from panoplan.layout.persons_work import holds_persons_work
from panoplan.panorama.identity import stamp
from panoplan.panorama.suffixes import PHOTO_SUFFIXES
from panoplan.system.files import is_file, is_folder, real_path
from panoplan.system.folders import is_writable, place_order, walk

DEFAULT_DROP_FOLDER = "panoplan-rooms"


@dataclass(frozen=True)
class Place:
    """One room. Its layout file need not exist yet."""

    name: str
    layout: Path
    photo: Path | None = None
    saved: tuple[SavedLayout, ...] = ()
    """Every layout of its photo that was found, the one to start from first."""
    is_home: bool = False
    """`layout` is a home file."""

    @property
    def folder(self) -> Path:
        """The same for rooms that were shot together, wherever their layouts lie."""
        return (self.photo or self.layout).parent


@dataclass(frozen=True)
class Opened:
    drop_folder: Path
    """Where dropped photos are kept."""
    paths: Sequence[Path] = ()
    out: Path | None = None
    places: list[Place] = field(default_factory=list)
    """Homes first, then rooms as people count: `room2` before `room10`."""
    problems: list[PanoplanError] = field(default_factory=list)
    """Subfolders that could not be listed."""

    @property
    def folders(self) -> list[Path]:
        return list(filter(is_folder, self.paths))

    def again(self, dropped: Sequence[Path] = ()) -> "Opened":
        """What the same paths hold now, with the photos that were `dropped` since."""
        opened = Opened(self.drop_folder, self.paths, self.out)
        _fill(opened, dropped)
        return opened

    def state(self) -> list[object]:
        """Changes when looking `again` may find something else."""
        state: list[object] = [stamp(path) for path in self.paths if _is_photo(path.name)]
        for top in dict.fromkeys([*self.folders, self.drop_folder]):
            for folder, subfolders, names in walk(top):
                photos = [stamp(folder / name) for name in names if _is_photo(name)]
                state.append((folder, names, photos, read_links(folder)))
                if top not in self.paths:
                    subfolders.clear()
        return state


def find_rooms(paths: Sequence[Path], out: Path | None = None) -> Opened:
    """The rooms in `paths`. New layouts go to `out`, or else to where their folder's others are.

    With no paths, the rooms are those that were dropped on the page before.
    """
    for path in paths:
        if not path.exists():
            raise PhotoError("file_not_found", "no such file or folder", path)
    if out is not None and out.is_file():
        raise PhotoError("not_a_folder", "is a file, and layouts are saved to a folder", out)
    # A link to a photo keeps its own place and name; only the folders above it are resolved.
    paths = [real_path(it) if is_folder(it) else real_path(it.parent) / it.name for it in paths]
    if len(paths) == 1 and _is_json(paths[0]):
        # With nothing else to show, a bad file is refused at once.
        (Home if _is_home(paths[0]) else Layout).load(paths[0])
    out = out and real_path(out)
    drop_folder = out or _drop_folder(paths)
    return Opened(drop_folder, paths or [drop_folder], out).again()


def _drop_folder(paths: Sequence[Path]) -> Path:
    if len(paths) != 1 or not is_folder(paths[0]):
        return real_path(DEFAULT_DROP_FOLDER)
    return paths[0] if is_writable(paths[0]) else layouts_folder(paths[0])


def _fill(opened: Opened, dropped: Sequence[Path]) -> None:
    inputs = [path for path in opened.paths if path.exists() and not _is_json(path)]
    # The usual folder also holds what was dropped beside other paths, so it is not searched.
    is_its_own = opened.out or opened.drop_folder.name != DEFAULT_DROP_FOLDER
    if opened.drop_folder not in opened.paths and is_its_own:
        dropped = list(_photos_directly_in(opened.drop_folder))
    inputs += (path for path in dropped if path.parent not in opened.paths and is_file(path))
    found = Discovery()
    photos = locate(inputs, opened.out, found)
    opened.problems.extend(error for error in found.errors if error.code != "no_photos")
    places = [Place(it.name, it.layout, it.photo, it.current) for it in photos]
    places += _without_photos(opened, photos)
    beside_layouts = {place.layout.with_name(HOME_FILE) for place in places if place.photo}
    listed = {place.layout for place in places if place.is_home}
    unlisted = (file for file in beside_layouts - listed if _is_home(file))
    places += (Place(file.stem, file, is_home=True) for file in unlisted)
    once = {place.layout: place for place in reversed(places)}
    opened.places.extend(sorted(once.values(), key=lambda it: (not it.is_home, _order(it))))


def _without_photos(opened: Opened, photos: list[Located]) -> Iterator[Place]:
    """The opened layout files that belong to none of the opened photos."""
    taken = {photo.layout for photo in photos}
    taken.update(saved.file for photo in photos for saved in photo.current)
    outdated = (saved.file for photo in photos for saved in photo.outdated)
    taken.update(file for file in outdated if not holds_persons_work(file))
    for file in opened.paths:
        if _is_json(file) and file not in taken:
            yield Place(file.stem, file, is_home=_is_home(file))
    for top in opened.folders:
        saved = [layout for folder, _, _ in walk(top) for layout in saved_in(folder)]
        for home in (layout for layout in saved if layout.kind == "home"):
            yield Place(home.base.relative_to(top).as_posix(), home.file, is_home=True)
        rooms = (layout for layout in saved if layout.kind in ("layout", "damaged"))
        loose = [layout for layout in rooms if layout.file not in taken and is_file(layout.file)]
        originals = originals_of(loose)
        for layout in loose:
            name = layout.base.relative_to(top).as_posix()
            yield Place(name, originals.get(layout.file, layout.file), saved=(layout,))


def _photos_directly_in(folder: Path) -> Iterator[Path]:
    _, _, names = next(walk(folder), (folder, [], []))
    for name in names:
        place = PurePosixPath(name)
        if not (reason_in_name(place) or reason_in_header(folder / name, place)):
            yield folder / name


def _order(place: Place) -> list[tuple[list[str | int], str]]:
    return place_order(PurePosixPath(f"{place.name}.json"))


def _is_photo(name: str) -> bool:
    return Path(name).suffix.lower() in PHOTO_SUFFIXES


def _is_home(file: Path) -> bool:
    return peek(file)[0] == "home"


def _is_json(path: Path) -> bool:
    return path.suffix.lower() == ".json" and not path.name.startswith(".") and not is_folder(path)
