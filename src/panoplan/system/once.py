"""A property that is worked out once for each object, without holding up other threads."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class once(Generic[Value]):
    """As `cached_property`, which on Python 3.11 makes all of a class's objects share one lock."""

    def __init__(self, work: Callable[[Any], Value]) -> None:
        self._work = work

    def __get__(self, instance: Any, owner: type | None = None) -> Value:
        if instance is None:
            raise AttributeError(self._work.__name__)
        value = instance.__dict__[self._work.__name__] = self._work(instance)
        return value
