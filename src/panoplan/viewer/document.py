"""One room or home being edited: its file, its history and its revision."""

import hashlib
import os
import secrets
import threading
from collections.abc import Callable
from typing import Any

from panoplan.errors import ExportError, LayoutError, PanoplanError
from panoplan.exports.overwriting import FilesSeen
from panoplan.exports.saving import save_in_place
from panoplan.inference.batch.receipt import is_handed_on
from panoplan.layout.home import Home
from panoplan.layout.layout import Layout
from panoplan.viewer.finding import Place
from panoplan.viewer.history import UNDO_STEPS, History, Step


class StaleRevision(PanoplanError):
    """The room changed after the page last saw it."""


class Document:
    """Hold `lock` around every call. The file is the truth: `sync` before trusting `record`."""

    def __init__(self, place: Place, on_change: Callable[["Document"], None]) -> None:
        self.place = place
        self.id = hashlib.sha256(os.fsencode(place.layout)).hexdigest()[:16]
        self.lock = threading.RLock()
        self.content: Layout | Home | None = None
        self.error: PanoplanError | None = None
        self.revision = ""
        self.history: History[Any] = History(self._save)
        self.names: dict[str, str | None] = {}
        """The room's name at each recent revision."""
        self._file_state: tuple[int, int, int] | None = None
        self._seen: FilesSeen = {}
        self._on_change = on_change

    @property
    def record(self) -> Layout | None:
        """A lone room's layout."""
        return self.content if isinstance(self.content, Layout) else None

    @property
    def saved(self) -> bool:
        return self._file_state is not None

    def sync(self) -> None:
        """Takes over whatever another program has written to the layout file."""
        state = self._stat()
        if state == self._file_state:
            return
        self._file_state = state
        self.history.clear()
        if state is None:
            # Deleting the file asks for a new prediction, if there is a photo to make it from.
            self.show(None if self.place.photo else self.content)
            return
        try:
            record = (Home if self.place.is_home else Layout).load(self.place.layout)
            self._seen = dict(record.files_seen)
            self.show(record)
        except LayoutError as error:
            self.show(None, error)

    def show(self, record: Layout | Home | None, error: PanoplanError | None = None) -> None:
        """Makes a record current without saving it: a prediction is nobody's label yet."""
        self.content, self.error = record, error
        self.revision = secrets.token_hex(8)
        self.names[self.revision] = record.name if record else None
        if len(self.names) > UNDO_STEPS:
            del self.names[next(iter(self.names))]
        self._on_change(self)

    def require_content(self, revision: str | None = None) -> Layout | Home:
        """The current room or home, which must be at `revision` if one is given."""
        self.sync()
        if revision not in (None, self.revision):
            raise _stale()
        if self.content is None:
            raise self.error or _stale()
        return self.content

    def require(self, revision: str | None = None) -> Layout:
        """As `require_content`, where only a lone room will do."""
        content = self.require_content(revision)
        if isinstance(content, Home):
            raise LayoutError("bad_edit", "that is for a lone room, and this is a home")
        return content

    def commit(self, record: Layout | Home, label: str = "change", tab: str = "") -> None:
        self.history.make(Step(self.require_content(self.revision), record, label, tab))

    def _save(self, record: Layout | Home) -> None:
        """If the write fails, nothing changes."""
        if self.require_content(self.revision) is record:
            return
        try:
            file = self.place.layout
            self._seen = save_in_place(record, file, self._seen, not is_handed_on(file))
        except ExportError as error:
            advice = f"{error.message}. To save elsewhere, start panoplan view with -o FOLDER"
            raise ExportError(error.code, advice, error.source) from error
        self._file_state = self._stat()
        self.show(record)

    def _stat(self) -> tuple[int, int, int] | None:
        try:
            status = self.place.layout.stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns, status.st_size


def _stale() -> StaleRevision:
    message = "the room was changed elsewhere; this is its newest state, so please try again"
    return StaleRevision("stale_revision", message)
