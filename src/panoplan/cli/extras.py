"""A missing optional dependency, as one line that says how to install it."""

from collections.abc import Iterator
from contextlib import contextmanager

from panoplan.errors import PanoplanError, missing_extra_message


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports that only the named extra satisfies."""
    try:
        yield
    except ModuleNotFoundError as cause:
        if (cause.name or "").startswith("panoplan"):
            raise
        raise PanoplanError("missing_extra", missing_extra_message(extra, cause.name)) from cause
