"""Reading users' text files within a limit, hashing files, and writing whole or not at all."""

import errno
import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from panoplan.errors import ExportError, LayoutError, PanoplanError

StrPath = str | os.PathLike[str]

TEMPORARY_PATTERN = ".panoplan-*.tmp"
"""What a write in progress is called. Only a killed process leaves one behind."""


def write_atomic(path: StrPath, data: bytes) -> None:
    """Replace `path` in one step, making its folder if need be."""
    target = real_path(path)
    temporary = target.with_name(TEMPORARY_PATTERN.replace("*", os.urandom(8).hex()))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        with suppress(FileNotFoundError):
            temporary.chmod(target.stat().st_mode)  # A private file stays private.
        temporary.replace(target)
    except OSError as cause:
        code = "disk_full" if cause.errno == errno.ENOSPC else "write_failed"
        raise ExportError(code, f"can't be written: {cause.strerror}", path) from cause
    finally:
        with suppress(OSError):
            temporary.unlink()


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def file_digest(path: StrPath) -> str | None:
    """A file's SHA-256. None if it can't be read, or is a pipe or the like, which could block."""
    with suppress(OSError):
        if is_file(path):
            with Path(path).open("rb") as stream:
                return hashlib.file_digest(stream, "sha256").hexdigest()
    return None


def is_file(path: StrPath) -> bool:
    """`Path.is_file` raises on a path that is too long or barred."""
    return os.path.isfile(path)  # noqa: PTH113


def is_folder(path: StrPath) -> bool:
    return os.path.isdir(path)  # noqa: PTH112


def real_path(path: StrPath) -> Path:
    """Without links. `Path.resolve` raises on one that loops."""
    return Path(os.path.realpath(path))


def read_text(path: StrPath, limit_bytes: int, error: type[PanoplanError] = LayoutError) -> str:
    """A UTF-8, UTF-16 or UTF-32 file's text, without its BOM and with every line end as \\n."""
    return _text(read_bytes(path, limit_bytes, error), limit_bytes, error, path)


def read_json(path: StrPath, limit_bytes: int, error: type[PanoplanError] = LayoutError) -> Any:
    """A JSON file's value, as `parse_json` gives it."""
    return parse_json(read_bytes(path, limit_bytes, error), limit_bytes, error, path)


def parse_json(
    data: bytes, limit_bytes: int, error: type[PanoplanError] = LayoutError, source: object = None
) -> Any:
    """NaN, infinities and a key given twice are refused. Errors name the `source`."""
    text = _text(data, limit_bytes, error, source)
    if not text.strip():
        raise error("empty_file", "the file is empty", source)
    try:
        return json.loads(text, parse_constant=_refuse_constant, object_pairs_hook=_unique_keys)
    except json.JSONDecodeError as cause:
        message = f"not valid JSON at line {cause.lineno}, column {cause.colno}: {cause.msg}"
        raise error("bad_json", message, source) from cause
    except ValueError as cause:
        raise error("bad_json", f"not valid JSON: {cause}", source) from cause
    except RecursionError as cause:
        raise error("bad_json", "not valid JSON: it is nested too deeply", source) from cause


def read_bytes(path: StrPath, limit_bytes: int, error: type[PanoplanError] = LayoutError) -> bytes:
    """At most one byte over the limit, which `parse_json` then refuses."""
    try:
        with Path(path).open("rb") as stream:
            return stream.read(limit_bytes + 1)
    except FileNotFoundError as cause:
        raise error("file_not_found", "no such file", path) from cause
    except OSError as cause:
        raise error("unreadable_file", f"can't be read: {cause.strerror}", path) from cause


def _text(data: bytes, limit_bytes: int, error: type[PanoplanError], source: object) -> str:
    if len(data) > limit_bytes:
        raise error("file_too_large", f"is over the limit of {limit_bytes:,} bytes", source)
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as cause:
        line = data.count(b"\n", 0, cause.start) + 1
        message = f"line {line} is not Unicode text; save the file with the encoding UTF-8"
        raise error("bad_encoding", message, source) from cause
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _refuse_constant(name: str) -> float:
    raise ValueError(f"{name} is not a number")


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"the key {key[:40]!r} is given twice")
        found[key] = value
    return found
