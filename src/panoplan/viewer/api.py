"""What the page can ask for. Each call runs on a worker thread."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import PurePosixPath
from typing import Annotated

import numpy as np
from pydantic import Field

from panoplan.editing.edit import Message
from panoplan.editing.edits import AnyEdit, NeedsConfirmation, Outcome, try_edit
from panoplan.editing.note_edits import Rename
from panoplan.editing.pointer import CornerDot, Pointer
from panoplan.errors import PanoplanError, PhotoError
from panoplan.exports.exporters import FORMATS, export_bytes, parse_formats
from panoplan.exports.options import ExportOptions
from panoplan.exports.web.scene import rounded
from panoplan.geometry.room import MAX_CORNERS
from panoplan.layout.layout import Layout
from panoplan.layout.quantities import length_text, printable
from panoplan.viewer.describing import editor_scene, refusal, summary
from panoplan.viewer.document import Document
from panoplan.viewer.dropping import MAX_UPLOAD_BYTES, safe_stem
from panoplan.viewer.folder_scale import Folder, stale_copies
from panoplan.viewer.history import check_tab
from panoplan.viewer.messages import EditorScene, Listing, OpenRoom, Points, Setup
from panoplan.viewer.photos import photo_jpeg
from panoplan.viewer.workspace import Workspace

# An OBJ needs the files beside it, which a download gets as `obj.zip`.
_DOWNLOADS = {name: entry for name, entry in FORMATS.items() if not entry.companions}
_EXTRAS_MODULES = {"ifc": "ifcopenshell"}


class Change(Message):
    revision: str
    """The state of the room that the person was looking at."""
    confirm: bool = False
    """The person has said yes to the question that this change raised."""


class FolderChange(Change):
    everywhere: bool = False
    """Also the rooms that are open in other folders."""


class EditRequest(Change):
    edit: AnyEdit


class PointsRequest(Message):
    pointers: Annotated[list[Pointer | CornerDot], Field(max_length=MAX_CORNERS)]
    corners: bool = False
    """True while tracing, when the walls that are there do not count."""


@dataclass(frozen=True)
class Visit:
    """Who is asking, and about which room."""

    workspace: Workspace
    document: Document
    units: str
    tab: str


def setup(workspace: Workspace, units: str | None, arguments: Sequence[str]) -> Setup:
    return {
        "units": units,
        "drop_folder": str(workspace.opened.drop_folder),
        "max_upload_bytes": MAX_UPLOAD_BYTES,
        "formats": [
            (name, entry.description, _missing_extra(entry.extra))
            for name, entry in _DOWNLOADS.items()
        ],
        "command": _shell_line(["panoplan", "view", *arguments]),
    }


def _missing_extra(extra: str | None) -> str | None:
    if extra is None or find_spec(_EXTRAS_MODULES[extra]):
        return None
    return f'pip install "panoplan[{extra}]"'


def _shell_line(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def listing(workspace: Workspace, since: int, watched: str) -> Listing:
    """The rooms that changed. The watched one's file is checked for another program's writes."""
    if watched:
        workspace.notice_changes(workspace.document(watched))
    workspace.notice_files()
    time, documents = workspace.changed_since(since)
    listed: Listing = {"time": time, "rooms": [summary(each) for each in documents]}
    if (order := workspace.order_since(since)) is not None:
        listed["order"] = order
    return listed


def room(visit: Visit) -> OpenRoom:
    workspace, document = visit.workspace, visit.document
    with document.lock:
        workspace.load(document, retry=True)
        to_undo, to_redo = document.history.to_undo, document.history.to_redo
        folder_size = _room_count(workspace.folder_of(document))
        described: OpenRoom = {
            **summary(document),
            "layout": str(document.place.layout),
            "saved": document.saved,
            "can_undo": to_undo is not None,
            "can_redo": to_redo is not None,
            "undo_label": to_undo.label if to_undo else None,
            "redo_label": to_redo.label if to_redo else None,
            "folder_size": folder_size,
            "other_folders_size": _room_count(workspace.changed_since(0)[1]) - folder_size,
            "scene": editor_scene(document.record, visit.units) if document.record else None,
        }
        if document.record is None:
            return described
        try:
            workspace.photo_path(document)
        except PhotoError as error:
            return described | {"photo_problem": refusal(error)}
        digest, width = document.record.photo.sha256, document.record.frame.width
        return described | {"photo": {"digest": digest, "width": width}}


def _room_count(documents: list[Document]) -> int:
    errors = (document.error for document in documents)
    return sum(error is None or error.code != "not_a_layout" for error in errors)


def _changed_room(visit: Visit, replaces: str, notice: str | None = None) -> OpenRoom:
    described = room(visit) | {"replaces": replaces}
    return described | {"notice": notice} if notice else described


def edit(visit: Visit, asked: EditRequest) -> OpenRoom:
    document = visit.document
    with document.lock:
        before = _state_to_edit(document, asked)
        outcome: Outcome[Layout] = try_edit(before, asked.edit, visit.units)
        after, replaces = outcome.confirmed(asked.confirm), document.revision
        if after is not before:
            document.commit(after, asked.edit.op.replace("_", " "), visit.tab)
        copies = stale_copies(visit.workspace.folder_of(document), before, after)
        described = _changed_room(visit, replaces, " ".join(filter(None, [outcome.notice, copies])))
    if outcome.added:
        described["added"] = {"part": outcome.added[0], "id": outcome.added[1]}
    return described


def _state_to_edit(document: Document, asked: EditRequest) -> Layout:
    """A name means the same whatever happened to the walls, but not over a newer name."""
    if not isinstance(asked.edit, Rename):
        return document.require(asked.revision)
    now = document.require()
    seen = document.names.get(asked.revision)
    if now.name not in (None, seen, asked.edit.name) and not asked.confirm:
        raise NeedsConfirmation(f"The room was named “{now.name}” meanwhile. Replace that name?")
    return now


def preview(visit: Visit, asked: EditRequest) -> EditorScene:
    """What an edit would give. Nothing is saved, and the plan does not turn under the pointer."""
    with visit.document.lock:
        record = visit.document.require(asked.revision)
    outcome = try_edit(record, asked.edit, visit.units)
    scene = editor_scene(outcome.result, visit.units, -record.room.direction)
    return scene | {"question": " ".join(outcome.slips + outcome.lost) or None}


def undo(visit: Visit, asked: Change) -> OpenRoom:
    return _retrace(visit, asked, backwards=True)


def redo(visit: Visit, asked: Change) -> OpenRoom:
    return _retrace(visit, asked, backwards=False)


def _retrace(visit: Visit, asked: Change, backwards: bool) -> OpenRoom:
    history = visit.document.history
    with visit.document.lock:
        visit.document.require(asked.revision)
        step = history.to_undo if backwards else history.to_redo
        if step and not asked.confirm:
            check_tab(step, visit.tab, "Undo" if backwards else "Redo")
        if step and not step.shared:
            (history.undo if backwards else history.redo)()
        if not (step and step.shared):
            return _changed_room(visit, asked.revision)
    notice = step.shared.undo() if backwards else step.shared.redo()
    return _changed_room(visit, asked.revision, notice)


def share_scale(visit: Visit, asked: FolderChange) -> OpenRoom:
    folder = _folder(visit, asked)
    with visit.document.lock:
        measured = visit.document.require(asked.revision)
    return _changed_room(visit, asked.revision, folder.share(measured))


def pool_scale(visit: Visit, asked: FolderChange) -> OpenRoom:
    folder = _folder(visit, asked)
    with visit.document.lock:
        visit.document.require(asked.revision)
    return _changed_room(visit, asked.revision, folder.pool())


def _folder(visit: Visit, asked: FolderChange) -> Folder:
    workspace = visit.workspace
    everything = workspace.changed_since(0)[1]
    documents = everything if asked.everywhere else workspace.folder_of(visit.document)
    for document in documents:
        workspace.load(document)
    elsewhere = _room_count(everything) - _room_count(documents)
    return Folder(visit.document, documents, elsewhere, visit.units, visit.tab, asked.confirm)


def points(visit: Visit, asked: PointsRequest) -> Points:
    """Where pointers land in the room and, for two, how far apart they are."""
    with visit.document.lock:
        record = visit.document.require()
    shape = record.room
    if asked.corners:
        places = [
            [*pointer.in_plan(shape), shape.ceiling_z if pointer.heads_up else -shape.camera_height]
            for pointer in asked.pointers
        ]
        return {"points": rounded(places)}
    ends = np.array([pointer.on_surface(shape) for pointer in asked.pointers])
    apart = float(np.linalg.norm(ends[1] - ends[0])) if len(ends) == 2 else None
    label = length_text(record, apart, visit.units) if apart else None
    return {"points": rounded(ends), "label": label}


def photo(workspace: Workspace, document: Document, width: int) -> bytes:
    with document.lock:
        path, record = workspace.photo_path(document), document.require()
    return photo_jpeg(path, record, width)


def download(
    workspace: Workspace, document: Document, units: str, name: str, with_photo: bool
) -> tuple[str, str, bytes]:
    """A file's name, its media type and its bytes."""
    (name, *_) = parse_formats(name)
    with document.lock:
        record = document.require()
        stem = safe_stem(printable(record.name) or PurePosixPath(document.place.name).name)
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
    return {"no_such_room": 404, "stale_revision": 409, "needs_confirmation": 409}.get(
        error.code, 422
    )
