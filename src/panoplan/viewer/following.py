"""Drawings follow corrections: once a person pauses, and when the editor closes."""

import logging
import threading

from panoplan.errors import PanoplanError
from panoplan.exports.options import ExportOptions
from panoplan.exports.updating import update_outputs
from panoplan.inference.batch.following import follow_correction
from panoplan.layout.home import Home
from panoplan.viewer.background import Background, Urgency
from panoplan.viewer.finding import Place

PAUSE_SECONDS = 3.0
HOME_PAUSE_SECONDS = 30.0
"""Longer, since a home's outputs take seconds to make, during which a drag would lag."""


class Follower:
    """Safe to use from many threads."""

    def __init__(self, background: Background) -> None:
        self._background = background
        self._lock = threading.Lock()
        self._waiting: dict[object, Place] = {}
        self._timer: threading.Timer | None = None

    def corrected(self, place: Place) -> None:
        with self._lock:
            self._waiting[place.layout] = place
            if self._timer:
                self._timer.cancel()
            pause = HOME_PAUSE_SECONDS if place.is_home else PAUSE_SECONDS
            self._timer = threading.Timer(pause, self._queue)
            self._timer.daemon = True
            self._timer.start()

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        while self._waiting:
            self._follow_one()

    def _queue(self) -> None:
        self._background.add(Urgency.WHOLE_FOLDER, [self._follow_one] * len(self._waiting))

    def _follow_one(self) -> None:
        with self._lock:
            place = self._waiting.popitem()[1] if self._waiting else None
        if place is None:
            return
        try:
            if place.is_home:
                base = place.layout.with_suffix("")
                update_outputs(Home.load(place.layout), base, [], ExportOptions())
            else:
                follow_correction(place.layout, place.photo, [saved.file for saved in place.saved])
        except PanoplanError as error:  # The edit is saved, and `predict` will try again.
            logging.getLogger(__name__).warning("outputs were not updated: %r", str(error))
