"""Photos and folders in, outputs out, on all the cores of one machine."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import partial
from math import isclose
from pathlib import Path
from time import time
from typing import Any, TypeVar

from panoplan.errors import ExportError
from panoplan.inference.batch.by_product import ByProduct
from panoplan.inference.batch.discovery import LOG_NAME, find_photos
from panoplan.inference.batch.drafting import Draft, Job
from panoplan.inference.batch.folder_links import link
from panoplan.inference.batch.log import open_log
from panoplan.inference.batch.moving import follow_photos
from panoplan.inference.batch.naming import FoundPhoto
from panoplan.inference.batch.outcome import Outcome, unprocessed
from panoplan.inference.batch.photo import draft_only, finish, process_photo
from panoplan.inference.batch_options import BatchOptions
from panoplan.inference.predictor import Predictor
from panoplan.layout.scale_estimate import pool_scale
from panoplan.system.cpus import cores_to_use
from panoplan.system.files import TEMPORARY_PATTERN, StrPath, is_folder
from panoplan.system.folders import NOTES_FOLDER
from panoplan.system.in_order import map_in_order

Item = TypeVar("Item")
Result = TypeVar("Result")


def as_list(paths: StrPath | Iterable[StrPath]) -> list[StrPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


class Batch:
    """The photos found in `paths`, ready to run.

    `threads` is the number of cores to use. A `by_product` comes back on each outcome.
    """

    def __init__(
        self,
        paths: StrPath | Iterable[StrPath],
        out: StrPath,
        options: BatchOptions | None = None,
        *,
        model: str | Path | None = None,
        threads: int | None = None,
        by_product: ByProduct | None = None,
    ) -> None:
        cores = cores_to_use(threads)
        self.out = Path(out)
        if blocker := next(filter(os.path.isfile, (self.out, *self.out.parents)), None):
            raise ExportError("write_failed", "is a file, so it can't hold the outputs", blocker)
        given = [Path(path) for path in as_list(paths)]
        self._given, self._by_product = given, by_product
        self.options = options or BatchOptions()
        self.found = find_photos(given, self.out)
        self.single = len(given) == 1 and not given[0].is_dir()
        self.table = None if self.single else self.out / LOG_NAME
        """Where the row for each input goes."""
        self.linked = True
        """False once a run has found a photos' folder read-only, so that it can't lead to OUT."""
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
        self.linked = prepare(self.found.photos, self._given, self.out, self._by_product)
        with ExitStack() as stack:
            log = self.table and stack.enter_context(open_log(self.table, self.options.with_photo))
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
        job = Job(self.out, self._predictor, self.options, self._by_product)
        if not self.options.same_tripod:
            yield from self._map(partial(process_photo, job=job), self.found.photos, on_step)
            return
        drafts = list(self._map(partial(draft_only, job=job), self.found.photos, on_step))
        yield from self._map(partial(finish, job=job), _on_one_tripod(drafts), on_step)

    def _map(
        self, work: Callable[[Item], Result], items: Iterable[Item], on_step: Callable[[], object]
    ) -> Iterator[Result]:
        for result in map_in_order(work, items, self.workers):
            on_step()
            yield result

    def _remove_leftovers(self, started: float) -> None:
        """The half-written files of a run that was killed. A newer one may be in use."""
        for folder in {(self.out / photo.name).parent for photo in self.found.photos}:
            for pattern in (TEMPORARY_PATTERN, f"{NOTES_FOLDER}/{TEMPORARY_PATTERN}"):
                for path in folder.glob(pattern):
                    with suppress(OSError):
                        if path.stat().st_mtime < started:
                            path.unlink()


def prepare(
    photos: Sequence[FoundPhoto],
    given: Iterable[Path],
    out: Path,
    by_product: ByProduct | None = None,
) -> bool:
    """Links the photos' folders to `out`, and renames what is there after its photos.

    False if any of the folders can't take a link.
    """
    links = {photo.path.parent: (out / photo.name).parent for photo in photos}
    roots = dict.fromkeys(filter(is_folder, given), out) if photos else {}
    linked = [link(folder, place) for folder, place in (roots | links).items()]
    follow_photos(photos, out, by_product)
    return all(linked)


def _on_one_tripod(drafts: list[Draft | Outcome]) -> Iterator[Draft | Outcome]:
    pooled = iter(pool_scale([draft.layout for draft in drafts if isinstance(draft, Draft)]))
    for draft in drafts:
        if isinstance(draft, Draft):
            old, new = draft.layout, next(pooled)
            # Scaling by one is not exact, and would have every output made again.
            same = old.scale.basis == new.scale.basis and isclose(
                old.camera_height, new.camera_height
            )
            draft = draft if same else replace(draft, layout=new)
        yield draft


def predict_batch(
    paths: StrPath | Iterable[StrPath],
    out: StrPath,
    *,
    model: str | Path | None = None,
    threads: int | None = None,
    **options: Any,
) -> list[Outcome]:
    """What `panoplan predict` does: an outcome for each input, failures included.

    Args:
        paths: Photos, or folders of them.
        out: The output folder.
        model: `"accurate"` (the default), `"fast"`, `"large"`, `"ibarle"`, `"ricoh"` or a
            training run's folder.
        threads: Cores to use; by default, all that the process is allowed.
        **options: The fields of `BatchOptions`. Heights are metres, or text such as `"4 ft 9 in"`.

    Raises:
        PanoplanError: An option or the model is unusable, or `out` is a file or full.
    """
    return list(Batch(paths, out, BatchOptions(**options), model=model, threads=threads).run())
