"""Everything that one `panoplan view` has open. Rooms are read and predicted only when needed."""

import hashlib
import itertools
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from panoplan.errors import LayoutError, PanoplanError, PhotoError
from panoplan.layout.layout import Layout
from panoplan.panorama.loading import load_photo
from panoplan.viewer.background import Background, Urgency
from panoplan.viewer.document import Document
from panoplan.viewer.dropping import keep_photo, safe_name
from panoplan.viewer.finding import Opened, Place
from panoplan.viewer.photos import photo_digest, photo_of
from panoplan.viewer.tripod_file import apply_pending_height

if TYPE_CHECKING:
    from panoplan.inference.predictor import Predictor

ROOMS_AHEAD = 2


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
        self._drop_lock = threading.Lock()
        # The model loads while the browser starts and the page loads.
        loader = ThreadPoolExecutor(1, "panoplan-model")
        self.model = loader.submit(load_model)
        loader.shutdown(wait=False)
        documents = [self._add(place) for place in opened.places]
        self.background.add(Urgency.LISTING, (partial(self._read, each) for each in documents))

    def close(self) -> None:
        self.background.close()

    def document(self, room_id: str) -> Document:
        try:
            return self._documents[room_id]
        except KeyError:
            raise LayoutError("no_such_room", "no room with that id is open") from None

    def changed_since(self, time: int) -> tuple[int, list[Document]]:
        """The time now, and the rooms that were added or changed after `time`, in list order."""
        with self._lock:
            changed = (key for key, at in self._changed_at.items() if at > time)
            return self._clock, [self._documents[key] for key in changed]

    def folder_of(self, document: Document) -> list[Document]:
        folder = document.place.layout.parent
        return [each for each in self.changed_since(0)[1] if each.place.layout.parent == folder]

    def load(self, document: Document, retry: bool = False) -> None:
        """Reads the room's layout, or predicts it. A refusal is kept as the document's error."""
        with document.lock:
            document.sync()
            wanted = document.record is None and (retry or document.error is None)
            if not document.saved and document.place.photo and (wanted or _outdated(document)):
                try:
                    document.show(self._predict(document.place.photo))
                except PanoplanError as error:
                    document.show(None, error)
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
        waiting = (each for each in documents if each.record is None)
        self.background.add(Urgency.WHOLE_FOLDER, (partial(self.load, each) for each in waiting))

    def photo_path(self, document: Document) -> Path:
        """Raises a PhotoError that says why, if the room has no photo to show."""
        try:
            return photo_of(document.require(), document.place, self.opened.folders)
        except PhotoError as error:
            if error.code == "photo_changed" and document.place.photo:
                self._room_for(document.place.photo, document)
            raise

    def drop(self, name: str, data: bytes) -> Document:
        """The room for a dropped photo. One that is refused leaves nothing behind."""
        stem, suffix = safe_name(name)
        digest = hashlib.sha256(data).hexdigest()
        known = next((it for it in self.changed_since(0)[1] if _is_of(it, digest)), None)
        with self._drop_lock:
            if known is not None:
                return self._reunite(known, name, data)
            try:
                record = self._predict(data)
            except PanoplanError as error:
                raise type(error)(
                    error.code, error.message, error.source or stem + suffix
                ) from error
            path = keep_photo(self.opened.drop_folder, name, data)
            document = self._room_for(path)
        with document.lock:
            document.sync()
            if document.record is None and not document.saved:
                document.show(replace(record, photo=replace(record.photo, path=path)))
        return document

    def _add(self, place: Place) -> Document:
        document = Document(place, self._touch)
        with self._lock:
            if document.id not in self._documents:
                self._clock += 1
                self._documents[document.id], self._changed_at[document.id] = document, self._clock
            return self._documents[document.id]

    def _touch(self, document: Document) -> None:
        with self._lock:
            self._clock += 1
            self._changed_at[document.id] = self._clock

    def _read(self, document: Document) -> None:
        with document.lock:
            document.sync()
            apply_pending_height(document)

    def _room_for(self, photo: Path, displaced: Document | None = None) -> Document:
        """The photo's own room, under the first name that no other photo's layout holds."""
        digest = photo_digest(photo)
        home = displaced.place.layout if displaced else photo.with_suffix(".json")
        name = displaced.place.name if displaced else photo.stem
        endings = (f"~{number}" for number in itertools.count(2))
        for ending in itertools.chain([] if displaced else [""], endings):
            layout = home.with_name(f"{home.stem}{ending}.json")
            document = self._add(Place(name + ending, layout, photo))
            if not layout.exists():
                if document.place.photo == photo:
                    break
            else:
                self._read(document)
                if _is_of(document, digest):
                    break
        return document

    def _reunite(self, document: Document, name: str, data: bytes) -> Document:
        """A dropped photo that a layout has lost is kept, and the layout is pointed at it."""
        with document.lock:
            try:
                self.photo_path(document)
            except PhotoError:
                record = document.require()
                path = keep_photo(self.opened.drop_folder, name, data)
                document.commit(
                    replace(record, photo=replace(record.photo, path=path)), "find photo"
                )
        return document

    def _predict(self, source: Path | bytes) -> Layout:
        photo = load_photo(source, coverage=self._coverage)
        layout = self.model.result().predict(photo)
        # A Layout holds on to its decoded photo, which a thousand rooms must not do.
        return Layout(**{it.name: getattr(layout, it.name) for it in fields(Layout)})


def _is_of(document: Document, digest: str | None) -> bool:
    return document.record is not None and document.record.photo.sha256 == digest


def _outdated(document: Document) -> bool:
    """An unsaved prediction whose photo has since been replaced."""
    photo = document.place.photo
    return bool(document.record and photo and not _is_of(document, photo_digest(photo)))
