"""What became of each input of a batch."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from panoplan.errors import PanoplanError
from panoplan.inference.batch.discovery import Discovery, PassedOver
from panoplan.layout.layout import Layout
from panoplan.layout.layout_file import relative_path
from panoplan.layout.room_types import is_room

Status = Literal["done", "unchanged", "corrected", "failed", "passed_over"]


@dataclass(frozen=True)
class Outcome:
    photo: Path
    status: Status
    """`unchanged`: an earlier run's outputs stand. `corrected`: a person's layout was kept."""
    name: str | None = None
    """The outputs are `OUT/<name>.<format>`."""
    record: Layout | None = None
    files: tuple[str, ...] = ()
    """Relative to OUT."""
    code: str | None = None
    message: str | None = None
    """Why it failed or was passed over, or else something that was done besides."""
    by_product: bytes | None = field(default=None, repr=False)
    """What the batch's `ByProduct` made of the photo."""

    @classmethod
    def failure(cls, photo: Path, error: Exception, name: str | None = None) -> "Outcome":
        """The message names no folder, since logs are passed on."""
        if not isinstance(error, PanoplanError):
            cause = getattr(error, "strerror", None) or " ".join(str(error).split())
            error = PanoplanError("unexpected", f"{type(error).__name__}: {cause}")
        other = error.source is not None and Path(error.source).absolute() != photo.absolute()
        where = f"{Path(error.source or '').name}: " if other else ""
        return cls(photo, "failed", name, code=error.code, message=where + error.message)

    @classmethod
    def passed_over(cls, file: PassedOver) -> "Outcome":
        return cls(file.path, "passed_over", code=file.code, message=file.reason)

    def row(self, out: Path, with_folders: bool = True) -> dict[str, Any]:
        """A flat row for a table. Paths are relative to `out`, and lengths are in metres."""
        record = self.record
        room = record.room if record and is_room(record) else None
        return {
            "photo": relative_path(self.photo, out if with_folders else None),
            "status": self.status,
            "code": self.code,
            "message": self.message,
            "name": self.name,
            "files": list(self.files),
            "area": room and round(room.area, 3),
            "room_height": room and round(room.room_height, 3),
            "camera_height": record and round(record.room.camera_height, 3),
            "walls": room and len(room.floor_polygon),
            "scale_source": record and record.scale.source,
            "confidence": record and record.confidence,
            "warnings": [warning.code for warning in record.warnings] if record else [],
            "model": record and record.model,
            "sha256": record and record.photo.sha256,
        }


def unprocessed(found: Discovery) -> Iterator[Outcome]:
    """The outcomes that are known before any photo is opened."""
    for error in found.errors:
        yield Outcome.failure(Path(error.source or ""), error)
    yield from map(Outcome.passed_over, found.passed_over)
