"""`.panoplan-tripod`: the rooms that still await their folder's camera height.

Nothing writes a new one, but a folder that was saved with one gets what it was promised.
"""

import json
import threading
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from panoplan.errors import LayoutError
from panoplan.system.files import read_json, write_atomic
from panoplan.viewer.document import Document
from panoplan.viewer.folder_scale import on_tripod

_NAME = ".panoplan-tripod"
_LIMIT_BYTES = 16_000_000
_lock = threading.Lock()


class _Pending(BaseModel):
    camera_height: float = Field(gt=0, lt=100)
    layouts: set[str]


def apply_pending_height(document: Document) -> None:
    """Hold the document's lock."""
    layout = document.place.layout
    path = layout.with_name(_NAME)
    with _lock:
        if not (document.record or document.error) or not path.is_file():
            return
        pending = _read(path)
        if layout.name not in pending.layouts:
            return
        if document.record and not document.record.has_own_scale:
            document.commit(on_tripod(document.record, pending.camera_height), "rescale")
        if left := sorted(pending.layouts - {layout.name}):
            content = {"camera_height": pending.camera_height, "layouts": left}
            write_atomic(path, json.dumps(content).encode())
        else:
            path.unlink()


def _read(path: Path) -> _Pending:
    try:
        return _Pending.model_validate(read_json(path, _LIMIT_BYTES))
    except ValidationError as cause:
        message = "is damaged; delete it, and rescale the folder again"
        raise LayoutError("bad_tripod_file", message, path) from cause
