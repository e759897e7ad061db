"""Everything that one `panoplan view` has open. Rooms are read and predicted only when needed."""

import itertools
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from panoplan.errors import LayoutError, PanoplanError, PhotoError
from panoplan.inference.batch.folder_links import link
from panoplan.layout.layout import Layout, PhotoReference
from panoplan.panorama.identity import identify, stamp
from panoplan.panorama.loading import load_photo
from panoplan.viewer.background import Background, Urgency
from panoplan.viewer.document import Document
from panoplan.viewer.dropping import Upload
from panoplan.viewer.finding import Opened, Place
from panoplan.viewer.following import Follower
from panoplan.viewer.photos import at_its_photo, earlier_layout, photo_of, shows
from panoplan.viewer.tripod_file import apply_pending_height

if TYPE_CHECKING:
    from panoplan.inference.predictor import Predictor

ROOMS_AHEAD = 2
_REST_AFTER_LOOKING = 10
"""Times as long as it took, so that watching a large folder costs little."""


class Workspace:
    """Safe to use from many threads."""

    def __init__(
        self, opened: Opened, load_model: Callable[[], "Predictor"], coverage: str | None = None
    ) -> None:
        self.opened = opened
        self.background = Background()
        self._coverage = coverage
        self._lock = threading.Lock()
        self._clock = 0
        self._documents: dict[str, Document] = {}
        self._changed_at: dict[str, int] = {}
        self._drop_lock, self._looking = threading.Lock(), threading.Lock()
        self._dropped: list[Path] = []
        self._listed: list[str] = []
        self._listed_at = 0
        self._folders_state: object = None
        self._next_look = 0.0
        self._file_stamps: dict[str, object] = {}
        self._follower = Follower(self.background)
        # The model loads while the browser starts and the page loads.
        loader = ThreadPoolExecutor(1, "panoplan-model")
        self.model = loader.submit(load_model)
        loader.shutdown(wait=False)
        self._list(opened.places)

    def close(self) -> None:
        self.background.close()
        self._follower.close()

    def document(self, room_id: str) -> Document:
        try:
            return self._documents[room_id]
        except KeyError:
            raise LayoutError("no_such_room", "no room with that id is open") from None

    def changed_since(self, time: int) -> tuple[int, list[Document]]:
        """The time now, and the rooms that were added or changed after `time`, in list order."""
        with self._lock:
            changed = (key for key in self._listed if self._changed_at[key] > time)
            return self._clock, [self._documents[key] for key in changed]

    def order_since(self, time: int) -> list[str] | None:
        """The ids of all the rooms, if any came, went or moved after `time`."""
        with self._lock:
            return self._listed if self._listed_at > time else None

    def notice_files(self) -> None:
        """Lists the photos and layouts that were added, renamed or replaced in the folders."""
        started = time.monotonic()
        if started >= self._next_look and not self._looking.locked():
            state = self.opened.state()
            self._next_look = started + (time.monotonic() - started) * _REST_AFTER_LOOKING
            if state != self._folders_state:
                self._folders_state = state
                self.look_again()

    def folder_of(self, document: Document) -> list[Document]:
        folder = document.place.folder
        return [other for other in self.rooms() if other.place.folder == folder]

    def rooms(self) -> list[Document]:
        """The lone rooms, in list order."""
        return [document for document in self.changed_since(0)[1] if not document.place.is_home]

    def load(self, document: Document, retry: bool = False) -> None:
        """Reads the room's layout, or predicts it. A refusal is kept as the document's error."""
        with document.lock:
            document.sync()
            wanted = document.record is None and (retry or document.error is None)
            if not document.saved and document.place.photo and (wanted or _outdated(document)):
                try:
                    earlier = earlier_layout(document.place)
                    document.show(earlier or self._predict(document.place.photo))
                except PanoplanError as error:
                    document.show(None, error)
            if document.record and (moved := at_its_photo(document.record, document.place)):
                document.show(moved)
            apply_pending_height(document)

    def notice_changes(self, document: Document) -> None:
        """Looks for another program's write, unless the room is busy."""
        if document.lock.acquire(blocking=False):
            try:
                document.sync()
            finally:
                document.lock.release()

    def look_ahead(self, following: Iterable[Document]) -> None:
        self.background.cancel(Urgency.NEXT_ROOMS)
        rooms = itertools.islice(following, ROOMS_AHEAD)
        self.background.add(Urgency.NEXT_ROOMS, (partial(self.load, each) for each in rooms))

    def load_all(self, documents: Iterable[Document]) -> None:
        waiting = (each for each in documents if each.content is None)
        self.background.add(Urgency.WHOLE_FOLDER, (partial(self.load, each) for each in waiting))

    def photo_path(self, document: Document) -> Path:
        """Raises a PhotoError that says why, if the room has no photo to show."""
        try:
            return photo_of(document.require(), document.place, self.opened.folders)
        except PhotoError as error:
            if error.code == "photo_changed" and document.place.photo:
                self.look_again()
            raise

    def drop(self, name: str, data: bytes) -> Document:
        """The room for a dropped photo, which is kept at once and predicted when it is needed.

        One that is refused leaves nothing behind.
        """
        upload = Upload(name, data)
        if known := next((it for it in self.changed_since(0)[1] if upload.is_of(it)), None):
            return self._reunite(known, upload)
        upload.check(self._coverage)
        path = self._keep(upload)
        self.look_again()
        for document in self.changed_since(0)[1]:
            if document.place.photo == path:
                return document
        raise PhotoError("not_listed", "was kept, but is taken for a thumbnail or an output", path)

    def open_home(self, file: Path) -> Document:
        """A home that was just written, wherever it lies."""
        self.look_again()
        if not any(place.layout == file for place in self.opened.places):
            with self._looking:
                self.opened = replace(self.opened, paths=[*self.opened.paths, file])
            self.look_again()
        document = next(it for it in self.changed_since(0)[1] if it.place.layout == file)
        self._read(document)
        return document

    def look_again(self) -> None:
        with self._looking:
            self.opened = self.opened.again(self._dropped)
            self._list(self.opened.places)

    def _list(self, places: list[Place]) -> None:
        documents, changed = [Document(place, self._touch) for place in places], []
        with self._lock:
            self._clock += 1
            for new in documents:
                known = self._documents.setdefault(new.id, new)
                same = (known.place.name, known.place.photo) == (new.place.name, new.place.photo)
                known.place = new.place
                if known is new:
                    self._file_stamps[new.id] = stamp(new.place.layout)
                if known is new or not same or new.id not in self._changed_at:
                    self._changed_at[new.id] = self._clock
                    changed.append(known)
            listed = [document.id for document in documents]
            # A room that has left the list stays open for whoever is looking at it.
            for gone in set(self._listed) - set(listed):
                del self._changed_at[gone]
            if listed != self._listed:
                self._listed, self._listed_at = listed, self._clock
        self.background.add(Urgency.LISTING, (partial(self._read, it) for it in changed))

    def _touch(self, document: Document) -> None:
        place, written = document.place, stamp(document.place.layout)
        with self._lock:
            self._clock += 1
            if document.id in self._changed_at:
                self._changed_at[document.id] = self._clock
            before, self._file_stamps[document.id] = self._file_stamps[document.id], written
        if document.content and written not in (None, before):
            if place.photo and place.photo.parent != place.layout.parent:
                link(place.photo.parent, place.layout.parent)
            self._follower.corrected(place)

    def _read(self, document: Document) -> None:
        with document.lock:
            document.sync()
            apply_pending_height(document)

    def _keep(self, upload: Upload) -> Path:
        with self._drop_lock:
            path = upload.keep_in(self.opened.drop_folder)
            self._dropped.append(path)
        return path

    def _reunite(self, document: Document, upload: Upload) -> Document:
        """A dropped photo that a layout has lost is kept, and the layout is pointed at it."""
        with document.lock:
            document.sync()
            if (record := document.record) is None:
                return document
            with suppress(PhotoError):
                photo_of(record, document.place, self.opened.folders)
                return document
            identity = identify(self._keep(upload))
            photo = PhotoReference(identity.path, identity.sha256, identity.picture)
            document.commit(replace(record, photo=photo), "find photo")
        return document

    def _predict(self, path: Path) -> Layout:
        layout = self.model.result().predict(load_photo(path, coverage=self._coverage))
        return replace(layout, loaded_photo=None)  # A thousand rooms can't all keep their pixels.


def _outdated(document: Document) -> bool:
    """An unsaved prediction whose photo has since been replaced."""
    photo = document.place.photo
    return bool(document.record and photo and not shows(document.record, photo))
