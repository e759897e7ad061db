"""What the page can ask for. Each call runs on a worker thread."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from panoplan.editing.edit import Edit
from panoplan.editing.edits import NeedsConfirmation, Outcome, try_edit
from panoplan.editing.note_edits import Rename
from panoplan.editing.pointer import landing_points
from panoplan.errors import LayoutError, PanoplanError, PhotoError
from panoplan.exports.web.scene import rounded
from panoplan.geometry.units import format_length
from panoplan.layout.home import Home
from panoplan.layout.layout import Layout
from panoplan.viewer import downloads, home_api
from panoplan.viewer.describing import editor_scene, refusal, summary
from panoplan.viewer.document import Document
from panoplan.viewer.dropping import MAX_UPLOAD_BYTES
from panoplan.viewer.folder_scale import Folder, stale_copies
from panoplan.viewer.history import check_tab
from panoplan.viewer.launch import Launch
from panoplan.viewer.messages import Building, EditorScene, Listing, OpenRoom, Points, Setup
from panoplan.viewer.photos import photo_jpeg
from panoplan.viewer.visit import Change, EditRequest, FolderChange, PointsRequest, Visit
from panoplan.viewer.workspace import Workspace


def setup(workspace: Workspace, launch: Launch) -> Setup:
    return {
        "units": launch.units,
        "drop_folder": str(workspace.opened.drop_folder),
        "max_upload_bytes": MAX_UPLOAD_BYTES,
        "formats": downloads.formats(),
        "command": _shell_line(["panoplan", "view", *launch.arguments]),
    }


def _shell_line(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def listing(workspace: Workspace, since: int, watched: str, building: Building | None) -> Listing:
    """The rooms that changed. The watched one's file is checked for another program's writes."""
    if watched:
        workspace.notice_changes(workspace.document(watched))
    workspace.notice_files()
    time, documents = workspace.changed_since(since)
    listed: Listing = {
        "building": building,
        "time": time,
        "rooms": [summary(each) for each in documents],
    }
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
            "other_folders_size": _room_count(workspace.rooms()) - folder_size,
            "scene": None,
        }
        if (content := document.content) is None:
            return described
        if isinstance(content, Home):
            described["scene"] = home_api.scene(visit, content)
        else:
            described["scene"] = editor_scene(content, visit.units)
        try:
            _, shot = _photo_file(visit, content)
        except PhotoError as error:
            return described | {"photo_problem": refusal(error)}
        return described | {"photo": {"digest": shot.photo.sha256, "width": shot.frame.width}}


def _photo_file(visit: Visit, content: Layout | Home) -> tuple[Path, Layout]:
    if isinstance(content, Home):
        return home_api.photo_file(visit, content, home_api.shown_photo(visit, content))
    return visit.workspace.photo_path(visit.document), content


def _room_count(documents: list[Document]) -> int:
    errors = (document.error for document in documents)
    return sum(error is None or error.code != "not_a_layout" for error in errors)


def _changed_room(visit: Visit, replaces: str, notice: str | None = None) -> OpenRoom:
    described = room(visit) | {"replaces": replaces}
    return described | {"notice": notice} if notice else described


def edit(visit: Visit, asked: EditRequest) -> OpenRoom:
    document = visit.document
    with document.lock:
        before, copies = _state_to_edit(document, asked), None
        outcome: Outcome[Any]
        if isinstance(before, Home):
            outcome = home_api.try_edit(visit, before, asked)
            visit = home_api.following_edit(visit, asked.edit, outcome)
        else:
            outcome = _try_in_room(visit, before, asked)
            copies = stale_copies(visit.workspace.folder_of(document), before, outcome.result)
        after, replaces = outcome.confirmed(asked.confirm), document.revision
        if after is not before:
            document.commit(after, asked.edit.op.replace("_", " "), visit.tab)
        described = _changed_room(visit, replaces, " ".join(filter(None, [outcome.notice, copies])))
    if outcome.added:
        described["added"] = {"part": outcome.added[0], "id": outcome.added[1]}
    return described


def _try_in_room(visit: Visit, layout: Layout, asked: EditRequest) -> Outcome[Layout]:
    if not isinstance(asked.edit, Edit):
        raise LayoutError("bad_edit", "that is for a home, and this is a lone room")
    return try_edit(layout, asked.edit, visit.units)


def _state_to_edit(document: Document, asked: EditRequest) -> Layout | Home:
    """A name means the same whatever happened to the walls, but not over a newer name."""
    if document.place.is_home or not isinstance(asked.edit, Rename):
        return document.require_content(asked.revision)
    now = document.require()
    seen = document.names.get(asked.revision)
    if now.name not in (None, seen, asked.edit.name) and not asked.confirm:
        raise NeedsConfirmation(f"The room was named “{now.name}” meanwhile. Replace that name?")
    return now


def preview(visit: Visit, asked: EditRequest) -> EditorScene:
    """What an edit would give. Nothing is saved, and the plan does not turn under the pointer."""
    with visit.document.lock:
        content = visit.document.require_content(asked.revision)
    scene: EditorScene
    outcome: Outcome[Any]
    if isinstance(content, Home):
        scene, outcome = home_api.preview(visit, content, asked)
    else:
        outcome = _try_in_room(visit, content, asked)
        scene = editor_scene(outcome.result, visit.units, -content.room.direction)
    scene["question"] = " ".join(outcome.slips + outcome.lost) or None
    scene["notice"] = outcome.notice
    return scene


def undo(visit: Visit, asked: Change) -> OpenRoom:
    return _retrace(visit, asked, backwards=True)


def redo(visit: Visit, asked: Change) -> OpenRoom:
    return _retrace(visit, asked, backwards=False)


def _retrace(visit: Visit, asked: Change, backwards: bool) -> OpenRoom:
    history = visit.document.history
    with visit.document.lock:
        visit.document.require_content(asked.revision)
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
    everything = workspace.rooms()
    documents = everything if asked.everywhere else workspace.folder_of(visit.document)
    for document in documents:
        workspace.load(document)
    elsewhere = _room_count(everything) - _room_count(documents)
    return Folder(visit.document, documents, elsewhere, visit.units, visit.tab, asked.confirm)


def points(visit: Visit, asked: PointsRequest) -> Points:
    """Where pointers land in the room and, for two, how far apart they are."""
    with visit.document.lock:
        content = visit.document.require_content()
    if isinstance(content, Home):
        ends = home_api.points(visit, content, asked)
    else:
        ends = landing_points(content.room, asked.pointers, asked.corners)
    if asked.corners:
        return {"points": rounded(ends)}
    apart = float(np.linalg.norm(ends[1] - ends[0])) if len(ends) == 2 else None
    precise = content.scale.source == "measured"
    label = format_length(apart, visit.units, precise) if apart else None
    return {"points": rounded(ends), "label": label}


def photo(visit: Visit, width: int) -> bytes:
    with visit.document.lock:
        path, shot = _photo_file(visit, visit.document.require_content())
    return photo_jpeg(path, shot, width)


def status_of(error: PanoplanError) -> int:
    return {"no_such_room": 404, "stale_revision": 409, "needs_confirmation": 409}.get(
        error.code, 422
    )
