"""Object stores for batches. A photo and its earlier outputs are copied to a temporary folder, so
that the rules of a local batch apply to them unchanged, and whatever is new is copied back.
"""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from pyarrow import fs

from panoplan.errors import ExportError, PhotoError, SettingsError
from panoplan.exports.exporters import FORMATS
from panoplan.inference.batch.discovery import (
    CLUTTER,
    HEADER_BYTES,
    Discovery,
    PassedOver,
    reason_in_header,
    reason_in_name,
)
from panoplan.inference.batch.naming import DETOUR, FoundPhoto, family, name_outputs, receipt_path
from panoplan.inference.batch.outcome import Outcome
from panoplan.inference.batch.photo import output_paths
from panoplan.system.files import StrPath, write_atomic

_READ_WHOLE = (".json", ".receipt")


@dataclass(frozen=True)
class Place:
    """A file or folder in a store."""

    store: fs.FileSystem
    path: PurePosixPath

    @classmethod
    def parse(cls, given: StrPath, store: fs.FileSystem | None = None) -> "Place":
        text = os.fspath(given)
        if store is None and "://" not in text:
            store, text = fs.LocalFileSystem(), Path(text).absolute().as_posix()
        elif store is None:
            try:
                store, text = fs.FileSystem.from_uri(text)
            except (OSError, ValueError) as cause:
                # The address itself may hold a secret, and the store's message repeats it.
                message = "this address can't be opened; check its scheme, bucket and region"
                raise SettingsError("bad_address", message, f"{text.split(':')[0]}://…") from cause
        return cls(store, PurePosixPath(text))

    @property
    def is_local(self) -> bool:
        return isinstance(self.store, fs.LocalFileSystem)

    def files(self) -> dict[PurePosixPath, PurePosixPath]:
        """Each file here or below, and its path from here."""
        if self.store.get_file_info(str(self.path)).is_file:
            return {self.path: PurePosixPath(self.path.name)}
        selector = fs.FileSelector(str(self.path), allow_not_found=True, recursive=True)
        listed = sorted(each.path for each in self.store.get_file_info(selector) if each.is_file)
        return {path: path.relative_to(self.path) for path in map(PurePosixPath, listed)}

    def fetch(self, relative: str, target: Path, size: int | None = None) -> None:
        """Copies a file below this place, or its first `size` bytes."""
        target.parent.mkdir(parents=True, exist_ok=True)
        with self.store.open_input_stream(str(self.path / relative), compression=None) as stream:
            target.write_bytes(stream.read(size))

    def put(self, relative: str, data: bytes) -> None:
        path = self.path / relative
        if self.is_local:
            return write_atomic(path, data)
        try:
            if self.store.type_name not in ("s3", "gcs"):  # These have no real folders.
                self.store.create_dir(str(path.parent))
            with self.store.open_output_stream(str(path), compression=None) as stream:
                stream.write(data)
        except OSError as cause:
            raise ExportError("write_failed", f"can't be written: {cause}", path) from cause
        return None


@dataclass(frozen=True)
class StoredPhoto:
    source: int
    """Which of the batch's inputs it is in."""
    path: PurePosixPath
    relative: PurePosixPath
    name: str = ""


