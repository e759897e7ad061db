"""Work that nobody is waiting for yet, on one thread that gives way to the page's requests."""

import heapq
import itertools
import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum

Task = Callable[[], object]

# A drag is a stream of requests; this long a gap means that the person has paused.
QUIET_SECONDS = 0.4


class Urgency(IntEnum):
    NEXT_ROOMS = 0
    LISTING = 1
    WHOLE_FOLDER = 2


class Background:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._tasks: list[tuple[Urgency, int, Task]] = []
        self._order = itertools.count()
        self._requests = 0
        self._quiet_from = time.monotonic()
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="panoplan-background", daemon=True)
        self._thread.start()

    def add(self, urgency: Urgency, tasks: Iterable[Task]) -> None:
        with self._changed:
            for task in tasks:
                heapq.heappush(self._tasks, (urgency, next(self._order), task))
            self._changed.notify()

    def cancel(self, urgency: Urgency) -> None:
        with self._changed:
            self._tasks = sorted(each for each in self._tasks if each[0] != urgency)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """No new task starts during this, or just after it."""
        with self._changed:
            self._requests += 1
        try:
            yield
        finally:
            with self._changed:
                self._requests -= 1
                self._quiet_from = time.monotonic() + QUIET_SECONDS
                self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join()

    def _next(self) -> Task | None:
        with self._changed:
            while not self._closed:
                if self._requests or not self._tasks:
                    self._changed.wait()
                elif (wait := self._quiet_from - time.monotonic()) > 0:
                    self._changed.wait(wait)
                else:
                    return heapq.heappop(self._tasks)[2]
        return None

    def _run(self) -> None:
        while task := self._next():
            try:
                task()
            except Exception:  # One room's fault must not stop the others.
                logging.getLogger(__name__).exception("a background task failed")
