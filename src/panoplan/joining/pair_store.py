"""The scored pairs of a home's photos, kept from run to run in one hidden file."""

import io
import zipfile
from collections import UserDict
from contextlib import suppress
from pathlib import Path
from time import monotonic

from panoplan.system.files import write_atomic

_SAVE_EVERY_SECONDS = 5.0


class PairStore(UserDict[str, bytes]):
    def __init__(self, path: Path, afresh: bool = False) -> None:
        super().__init__()
        self._path, self._saved_at = path, monotonic()
        self._used: set[str] = set()
        self._has_news = False
        if not afresh:
            # It only saves time, so one that is missing or damaged is simply made again.
            with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
                self.data = {key: archive.read(key) for key in archive.namelist()}

    def __getitem__(self, key: str) -> bytes:
        self._used.add(key)
        return self.data[key]

    def __setitem__(self, key: str, pair: bytes) -> None:
        self.data[key], self._has_news = pair, True
        self._used.add(key)
        if monotonic() - self._saved_at > _SAVE_EVERY_SECONDS:
            self._save()

    def finish(self) -> None:
        """Saves it, without the pairs of photos that have gone."""
        if self._has_news:
            self.data = {key: pair for key, pair in self.data.items() if key in self._used}
            self._save()

    def _save(self) -> None:
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w") as archive:
            for key, pair in self.data.items():
                archive.writestr(key, pair)
        write_atomic(self._path, stream.getvalue())
        self._saved_at = monotonic()
