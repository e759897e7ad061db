"""One tripod has one height: carrying a measured camera height to the other rooms of a folder.

Rooms that have no layout yet are listed in a file, so that a killed server forgets none of them.
"""

import json
import threading
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from panoplan.errors import LayoutError
from panoplan.layout.layout import Layout, Scale
from panoplan.system.files import read_json, write_atomic

PENDING_FILE = ".panoplan-tripod"
_LIMIT_BYTES = 16_000_000


def has_own_measurement(layout: Layout) -> bool:
    return layout.scale.source == "measured" and layout.scale.basis != "tripod"


def on_tripod(layout: Layout, camera_height: float) -> Layout:
    room = layout.room.at_camera_height(camera_height)
    return replace(layout, room=room, scale=Scale("measured", "tripod"), edited=True)


class _Pending(BaseModel):
    camera_height: float = Field(gt=0, lt=100)
    layouts: set[str]


class PendingRooms:
    """The rooms, by layout file, that still await their folder's camera height."""

    def __init__(self) -> None:
        self._lock = threading.Lock()

    def start(self, folder: Path, camera_height: float, layouts: set[str]) -> None:
        with self._lock:
            _write(folder, _Pending(camera_height=camera_height, layouts=layouts))

    def camera_height(self, layout: Path) -> float | None:
        with self._lock:
            pending = _read(layout.parent)
        return pending.camera_height if pending and layout.name in pending.layouts else None

    def finish(self, layout: Path) -> None:
        with self._lock:
            if pending := _read(layout.parent):
                pending.layouts.discard(layout.name)
                _write(layout.parent, pending)


def _read(folder: Path) -> _Pending | None:
    path = folder / PENDING_FILE
    if not path.is_file():
        return None
    try:
        return _Pending.model_validate(read_json(path, _LIMIT_BYTES))
    except ValidationError as cause:
        message = "is damaged; delete it, and rescale the folder again"
        raise LayoutError("bad_tripod_file", message, path) from cause


def _write(folder: Path, pending: _Pending) -> None:
    if pending.layouts:
        content = {"camera_height": pending.camera_height, "layouts": sorted(pending.layouts)}
        write_atomic(folder / PENDING_FILE, json.dumps(content).encode())
    else:
        (folder / PENDING_FILE).unlink(missing_ok=True)
