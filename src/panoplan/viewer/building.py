"""Joining the open photos into a home, on a thread of its own, while the page shows progress."""

import itertools
import logging
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from panoplan.errors import LayoutError, PanoplanError, PhotoError
from panoplan.geometry.units import parse_length
from panoplan.layout.home import Home
from panoplan.layout.home_file import HOME_FILE
from panoplan.viewer.describing import refusal
from panoplan.viewer.document import Document
from panoplan.viewer.finding import Place
from panoplan.viewer.launch import Launch
from panoplan.viewer.messages import Building
from panoplan.viewer.visit import BuildRequest
from panoplan.viewer.workspace import Workspace


class _Stopped(Exception):
    """Raised at the next step of a build that is no longer wanted."""


class Builder:
    """One build at a time. What a stopped one had predicted serves the next."""

    def __init__(self, workspace: Workspace, launch: Launch) -> None:
        self.state: Building | None = None
        """Of the build that runs, or else of the last one."""
        self._workspace, self._launch = workspace, launch
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._stopping = threading.Event()

    def start(self, asked: BuildRequest, units: str) -> Building:
        typed = (asked.camera_height or "").strip()
        height = parse_length(typed, "camera_height", units) if typed else None
        photos, out = self._photos_and_folder(asked)
        with self._lock:
            if self._thread and self._thread.is_alive():
                raise LayoutError("already_building", "a home is being built; wait for that one")
            self._stopping.clear()
            self.state = started = self._step("Reading the photos", 0, 0)
            self._thread = threading.Thread(
                target=self._run, args=(photos, out, height), name="panoplan-home", daemon=True
            )
            self._thread.start()
        return started

    def stop(self) -> None:
        self._stopping.set()
        if self._thread:
            self._thread.join()

    def _photos_and_folder(self, asked: BuildRequest) -> tuple[list[Path], Path]:
        workspace = self._workspace
        chosen = map(workspace.document, asked.rooms) if asked.rooms else workspace.rooms()
        places = [document.place for document in chosen if document.place.photo]
        photos = [place.photo for place in places if place.photo]
        if asked.into is not None:
            document = workspace.document(asked.into)
            with document.lock:
                home = document.require_content()
            if not isinstance(home, Home) or document.place.layout.name != HOME_FILE:
                raise LayoutError("bad_edit", f"photos can be added only to a {HOME_FILE}")
            inputs = list(dict.fromkeys(_photos_of(home) + photos))
            if asked.rooms:
                _take_back(document, {photo.stem for photo in photos})
            return inputs, document.place.layout.parent
        if not photos:
            raise PhotoError("no_photos", "there are no photos to join; drop some on the page")
        out = _layouts_folder(places[0])
        if asked.rooms:
            # Another shoot's home may be there, and these photos are not to be joined to it.
            beside = (out / f"home-{number}" for number in itertools.count(2))
            folders = itertools.chain([out], beside)
            return photos, next(folder for folder in folders if _is_free_for(folder, photos))
        # A folder is given whole, so that its subfolders name the photos as `panoplan home` does.
        whole = [top for top in workspace.opened.folders if _any_in(top, photos)]
        return whole + [photo for photo in photos if not set(whole) & set(photo.parents)], out

    def _run(self, photos: Sequence[Path], out: Path, height: float | None) -> None:
        try:
            with self._workspace.background.paused():
                file = self._build(photos, out, height)
            document = self._workspace.open_home(file)
            self.state = self._step("Done", 1, 1) | {"id": document.id}
        except _Stopped:
            self.state = None
        except PanoplanError as error:
            self.state = self._step("Failed", 0, 0) | {"error": refusal(error)}
        except Exception as error:  # The page must not wait for ever.
            logging.getLogger(__name__).exception("building a home failed")
            failure = PanoplanError("internal_error", f"joining failed: {error!r}")
            self.state = self._step("Failed", 0, 0) | {"error": refusal(failure)}

    def _build(self, photos: Sequence[Path], out: Path, height: float | None) -> Path:
        # Imported here, so that opening a room does not wait for what joins them.
        from panoplan.inference.batch_options import BatchOptions
        from panoplan.joining.job import HomeJob

        launch = self._launch
        options = BatchOptions("json", camera_height=height, coverage=launch.coverage)
        job, done = HomeJob(photos, out, options, model=launch.model), itertools.count(1)
        for _ in job.predict(
            lambda: self._report("Reading the photos", next(done), job.batch.steps)
        ):
            pass
        home = job.join(partial(self._report, "Joining them"))
        job.save(home)
        return job.path

    def _report(self, stage: str, done: int, total: int) -> None:
        if self._stopping.is_set():
            raise _Stopped
        self.state = self._step(stage, done, total)

    @staticmethod
    def _step(stage: str, done: int, total: int) -> Building:
        return {"stage": stage, "done": done, "total": total, "error": None, "id": None}


def _photos_of(home: Home) -> list[Path]:
    """Joining again without one of them would drop it from the home."""
    paths = [photo.photo.path for photo in home.photos if photo.photo.path]
    if missing := next((path for path in paths if not path.is_file()), None):
        raise PhotoError("photo_missing", "is one of the home's photos, and was not found", missing)
    return paths


def _take_back(document: Document, names: set[str]) -> None:
    """A photo that was left out, and is now added by name, is wanted after all."""
    with document.lock:
        home = document.require_content()
        if isinstance(home, Home) and any(photo.name in names for photo in home.left_out):
            left_out = tuple(photo for photo in home.left_out if photo.name not in names)
            document.commit(replace(home, left_out=left_out), "add photos")


def _layouts_folder(place: Place) -> Path:
    """The top one: a room's name has a `/` for each subfolder."""
    return place.layout.parents[place.name.count("/")]


def _any_in(folder: Path, photos: Sequence[Path]) -> bool:
    return any(folder in photo.parents for photo in photos)


def _is_free_for(folder: Path, photos: Sequence[Path]) -> bool:
    """It has no home, or one that was made from none but these photos."""
    if not (folder / HOME_FILE).exists():
        return True
    try:
        return {photo.photo.path for photo in Home.load(folder / HOME_FILE).photos} <= set(photos)
    except LayoutError:
        return False
