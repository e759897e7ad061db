"""Something more that a batch makes from each photo's pass through the network, and keeps."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from panoplan.inference.predictor import Analysis
from panoplan.layout.layout import Layout
from panoplan.system.files import digest_of, write_atomic
from panoplan.system.folders import NOTES_FOLDER


@dataclass(frozen=True)
class ByProduct:
    """It is made with the prediction, and again only when it is missing or stale.

    It may show the photo, so it is not kept in a folder that is to have no picture.
    """

    suffix: str
    """Of its file in the hidden folder, such as `.signature`."""
    make: Callable[[Analysis, Layout], bytes]
    """Called on the batch's threads, with the model's own layout at its estimated scale."""
    version: str = "1"
    """Change it when `make` changes."""

    def path(self, base: Path) -> Path:
        return base.parent / NOTES_FOLDER / (base.name + self.suffix)

    def read(self, base: Path, *sources: str | None) -> bytes | None:
        """What was kept for the outputs at `base`, if it was made from these `sources`."""
        with suppress(OSError):
            heading, _, data = self.path(base).read_bytes().partition(b"\n")
            if heading == self._heading(data, sources):
                return data
        return None

    def keep(self, base: Path, data: bytes, *sources: str | None) -> None:
        write_atomic(self.path(base), self._heading(data, sources) + b"\n" + data)

    def move(self, old: Path, new: Path) -> None:
        """With a renamed photo's outputs. If that fails, it is only made again."""
        with suppress(OSError):
            self.path(old).replace(self.path(new))

    def _heading(self, data: bytes, sources: tuple[str | None, ...]) -> bytes:
        return json.dumps([self.version, *sources, digest_of(data)]).encode()
