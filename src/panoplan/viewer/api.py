"""What the page can ask for. Each call runs on a worker thread."""

from pathlib import PurePosixPath
from typing import Annotated

import numpy as np
from pydantic import Field

from panoplan.editing.edits import AnyEdit
from panoplan.editing.pointer import Message, Pointer
from panoplan.errors import LengthError, PanoplanError, PhotoError
from panoplan.exports.exporters import FORMATS, export_bytes, parse_formats
from panoplan.exports.options import ExportOptions
from panoplan.exports.web.scene import rounded
from panoplan.geometry.room import MAX_CORNERS
from panoplan.layout.quantities import length_text
from panoplan.viewer.describing import editor_scene, refusal, summary
from panoplan.viewer.document import Document
from panoplan.viewer.dropping import MAX_UPLOAD_BYTES
from panoplan.viewer.messages import EditorScene, Listing, OpenRoom, Points, Setup
from panoplan.viewer.photos import photo_jpeg
from panoplan.viewer.workspace import Workspace

# An OBJ needs the files beside it, which a download gets as `obj.zip`.
_DOWNLOADS = {name: entry for name, entry in FORMATS.items() if not entry.companions}


class Change(Message):
    revision: str
    """The state of the room that the person was looking at."""


class EditRequest(Change):
    edit: AnyEdit


class PointsRequest(Message):
    pointers: Annotated[list[Pointer], Field(max_length=MAX_CORNERS)]
    corners: bool = False
    """True while tracing, when the walls that are there do not count."""


def setup(workspace: Workspace, units: str) -> Setup:
    return {
        "units": units,
        "drop_folder": str(workspace.opened.drop_folder),
        "max_upload_bytes": MAX_UPLOAD_BYTES,
        "formats": [(name, entry.description) for name, entry in _DOWNLOADS.items()],
    }


def listing(workspace: Workspace, since: int, watched: str) -> Listing:
    """The rooms that changed. The watched one's file is checked for another program's writes."""
    if watched:
        workspace.notice_changes(workspace.document(watched))
    time, documents = workspace.changed_since(since)
    return {"time": time, "rooms": [summary(each) for each in documents]}


def room(workspace: Workspace, document: Document, units: str) -> OpenRoom:
    with document.lock:
        workspace.load(document, retry=True)
        described: OpenRoom = {
            **summary(document),
            "layout": str(document.place.layout),
            "saved": document.saved,
            "can_undo": bool(document.past),
            "can_redo": bool(document.undone),
            "folder_size": len(workspace.folder_of(document)),
            "scene": editor_scene(document.record, units) if document.record else None,
        }
        if document.record is None:
            return described
        try:
            workspace.photo_path(document)
        except PhotoError as error:
            return described | {"photo_problem": refusal(error)}
        digest, width = document.record.photo.sha256, document.record.frame.width
        return described | {"photo": {"digest": digest, "width": width}}


def edit(workspace: Workspace, document: Document, units: str, asked: EditRequest) -> OpenRoom:
    with document.lock:
        before = document.require(asked.revision if asked.edit.needs_revision else None)
        after = asked.edit.apply(before, units)
        replaces = document.revision
        document.commit(after)
        described = room(workspace, document, units) | {"replaces": replaces}
    lost = len(before.room.openings) - len(after.room.openings)
    rescaled = not np.isclose(before.room.camera_height, after.room.camera_height)
    if lost > 0 and asked.edit.op != "remove_opening":
        count = "One opening no longer fits" if lost == 1 else f"{lost} openings no longer fit"
        described["notice"] = f"{count}. Undo brings back what was there."
    elif rescaled and before.scale.source == "measured" and not asked.edit.op.startswith("type_"):
        described["notice"] = "Rescaled, to keep the length that you measured."
    return described


def preview(
    workspace: Workspace, document: Document, units: str, asked: EditRequest
) -> EditorScene:
    """What an edit would give. Nothing is saved, and the plan does not turn under the pointer."""
    with document.lock:
        record = document.require(asked.revision)
    return editor_scene(asked.edit.apply(record, units), units, -record.room.direction)


def undo(workspace: Workspace, document: Document, units: str, asked: Change) -> OpenRoom:
    with document.lock:
        document.require(asked.revision)
        document.undo()
        return room(workspace, document, units) | {"replaces": asked.revision}


def redo(workspace: Workspace, document: Document, units: str, asked: Change) -> OpenRoom:
    with document.lock:
        document.require(asked.revision)
        document.redo()
        return room(workspace, document, units) | {"replaces": asked.revision}


def share_scale(workspace: Workspace, document: Document, units: str, asked: Change) -> OpenRoom:
    with document.lock:
        record = document.require(asked.revision)
    if record.scale.source != "measured":
        raise LengthError("not_measured", "type one length that you know first")
    workspace.share_camera_height(document, record.room.camera_height)
    height = length_text(record, record.room.camera_height, units)
    notice = f"The camera is now at {height} in every room that has no measurement of its own."
    return room(workspace, document, units) | {"notice": notice}


def pool_scale(workspace: Workspace, document: Document, units: str, asked: Change) -> OpenRoom:
    workspace.pool_scale(document)
    notice = "The rooms of this folder that have no measurement now share one camera height."
    return room(workspace, document, units) | {"notice": notice}


def points(workspace: Workspace, document: Document, units: str, asked: PointsRequest) -> Points:
    """Where pointers land in the room and, for two, how far apart they are."""
    with document.lock:
        record = document.require()
    shape = record.room
    if asked.corners:
        places = [
            [*each.in_plan(shape), shape.ceiling_z if each.heads_up else -shape.camera_height]
            for each in asked.pointers
        ]
        return {"points": rounded(places)}
    ends = np.array([each.on_surface(shape) for each in asked.pointers])
    apart = float(np.linalg.norm(ends[1] - ends[0])) if len(ends) == 2 else None
    return {"points": rounded(ends), "label": length_text(record, apart, units) if apart else None}


def photo(workspace: Workspace, document: Document, width: int) -> bytes:
    with document.lock:
        path, record = workspace.photo_path(document), document.require()
    return photo_jpeg(path, record, width)


def download(
    workspace: Workspace, document: Document, units: str, name: str, with_photo: bool
) -> tuple[str, str, bytes]:
    """A file's name, its media type and its bytes."""
    (name, *_) = parse_formats(name)
    stem = PurePosixPath(document.place.name).name
    with document.lock:
        record = document.require()
        try:
            image = workspace.photo_path(document)
        except PhotoError:
            if name == "png":
                raise
            # Whatever file the layout names is not to be shown, so it is not exported either.
            image, with_photo = None, False
    options = ExportOptions(units=units, with_photo=with_photo, image=image, stem=stem)
    return f"{stem}.{name}", FORMATS[name].media_type, export_bytes(record, name, options)


def status_of(error: PanoplanError) -> int:
    return {"no_such_room": 404, "stale_revision": 409}.get(error.code, 422)
