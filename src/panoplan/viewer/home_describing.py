"""What the page is told about a home: one room of it, seen from one photo, in its storey."""

import math
import re
from dataclasses import replace
from functools import lru_cache

import numpy as np
import shapely

from panoplan.drawing.captions import part_name, room_name, rough_area_text
from panoplan.drawing.plan import Look, Plan, draw_storey
from panoplan.exports.web.scene import (
    ModelScene,
    PlanScene,
    RoomModel,
    model_scene,
    plan_scene,
    room_facts,
    room_model,
    rounded,
    viewpoint_of,
)
from panoplan.layout.home import Home, HomePhoto, HomeRoom, Storey
from panoplan.layout.quantities import printable
from panoplan.layout.spreading import floor_bounds, squaring_turn
from panoplan.viewer.describing import with_handles
from panoplan.viewer.home_messages import (
    HomeEditorScene,
    HomePreview,
    HomeScene,
    PartFacts,
    PhotoSpot,
    RoomOutline,
    Suggestion,
)
from panoplan.viewer.home_sight import photos_in_sight, walls_beyond
from panoplan.viewer.messages import EditorScene

_TEXTS_ACROSS = 36
_SMALLEST_PLAN = 7.0  # Metres: a closet's name is written no larger than in a plan this wide.
_SQUARE_ENOUGH = 2.0  # Degrees: the plan must not turn a little with every edit.
_REACH_COLUMNS = 256
_NEIGHBOUR_GAP = 0.6
_CHANCES = ((0.5, "likely"), (0.15, "possible"), (0, "a guess"))
_MERE_NUMBER = re.compile(r"Room( \d+)?")
# The page draws the photos' spots itself, and gives the sizes of what is selected.
_UNSHOWN_ROLES = ("camera", "view", "width")
_NO_PLAN: PlanScene = {
    "turn": 0,
    "bounds": [],
    "text_size": 1,
    "cap_height": 1,
    "figures": [],
    "labels": [],
    "styles": {},
    "text_styles": {},
}


def focus(home: Home, in_room: int | None, photo: str | None) -> tuple[HomeRoom, HomePhoto | None]:
    """The room and the photo to show. Either may be left open, or be gone since it was asked for.

    A room outranks a photo that is not in it. It has no photo only if none was taken in it.
    """
    rooms = {room.id: room for room in home.rooms}
    photos = {spot.name: spot for spot in home.photos}
    asked = photos.get(photo or "")
    first = photos.get(home.first_photo or "")
    numbers = [in_room, asked.room if asked else None, first.room if first else None]
    room = next((rooms[number] for number in numbers if number in rooms), home.rooms[0])
    if asked and asked.room == room.id:
        return room, asked
    return room, _main_photo(_part_with(home, room), room)


def home_scene(home: Home, in_room: int | None, photo: str | None, units: str) -> HomeEditorScene:
    room, spot = focus(home, in_room, photo)
    part = _part_with(home, room)
    shown = (part,) if part in home.loose else home.storeys
    models = [
        _model(other, storey, spot, storey.elevation - part.elevation)
        for storey in shown
        for other in storey.rooms
    ]
    scene = _scene(room, spot, _plan(home, part, units), _house(shown, part, models), units)
    return {**scene, "home": _home_facts(home, part, room, spot, units)}


def home_preview(
    before: Home, after: Home, in_room: int | None, photo: str | None, units: str
) -> HomePreview:
    """Its cost grows with the rooms that changed, and not with the home."""
    room, spot = focus(after, in_room, photo)
    part, old = _part_with(after, room), _part_with(before, focus(before, in_room, photo)[0])
    old_rooms = {other.id: _shape(other) for other in old.rooms}
    old_poses = {other.name: (other.position, other.heading) for other in old.photos}
    changed = [other for other in part.rooms if _shape(other) != old_rooms.get(other.id)]
    moved = [
        other
        for other in part.photos
        if (other.position, other.heading) != old_poses.get(other.name)
    ]
    model = model_scene([room.room], [_model(other, part, spot, 0) for other in changed])
    joining = part.connections
    return {
        **_scene(room, spot, _NO_PLAN, model, units),
        "changed": [_outline(other, joining, units) for other in changed],
        "changed_photos": [_spot(other) for other in moved],
        "removed": sorted(old_rooms.keys() - {other.id for other in part.rooms}),
    }


def _shape(room: HomeRoom) -> object:
    details = room.openings, room.room.open_walls, room.room.fixtures
    return room.floor_polygon.tobytes(), room.room_height, details


def _part_with(home: Home, room: HomeRoom) -> Storey:
    return next(part for part in home.parts if room in part.rooms)


def _main_photo(part: Storey, room: HomeRoom) -> HomePhoto | None:
    """Of those taken in a room, the nearest to its middle."""
    middle = room.room.shape.centroid.coords[0]
    taken = [photo for photo in part.photos if photo.room == room.id]
    return min(taken, key=lambda photo: math.dist(photo.position, middle), default=None)


def _scene(
    room: HomeRoom, photo: HomePhoto | None, plan: PlanScene, model: ModelScene, units: str
) -> EditorScene:
    viewpoint = viewpoint_of(photo, room.room) if photo else None
    facts = room_facts(room, units)
    return with_handles(
        {**facts, "viewpoint": viewpoint, "plan": plan, "model": model}, room, units
    )


