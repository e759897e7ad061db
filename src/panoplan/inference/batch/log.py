"""The log of a batch: a row of JSON for each input."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from panoplan.errors import ExportError
from panoplan.inference.batch.outcome import Outcome


@contextmanager
def open_log(path: Path, with_folders: bool = True) -> Iterator[Callable[[Outcome], None]]:
    """Starts the log afresh, and gives the function that adds a row to it.

    Of two runs at once, the later has the log. Where both come to hold one file, each row is
    still appended whole.
    """

    def refusal(cause: OSError) -> ExportError:
        return ExportError("write_failed", f"can't be written: {cause.strerror}", path)

    def add(outcome: Outcome) -> None:
        text = json.dumps(outcome.row(path.parent, with_folders), ensure_ascii=False) + "\n"
        line, end = text.encode("utf-8", "backslashreplace"), file.seek(0, 2)
        try:
            while line:
                line = line[file.write(line) :]
        except OSError as cause:
            with suppress(OSError):
                file.truncate(end)  # Whole rows only.
            raise refusal(cause) from cause

    with suppress(OSError):  # Windows keeps a file that another run has open.
        path.unlink()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("ab", buffering=0)
    except OSError as cause:
        raise refusal(cause) from cause
    with file:
        yield add
