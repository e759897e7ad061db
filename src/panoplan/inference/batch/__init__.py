"""Photos and folders in, outputs out, on all the cores of one machine."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from time import time
from typing import Any, TypeVar

from panoplan.errors import ExportError
from panoplan.inference.batch.discovery import find_photos
from panoplan.inference.batch.naming import LOG_NAME, RECEIPTS, FoundPhoto
from panoplan.inference.batch.outcome import Outcome, open_log, unprocessed
from panoplan.inference.batch.photo import predict_only, process_photo
from panoplan.inference.batch_options import BatchOptions
from panoplan.inference.predictor import Predictor
from panoplan.layout.layout import Layout
from panoplan.layout.scale_estimate import pool_scale
from panoplan.system.cpus import cores_to_use
from panoplan.system.files import TEMPORARY_PATTERN, StrPath
from panoplan.system.in_order import map_in_order

Result = TypeVar("Result")


def as_list(paths: StrPath | Iterable[StrPath]) -> list[StrPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


class Batch:
    """The photos found in `paths`, ready to run. `threads` is the number of cores to use."""

    def __init__(
        self,
        paths: StrPath | Iterable[StrPath],
        out: StrPath,
        options: BatchOptions | None = None,
        *,
        model: str | Path | None = None,
        threads: int | None = None,
    ) -> None:
        cores = cores_to_use(threads)
        self.out = Path(out)
        if blocker := next(filter(os.path.isfile, (self.out, *self.out.parents)), None):
            raise ExportError("write_failed", "is a file, so it can't hold the outputs", blocker)
        given = [Path(path) for path in as_list(paths)]
        self.options = options or BatchOptions()
        self.found = find_photos(given, self.out)
        self.single = len(given) == 1 and not given[0].is_dir()
        self.table = None if self.single else self.out / LOG_NAME
        """Where the row for each input goes."""
        self.count = len(self.found.photos)
        self.steps = self.count * (2 if self.options.same_tripod else 1)
        # A photo to each core scales better than all the cores on each photo.
        self.workers = max(1, min(cores, self.count))
        self.threads_per_photo = cores // self.workers
        self._predictor = Predictor(model, threads=self.threads_per_photo)

    def run(self, on_step: Callable[[], object] = lambda: None) -> Iterator[Outcome]:
        """An outcome for each input, as they are finished. `on_step` is called `steps` times.

        Stops with an ExportError when the disk is full. Running again finishes the rest.
        """
        started = time()
        with ExitStack() as stack:
            log = stack.enter_context(open_log(self.table)) if self.table else None
            for outcome in stack.enter_context(closing(self._outcomes(on_step))):
                yield outcome
                if outcome.code == "disk_full":
                    message = "the disk is full; make room, then run this again to finish the rest"
                    raise ExportError("disk_full", message, self.out)
                if log:
                    log(outcome)
        self._remove_leftovers(started)

    def _outcomes(self, on_step: Callable[[], object]) -> Generator[Outcome, None, None]:
        yield from unprocessed(self.found)
        pooled = self._pool(on_step) if self.options.same_tripod else {}
        yield from self._map(
            lambda photo: process_photo(
                photo, self.out, self._predictor, self.options, pooled.get(photo.name)
            ),
            on_step,
        )

    def _pool(self, on_step: Callable[[], object]) -> dict[str, Layout]:
        records = self._map(
            lambda photo: predict_only(photo, self.out, self._predictor, self.options), on_step
        )
        named = zip(self.found.photos, records, strict=True)
        found = {photo.name: record for photo, record in named if record}
        return dict(zip(found, pool_scale(list(found.values())), strict=True))

    def _map(
        self, work: Callable[[FoundPhoto], Result], on_step: Callable[[], object]
    ) -> Iterator[Result]:
        for result in map_in_order(work, self.found.photos, self.workers):
            on_step()
            yield result

    def _remove_leftovers(self, started: float) -> None:
        """The half-written files of a run that was killed. A newer one may be in use."""
        for folder in {(self.out / photo.name).parent for photo in self.found.photos}:
            for pattern in (TEMPORARY_PATTERN, f"{RECEIPTS}/{TEMPORARY_PATTERN}"):
                for path in folder.glob(pattern):
                    with suppress(OSError):
                        if path.stat().st_mtime < started:
                            path.unlink()


def predict_batch(
    paths: StrPath | Iterable[StrPath],
    out: StrPath,
    *,
    model: str | Path | None = None,
    threads: int | None = None,
    **options: Any,
) -> list[Outcome]:
    """What `panoplan predict` does. The further keywords are the fields of `BatchOptions`."""
    return list(Batch(paths, out, BatchOptions(**options), model=model, threads=threads).run())
