"""What the page can ask about a home, where that differs from a lone room."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from panoplan.editing.edit import Edit
from panoplan.editing.edits import Outcome
from panoplan.editing.home_edits import Focus, try_home_edit
from panoplan.editing.home_lengths import sets_home_scale
from panoplan.editing.home_parts import HomeEdit, locate, with_part
from panoplan.editing.home_rooms import Standpoint
from panoplan.editing.pointer import CornerDot, Pointer, landing_points
from panoplan.errors import LayoutError, PhotoError
from panoplan.geometry.frame import Array
from panoplan.layout.home import Home, HomePhoto
from panoplan.layout.layout import Layout, PhotoReference
from panoplan.viewer.finding import Place
from panoplan.viewer.home_describing import focus, home_preview, home_scene
from panoplan.viewer.home_messages import HomeEditorScene, HomePreview
from panoplan.viewer.messages import EditorScene
from panoplan.viewer.photos import photo_of
from panoplan.viewer.visit import EditRequest, PointsRequest, Visit


def scene(visit: Visit, home: Home) -> HomeEditorScene:
    if not home.rooms:
        raise LayoutError("no_rooms", "the home has no room to show", visit.document.place.layout)
    described = home_scene(home, visit.in_room, visit.photo, visit.units)
    _with_the_homes_scale(described, home, described["home"]["room"])
    return described


def _with_the_homes_scale(described: EditorScene, home: Home, room_id: int) -> None:
    """Whether a length would rescale depends on what was measured in the other rooms too."""
    described["height_sets_scale"] = sets_home_scale(home, room_id, "room_height")
    for wall in described["walls"]:
        wall["sets_scale"] = sets_home_scale(home, room_id, "wall", wall["id"])


def _aim(visit: Visit, home: Home) -> tuple[int, str | None]:
    """A room that is gone is refused: its edit must not land on whichever is shown instead."""
    if visit.in_room is not None:
        locate(home, visit.in_room)
    room, photo = focus(home, visit.in_room, visit.photo)
    return room.id, visit.photo or (photo.name if photo else None)


def try_edit(visit: Visit, home: Home, asked: EditRequest, preview: bool = False) -> Outcome[Home]:
    aim = Focus(*_aim(visit, home), asked.alone) if isinstance(asked.edit, Edit) else Focus()
    return try_home_edit(home, asked.edit, aim, visit.units, preview)


def following_edit(visit: Visit, edit: Edit | HomeEdit, outcome: Outcome[Home]) -> Visit:
    """The visit, looking at the room that a change to the home made or moved."""
    if outcome.added and outcome.added[0] == "room":
        return replace(visit, in_room=outcome.added[1])
    moved = edit.moved_rooms if isinstance(edit, HomeEdit) else ()
    present = {room.id for room in outcome.result.rooms}
    return replace(visit, in_room=next(filter(present.__contains__, moved), visit.in_room))


def preview(visit: Visit, home: Home, asked: EditRequest) -> tuple[HomePreview, Outcome[Home]]:
    outcome = try_edit(visit, home, asked, preview=True)
    return home_preview(home, outcome.result, visit.in_room, visit.photo, visit.units), outcome


def points(visit: Visit, home: Home, asked: PointsRequest) -> Array:
    """(N, 3) in the storey's frame. A measure may end in any room of the storey."""
    at = Standpoint.of(home, *_aim(visit, home))
    pointers = at.in_view(asked).pointers
    if asked.corners:
        return at.in_storey(landing_points(at.view.room, pointers, tracing=True))
    return at.in_storey(np.reshape([_on_a_surface(at, pointer) for pointer in pointers], (-1, 3)))


def _on_a_surface(at: Standpoint, pointer: Pointer | CornerDot) -> Array:
    """From the 3D view, the first surface of any room that the ray meets."""
    if isinstance(pointer, CornerDot) or "origin" not in pointer.model_fields_set:
        return pointer.on_surface(at.view.room)
    hits = []
    for room in at.part.rooms:
        with suppress(LayoutError):
            hits.append(pointer.on_surface(at.eye.sees(room.room)))
    if not hits:
        raise LayoutError("off_room", "that point is not on the floor, a wall or the ceiling")
    return min(hits, key=lambda hit: float(np.linalg.norm(hit - pointer.origin)))


def shown_photo(visit: Visit, home: Home) -> HomePhoto:
    """The one that is asked for by name, or else that of the room being looked at."""
    names = {photo.name: photo for photo in home.photos}
    asked = names.get(visit.photo or "") if visit.in_room is None else None
    if photo := asked or focus(home, visit.in_room, visit.photo)[1]:
        return photo
    raise PhotoError("photo_missing", "No photo was taken in this room.")


def photo_file(visit: Visit, home: Home, photo: HomePhoto) -> tuple[Path, Layout]:
    """Its file, and a layout that holds its frame. One that has moved may have been dropped."""
    layout = Layout(home.rooms[0].room, frame=photo.frame, photo=photo.photo)
    workspace, file = visit.workspace, visit.document.place.layout
    name = photo.photo.path.name if photo.photo.path else ""
    beside = (folder / name for folder in (workspace.opened.drop_folder, file.parent) if name)
    moved = next((path for path in beside if path.is_file() and photo.photo.sha256), None)
    return photo_of(layout, Place(photo.name, file, moved), workspace.opened.folders), layout


def with_photos_to_show(visit: Visit, home: Home) -> Home:
    """Each photo at its file. One that the page would not be shown is not exported either."""

    def found(photo: HomePhoto) -> HomePhoto:
        try:
            return replace(
                photo, photo=replace(photo.photo, path=photo_file(visit, home, photo)[0])
            )
        except PhotoError:
            return replace(photo, photo=PhotoReference())

    for part in home.parts:
        home = with_part(home, part, replace(part, photos=tuple(map(found, part.photos))))
    return home