@dataclass(frozen=True)
class Stores:
    """A batch's inputs and its output folder."""

    sources: Sequence[Place]
    out: Place

    def find_photos(self) -> tuple[list[StoredPhoto], Discovery]:
        """The photos, named; and in the Discovery everything else."""
        found = Discovery()
        photos: dict[PurePosixPath, StoredPhoto] = {}
        for index, source in enumerate(self.sources):
            shorter, longer = sorted([source.path, self.out.path])
            if self._shares_store(source) and longer.is_relative_to(shorter):
                message = "in an object store, keep the outputs apart from the photos"
                raise SettingsError("overlapping_paths", message, self.out.path)
            files = _listing(source)
            reasons = {path: reason_in_name(relative) for path, relative in files.items()}
            for path, reason in reasons.items():
                if reason is None:
                    photos.setdefault(path, StoredPhoto(index, path, files[path]))
                elif reason != CLUTTER:
                    found.passed_over.append(PassedOver(Path(path), reason))
            if all(reasons.values()):
                found.errors.append(PhotoError("no_photos", "no photos are here", source.path))
        return self._named(list(photos.values())), found

    def process(self, photo: StoredPhoto, work: Callable[[FoundPhoto, Path], Outcome]) -> Outcome:
        """Runs `work(photo, out)` on a local copy. Never raises."""
        shown = Path(photo.path)
        try:
            with TemporaryDirectory() as folder:
                out, path = self._mirror(Path(folder)), self._mirror(Path(folder), photo)
                replace(self.sources[photo.source], path=photo.path).fetch("", path)
                if reason := reason_in_header(path, photo.relative):
                    return Outcome.passed_over(PassedOver(shown, reason))
                self._fetch_outputs(_possible_outputs(photo.name), out)
                before = _identities(out)
                outcome = work(FoundPhoto(path, photo.name), out)
                self._put_changes(out, before)
                return replace(outcome, photo=shown)
        except Exception as error:  # Each store has errors of its own.
            return Outcome.failure(shown, error, photo.name)

    def _shares_store(self, source: Place) -> bool:
        return source.store.equals(self.out.store)

    def _mirror(self, root: Path, photo: StoredPhoto | None = None) -> Path:
        """Where a photo, or else OUT, is copied to. Paths within one store stay true."""
        if not all(map(self._shares_store, self.sources)):
            return root / "photos" / str(photo.source) / photo.relative if photo else root / "out"
        path = photo.path if photo else self.out.path
        return root.joinpath(*(part for part in path.parts if part not in ("/", "..")))

    def _named(self, photos: list[StoredPhoto]) -> list[StoredPhoto]:
        """Only where names clash do the earlier layouts need to be read."""
        earlier = [path for path in _listing(self.out).values() if path.suffix in _READ_WHOLE]
        clashes = Counter(family(photo.relative) for photo in photos)
        clashes.update(family(path) for path in earlier if "~" in path.name)
        with TemporaryDirectory() as folder:
            root = Path(folder).resolve()
            contested = [str(path) for path in earlier if clashes[family(path)] > 1]
            self._fetch_outputs(contested, self._mirror(root))
            pairs = [(self._mirror(root, photo), photo.relative) for photo in photos]
            names = name_outputs(pairs, self._mirror(root))
        return [replace(photo, name=each.name) for photo, each in zip(photos, names, strict=True)]

    def _fetch_outputs(self, names: Sequence[str], out: Path) -> None:
        """Of all but layouts, the first bytes are enough to tell that it is there and is ours."""
        infos = self.out.store.get_file_info([str(self.out.path / name) for name in names])
        for name, info in zip(names, infos, strict=True):
            if info.is_file:
                size = None if name.endswith(_READ_WHOLE) else HEADER_BYTES
                self.out.fetch(name, out / name, size)

    def _put_changes(self, out: Path, before: dict[Path, tuple[int, int]]) -> None:
        """A layout that was set aside goes first; the layout and then the receipt go last."""
        changed = [path for path, state in _identities(out).items() if before.get(path) != state]

        def turn(path: Path) -> int:
            last = _READ_WHOLE.index(path.suffix) + 1 if path.suffix in _READ_WHOLE else 0
            return -1 if ".corrected-" in path.name else last

        for path in sorted(changed, key=turn):
            self.out.put(path.relative_to(out).as_posix(), path.read_bytes())


def _listing(place: Place) -> dict[PurePosixPath, PurePosixPath]:
    try:
        return place.files()
    except OSError as cause:
        raise PhotoError("unreadable_file", f"can't be listed: {cause}", place.path) from cause


def _possible_outputs(name: str) -> list[str]:
    bases = Path(name), Path(name + DETOUR)
    paths: Iterable[Path] = (
        path for base in bases for format in FORMATS for path in output_paths(base, format)
    )
    return [path.as_posix() for path in (*paths, receipt_path(Path(name)))]


def _identities(folder: Path) -> dict[Path, tuple[int, int]]:
    """Every write replaces its file, and so changes these."""
    states = {path: path.stat() for path in folder.rglob("*") if path.is_file()}
    return {path: (state.st_ino, state.st_mtime_ns) for path, state in states.items()}
