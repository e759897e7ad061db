"""Ray runs a dead worker's task again for ever, so someone must notice the photo that kills it."""

from collections import Counter
from collections.abc import Callable
from typing import Any, TypeVar

import ray

MOST_ATTEMPTS = 3

Result = TypeVar("Result")


class _Attempts:
    """How often each item was begun and not finished."""

    def __init__(self) -> None:
        self._unfinished: Counter[int] = Counter()

    def begin(self, item: int) -> int:
        self._unfinished[item] += 1
        return self._unfinished[item]

    def finish(self, item: int) -> None:
        del self._unfinished[item]


def start_counting() -> Any:
    """An actor that lives as long as its handle."""
    return ray.remote(num_cpus=0, max_restarts=-1, max_task_retries=-1)(_Attempts).remote()


def attempt(counter: Any, item: int, work: Callable[[], Result]) -> Result | None:
    """None, without calling `work`, once it has taken down `MOST_ATTEMPTS` workers."""
    if ray.get(counter.begin.remote(item)) > MOST_ATTEMPTS:
        return None
    result = work()
    # Waited for, so that the next photo's crash is not counted against this one.
    ray.get(counter.finish.remote(item))
    return result
