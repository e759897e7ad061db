"""The files of a training run, and the record that says how it was made."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any

from filelock import FileLock, Timeout

from panoplan.errors import ModelError, SettingsError
from panoplan.inference.model_spec import MODEL_FILE
from panoplan.system.files import TEMPORARY_PATTERN, read_json, write_atomic
from panoplan.training.settings import RunSettings

FORMAT_VERSION = 1
_MAX_RECORD_BYTES = 1 << 24


def check_format_version(header: object, path: Path) -> None:
    version = header.get("format_version") if isinstance(header, dict) else None
    if not isinstance(version, int):
        raise ModelError("bad_run", "not written by panoplan train", path)
    if version > FORMAT_VERSION:
        raise ModelError("newer_run", "written by a newer panoplan; upgrade to read it", path)


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @property
    def record(self) -> Path:
        return self.path / "run.json"

    @property
    def checkpoint(self) -> Path:
        return self.path / "checkpoint.safetensors"

    @property
    def best(self) -> Path:
        return self.path / "best.safetensors"

    @property
    def homes(self) -> Path:
        """A verifier's rendered homes, and the work on them."""
        return self.path / "homes"

    @property
    def logs(self) -> Path:
        return self.path / "tensorboard"

    def read(self) -> dict[str, Any]:
        if not self.record.is_file():
            raise ModelError("bad_run", "neither a training run nor a built-in model", self.path)
        record = read_json(self.record, _MAX_RECORD_BYTES, error=ModelError)
        check_format_version(record, self.record)
        if not isinstance(record.get("settings"), dict):
            raise ModelError("bad_run", "holds no settings", self.record)
        return record

    def write(self, settings: RunSettings, **more: Any) -> None:
        record = {"format_version": FORMAT_VERSION, "settings": _shareable(settings), **more}
        write_atomic(self.record, json.dumps(record, indent=2).encode() + b"\n")

    @contextmanager
    def claimed(self, settings: RunSettings) -> Iterator[None]:
        """Hold the folder for one run, refusing if that would spoil another's results."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.path / ".lock").acquire(blocking=False)
        except Timeout as error:
            raise SettingsError("run_busy", "another training is using it", self.path) from error
        except OSError as error:
            message = f"can't be used as a run folder: {error.strerror}"
            raise SettingsError("bad_run_folder", message, self.path) from error
        with lock:
            trained = any(path.exists() for path in (self.checkpoint, self.best, self.homes))
            if trained and self.record.exists():
                self._check_same(settings)
            elif trained or (self.path / MODEL_FILE).exists():
                message = "already holds a model; choose another folder"
                raise SettingsError("bad_run_folder", message, self.path)
            else:
                self.write(settings)
            for unfinished in self.path.glob(TEMPORARY_PATTERN):
                unfinished.unlink()  # A kill may leave a gigabyte of half-written checkpoint.
            yield

    def _check_same(self, settings: RunSettings) -> None:
        stored = self.read()["settings"]
        changes = [
            f"{key} = {stored[key]!r} (now {value!r})"
            for key, value in _shareable(settings).items()
            if key not in settings.free_on_resume and stored.get(key, value) != value
        ]
        if changes:
            raise SettingsError(
                "run_differs",
                f"was started with {', '.join(changes[:3])}; repeat its command to resume, or "
                "choose another folder",
                self.path,
            )


def _shareable(settings: RunSettings) -> dict[str, Any]:
    """Run folders get passed on, so absolute paths keep only their last part."""

    def shorten(value: Any) -> Any:
        if isinstance(value, list):
            return [shorten(each) for each in value]
        is_absolute = isinstance(value, str) and PurePath(value).is_absolute()
        return PurePath(value).name if is_absolute else value

    return {key: shorten(value) for key, value in settings.model_dump(mode="json").items()}
