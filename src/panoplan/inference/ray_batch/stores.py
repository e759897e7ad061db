"""Object stores for batches. Photos and their earlier outputs are copied to a temporary folder, so
that the rules of a local batch apply to them unchanged, and whatever is new is copied back.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from pyarrow import fs

from panoplan.errors import ExportError, PhotoError, SettingsError
from panoplan.exports.ledger import note_path
from panoplan.exports.output_names import family, name_of_output, plain_name
from panoplan.inference.batch.discovery import (
    CLUTTER,
    Discovery,
    Listed,
    PassedOver,
    name_listed,
    reason_in_header,
    reason_in_name,
)
from panoplan.inference.batch.folder_links import link
from panoplan.inference.batch.moving import follow_photos
from panoplan.inference.batch.naming import FoundPhoto
from panoplan.inference.batch.outcome import Outcome
from panoplan.inference.batch.receipt import RECEIPT_SUFFIX
from panoplan.system.files import StrPath, digest_of, real_path, write_atomic

_SET_ASIDE = re.compile(r"\.corrected-\w+$")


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

    def fetch(self, relative: str, target: Path) -> None:
        """Copies a file below this place, with its time."""
        path = str(self.path / relative)
        target.parent.mkdir(parents=True, exist_ok=True)
        with self.store.open_input_stream(path, compression=None) as stream:
            target.write_bytes(stream.read())
        if time := self.store.get_file_info(path).mtime_ns:
            os.utime(target, ns=(time, time))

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


@dataclass(frozen=True)
class Namesakes:
    """The photos that want one name, and what OUT has under that name and its numbered forms."""

    photos: list[StoredPhoto] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Stores:
    """A batch's inputs and its output folder."""

    sources: Sequence[Place]
    out: Place

    def find_photos(self) -> tuple[list[Namesakes], Discovery]:
        """The photos; and in the Discovery everything else."""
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
        return self._grouped(list(photos.values())), found

    def process(
        self, group: Namesakes, work: Callable[[FoundPhoto, Path], Outcome]
    ) -> list[Outcome]:
        """Runs `work(photo, out)` on local copies. Never raises."""
        try:
            with TemporaryDirectory() as folder:
                return self._process_in(real_path(folder), group, work)
        except Exception as error:  # Each store has errors of its own.
            return failures(group, error)

    def _process_in(
        self, root: Path, group: Namesakes, work: Callable[[FoundPhoto, Path], Outcome]
    ) -> list[Outcome]:
        out, outcomes = self._mirror(root), []
        listed: list[Listed] = []
        shown = {}
        for photo in group.photos:
            path = self._mirror(root, photo)
            shown[path] = Path(photo.path)
            replace(self.sources[photo.source], path=photo.path).fetch("", path)
            if reason := reason_in_header(path, photo.relative):
                outcomes.append(Outcome.passed_over(PassedOver(path, reason)))
            else:
                listed.append((path, photo.relative))
                # Two collections may be copied to one place here, so their marks must differ.
                link(path.parent, out, digest_of(os.fsencode(photo.path.parent)))
        for name in group.outputs:
            self.out.fetch(name, out / name)
        before = _identities(out)
        photos = name_listed(listed, [], out)
        follow_photos(photos, out)
        outcomes += (work(photo, out) for photo in photos)
        self._put_changes(out, before)
        return [replace(outcome, photo=shown[outcome.photo]) for outcome in outcomes]

    def _shares_store(self, source: Place) -> bool:
        return source.store.equals(self.out.store)

    def _mirror(self, root: Path, photo: StoredPhoto | None = None) -> Path:
        """Where a photo, or else OUT, is copied to. Paths within one store stay true."""
        if not all(map(self._shares_store, self.sources)):
            return root / "photos" / str(photo.source) / photo.relative if photo else root / "out"
        path = photo.path if photo else self.out.path
        return root.joinpath(*(part for part in path.parts if part not in ("/", "..")))

    def _grouped(self, photos: list[StoredPhoto]) -> list[Namesakes]:
        groups: dict[str, Namesakes] = defaultdict(Namesakes)
        for photo in photos:
            groups[family(plain_name(photo.relative))].photos.append(photo)
        present = {path.as_posix() for path in _listing(self.out).values()}
        for output in sorted(present):
            if group := groups.get(_family_of(PurePosixPath(output))):
                note = note_path(Path(output)).as_posix()
                group.outputs.extend([output, note] if note in present else [output])
        return list(groups.values())

    def _put_changes(self, out: Path, before: dict[Path, tuple[int, int]]) -> None:
        """In the order of a local run, so that what is there is true if this is cut short."""
        after = _identities(out)

        def turn(path: Path) -> int:
            turns = {".written": 0, ".json": 2, RECEIPT_SUFFIX: 3}
            return -1 if _SET_ASIDE.search(path.stem) else turns.get(path.suffix, 1)

        for path in sorted((path for path in after if before.get(path) != after[path]), key=turn):
            self.out.put(path.relative_to(out).as_posix(), path.read_bytes())
        for path in before.keys() - after.keys():
            self.out.store.delete_file(str(self.out.path / path.relative_to(out).as_posix()))


def failures(group: Namesakes, error: Exception) -> list[Outcome]:
    return [Outcome.failure(Path(it.path), error, plain_name(it.relative)) for it in group.photos]


def _family_of(output: PurePosixPath) -> str:
    if output.suffix == RECEIPT_SUFFIX:
        return family(str(output.parent.parent / output.stem))
    return family(_SET_ASIDE.sub("", name_of_output(str(output))))


def _listing(place: Place) -> dict[PurePosixPath, PurePosixPath]:
    try:
        return place.files()
    except OSError as cause:
        raise PhotoError("unreadable_file", f"can't be listed: {cause}", place.path) from cause


def _identities(folder: Path) -> dict[Path, tuple[int, int]]:
    """Every write replaces its file, and so changes these."""
    states = {path: path.stat() for path in folder.rglob("*") if path.is_file()}
    return {path: (state.st_ino, state.st_mtime_ns) for path, state in states.items()}
