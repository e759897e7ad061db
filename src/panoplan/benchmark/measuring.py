"""The yardstick, the ways to time a call or a command, and the rows that they fill."""

import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile

import numpy as np
import psutil

from panoplan.benchmark.inputs import SAMPLE, write_sample
from panoplan.errors import PanoplanError

YARDSTICKS = "yardsticks"
SMALL, LARGE, HUGE = 2048, 6720, 12_000
_VARIANTS = 8
_MEMORY_POLL_SECONDS = 0.002


@dataclass(frozen=True)
class Row:
    measure: str
    value: float | None
    """None if it could not be measured, and then `note` says why."""
    unit: str = YARDSTICKS
    limit: float | None = None
    """The target, which the value must not exceed."""
    seconds: float | None = None
    times_horizonnet: float | None = None
    """Our whole job's speed, against that of HorizonNet's network alone in the same run."""
    note: str | None = None

    @property
    def met(self) -> bool | None:
        return None if self.value is None or self.limit is None else self.value <= self.limit


@dataclass(frozen=True)
class Usage:
    seconds: float
    peak_megabytes: float


def timed(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def warm_seconds(calls: Iterable[Callable[[], object]]) -> float:
    """The median of the calls after the first, which pays for imports and caches."""
    return median([timed(call) for call in calls][1:])


def yardstick_seconds() -> float:
    """One 2048×2048 float32 matrix product on all cores, best of nine."""
    left, right = np.random.default_rng(0).random((2, 2048, 2048), dtype=np.float32)
    best = min(timed(lambda: left @ right) for _ in range(9))
    time.sleep(0.3)  # The BLAS threads spin for a while, and would slow whatever is timed next.
    return best


def run_command(*arguments: object, watch_memory: bool = False) -> Usage:
    """Runs `panoplan` in a new process. Watching its memory slows it, so time it separately."""
    command = [sys.executable, "-m", "panoplan", *map(str, arguments)]
    peak, started = 0, time.perf_counter()
    with TemporaryFile() as errors:
        with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=errors) as process:
            with suppress(psutil.NoSuchProcess):
                while watch_memory and process.poll() is None:
                    family = [process, *process.children()]  # On Windows, python is a launcher.
                    peak = max(peak, sum(each.memory_info().rss for each in family))
                    time.sleep(_MEMORY_POLL_SECONDS)
            status = process.wait()
        seconds = time.perf_counter() - started
        if status:
            errors.seek(0)
            last = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise PanoplanError("command_failed", f"panoplan {arguments[0]} failed: {last}")
    return Usage(seconds, peak / 1e6)


class Bench:
    """What the sections share: the yardstick, the models, and inputs that are made once."""

    def __init__(self, scratch: Path, models: Sequence[str], source: Path = SAMPLE) -> None:
        self.scratch, self.models, self._source = scratch, models, source
        self._outputs = count()

    @cached_property
    def yardstick(self) -> float:
        return yardstick_seconds()

    @cached_property
    def horizonnet(self) -> float | None:
        """The seconds that its network alone takes; None without the `train` extra."""
        if find_spec("torch") is None:
            return None
        from panoplan.benchmark.horizonnet import network_seconds

        return network_seconds()

    def row(
        self, measure: str, seconds: float, limit: float | None = None, *, to_layout: bool = False
    ) -> Row:
        """A time in yardsticks. One from photo `to_layout` is also set against HorizonNet's."""
        speed = self.horizonnet / seconds if to_layout and self.horizonnet else None
        return Row(measure, seconds / self.yardstick, YARDSTICKS, limit, seconds, speed)

    def photo(self, width: int = SMALL, variant: int = 0) -> Path:
        path = self.scratch / f"room-{width}-{variant}.jpg"
        if not path.exists():
            write_sample(path, width, variant, self._source)
        return path

    def folder(self, photos: int) -> Path:
        folder = self.scratch / f"folder-{photos}"
        if not folder.exists():
            folder.mkdir()
            for index in range(photos):
                shutil.copyfile(self.photo(SMALL, index % _VARIANTS), folder / f"{index:04}.jpg")
        return folder

    def out(self) -> Path:
        """A new output folder, so that nothing is found done already."""
        return self.scratch / f"out-{next(self._outputs)}"

    def cold_seconds(self, *arguments: object, repeats: int = 3) -> float:
        """The median time of a command that takes `-o`, from the start of its process."""
        return median(run_command(*arguments, "-o", self.out()).seconds for _ in range(repeats))