_cached_model = lru_cache(maxsize=512)(room_model)


def _model(room: HomeRoom, part: Storey, current: HomePhoto | None, lift: float) -> RoomModel:
    photo = current if current and current.room == room.id else _main_photo(part, room)
    return _cached_model(room.room, photo, _REACH_COLUMNS) | {"id": room.id, "lift": lift}


def _house(storeys: tuple[Storey, ...], current: Storey, models: list[RoomModel]) -> ModelScene:
    rooms = [room.room for storey in storeys for room in storey.rooms]
    scene = model_scene(rooms, models)
    return scene | {"direction": -math.radians(squaring_turn([current]))}


@lru_cache(maxsize=8)
def _plan(home: Home, part: Storey, units: str) -> PlanScene:
    degrees = squaring_turn([part] if part in home.loose else home.storeys)
    degrees = degrees if abs(degrees) > _SQUARE_ENOUGH else 0.0
    square = part.moved(degrees, (0, 0)) if degrees else part
    bounds = floor_bounds([square])
    size = max(float(np.ptp(bounds, axis=0).max()), _SMALLEST_PLAN) / _TEXTS_ACROSS
    alone = replace(home, storeys=(square,), loose=())
    drawn = draw_storey(alone, square, Look(units, working_marks=True), size).primitives
    plan = Plan([mark for mark in drawn if mark.role not in _UNSHOWN_ROLES])
    # Fitted to the floors alone, the plan stays where it is when a label moves.
    return plan_scene(plan, size, math.radians(degrees)) | {"bounds": rounded(bounds)}


def _home_facts(
    home: Home, part: Storey, room: HomeRoom, photo: HomePhoto | None, units: str
) -> HomeScene:
    others = [other for other in part.rooms if other is not room]
    return {
        "name": home.name,
        "area": rough_area_text(room, home.area, units),
        "north": home.north,
        "entrance": home.entrance,
        "first_photo": home.first_photo,
        "cautions": [printable(warning.message) for warning in home.warnings],
        "left_out": [
            {"name": left.name, "message": printable(left.message) or left.code}
            for left in home.left_out
        ],
        "parts": _parts(home, units),
        "part": home.parts.index(part),
        "room": room.id,
        "photo": photo.name if photo else None,
        "neighbours": [
            other.id
            for other in others
            if shapely.dwithin(room.room.shape, other.room.shape, _NEIGHBOUR_GAP)
        ],
        "beyond": rounded(walls_beyond(part, photo, room)) if photo else [],
        "spots_in_sight": [other.name for other in photos_in_sight(part, photo)] if photo else [],
    }


@lru_cache(maxsize=2)
def _parts(home: Home, units: str) -> list[PartFacts]:
    parts: list[PartFacts] = []
    for part in home.parts:
        joining = part.connections
        parts.append(
            {
                "name": part_name(home, part),
                "loose": part in home.loose,
                "area": rough_area_text(home.rooms[0], part.area, units),
                "rooms": [_outline(room, joining, units) for room in part.rooms],
                "photos": [_spot(photo) for photo in part.photos],
                "suggestions": _suggestions(home, part),
                "advice": part.advice,
            }
        )
    return parts


def _title(room: HomeRoom) -> str:
    return room_name(room) or f"Room {room.id}"


def _outline(room: HomeRoom, joining: dict[int, tuple[int, int]], units: str) -> RoomOutline:
    shape = room.room
    name = None if _MERE_NUMBER.fullmatch(room.name or "") else room.name
    return {
        "id": room.id,
        "name": name,
        "title": _title(room),
        "area": rough_area_text(room, room.area, units),
        "checked": room.checked,
        "unnamed": not (name or room.type),
        "doubtful": bool(shape.doubtful_walls) and not room.checked,
        "corners": rounded(shape.floor_polygon),
        "centre": rounded(shape.shape.centroid.coords[0]),
        "openings": [
            {
                "id": opening.id,
                "kind": opening.kind,
                "start": rounded(shape.point_on_wall(opening.wall, opening.start)),
                "end": rounded(shape.point_on_wall(opening.wall, opening.end)),
                "joins": opening.id in joining,
            }
            for opening in shape.openings
        ],
        "fixtures": [rounded(fixture.corners) for fixture in shape.fixtures],
    }


def _spot(photo: HomePhoto) -> PhotoSpot:
    return {
        "name": photo.name,
        "room": photo.room,
        "position": rounded(photo.position),
        "heading": math.radians(photo.heading),
        "hidden": photo.hidden,
    }


def _suggestions(home: Home, part: Storey) -> list[Suggestion]:
    own = {photo.name: photo for photo in part.photos}
    others = {photo.name: photo for photo in home.photos if photo.name not in own}
    rooms = {room.id: room for room in home.rooms}
    found: list[Suggestion] = []
    for index, placement in enumerate(part.placements):
        photo, beside = own.get(placement.photo), others.get(placement.beside)
        if not (photo and beside and beside.room in rooms):
            continue
        chance = next(word for least, word in _CHANCES if placement.probability >= least)
        found.append(
            {
                "index": index,
                "text": f"{len(found) + 1}. By {_title(rooms[beside.room])}: {chance}",
                "likely": chance == "likely",
                "photo": beside.name,
                "degrees": (beside.heading + placement.heading - photo.heading) % 360,
            }
        )
    return found
