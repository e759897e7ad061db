"""What the page is told about a room."""

from dataclasses import replace

import numpy as np

from panoplan.editing.edits import NeedsConfirmation
from panoplan.editing.holding import is_measured, with_implied_measurement
from panoplan.editing.length_edits import sets_scale
from panoplan.errors import PanoplanError
from panoplan.exports.outlines import opening_corners
from panoplan.exports.web.scene import RoomScene, room_scene, rounded
from panoplan.geometry.frame import Array, plan_longitude, plan_points
from panoplan.geometry.room import Opening, Room
from panoplan.geometry.sight import first_walls, in_sight
from panoplan.geometry.units import format_length
from panoplan.layout.clarity import describe_confidence
from panoplan.layout.home import Home
from panoplan.layout.layout import LEFT_OUT, Layout
from panoplan.layout.measurements import OPENING_SIZES
from panoplan.layout.quantities import cautions, length_text, wall_status
from panoplan.viewer.document import Document
from panoplan.viewer.messages import EditorScene, FixtureHandle, OpeningHandle, Refusal, RoomRow

_TEXTS_ACROSS = 22
_NARROWEST_LABELLED = np.radians(22)
_HAIR = 1e-7


def refusal(error: PanoplanError) -> Refusal:
    if isinstance(error, NeedsConfirmation):
        return {"code": error.code, "message": error.message, "changes": list(error.changes)}
    return {"code": error.code, "message": str(error)}


def summary(document: Document) -> RoomRow:
    """A row of the list. It never waits for a room that is being predicted."""
    record, error = document.record, document.error
    row: RoomRow = {
        "id": document.id,
        "file": document.place.name,
        "revision": document.revision,
    }
    if error is not None:
        row |= {"error": refusal(error), "foreign": error.code == "not_a_layout"}
    if document.place.is_home:
        row["home"] = True
    if isinstance(home := document.content, Home):
        rooms = home.rooms
        row |= {
            "name": home.name,
            "edited": home.edited or any(room.edited for room in rooms),
            "checked": not home.loose and all(room.checked for room in rooms),
            "warned": bool(home.warnings),
        }
    if record is not None:
        clarity = describe_confidence(record)
        row |= {
            "name": record.name,
            "edited": record.edited,
            "checked": record.checked,
            "confidence": record.confidence,
            "clarity": clarity.level if clarity else None,
            "warned": bool(record.warnings),
            "left_out": LEFT_OUT in record.tags,
        }
    return row


def editor_scene(record: Layout, units: str, turn: float | None = None) -> EditorScene:
    record = with_implied_measurement(record)
    return with_handles(room_scene(record, units, _TEXTS_ACROSS, turn), record, units)


def with_handles(scene: RoomScene, record: Layout, units: str) -> EditorScene:
    """What is in sight is judged from the scene's viewpoint, or else from within the room."""
    room, taped = record.room, record.taped_walls
    inside = [*room.shape.representative_point().coords[0], 0]
    eye = np.array(scene["viewpoint"]["position"] if scene["viewpoint"] else inside)
    around = room.moved(-eye[:2]) if eye[:2].any() else room

    def text(metres: float) -> str:
        return length_text(record, metres, units)

    sightlines = _sightlines(around)
    seen = np.zeros(len(room.walls))
    label_places: dict[int, list[float]] = {}
    for wall, start, end, angle in sorted(sightlines, key=lambda each: each[3]):
        seen[wall] += np.hypot(*(end - start))
        if angle > _NARROWEST_LABELLED:
            label_places[wall] = rounded(
                eye + np.append(plan_points(plan_longitude(start) + angle / 2), 0)
            )
    visible = in_sight(around, around.floor_polygon).tolist()
    clarity = None if record.checked else describe_confidence(record, units)
    advice = clarity.advice if clarity and room.doubtful_walls else None
    if advice:
        unsaid = tuple(warning for warning in record.warnings if warning.code != "low_confidence")
        scene["cautions"] = cautions(replace(record, warnings=unsaid))
    return {
        **scene,
        "floor_z": -room.camera_height,
        "ceiling_z": room.ceiling_z,
        "camera_height": text(room.camera_height),
        "room_height": text(room.room_height),
        "scale_source": record.scale.source,
        "scale_basis": record.scale.basis,
        "own_measurement": record.has_own_scale,
        "height_sets_scale": sets_scale(record, "room_height"),
        "measured": {
            "camera_height": is_measured(record, "camera_height"),
            "room_height": is_measured(record, "room_height"),
        },
        "type": record.type,
        "clarity": clarity.level if clarity else None,
        "advice": advice,
        "corners": [
            {"id": room.wall_ids[index], "at": at, "visible": visible[index]}
            for index, at in enumerate(rounded(room.floor_polygon))
        ],
        "sightlines": [
            {"wall": wall, "start": rounded(start + eye[:2]), "end": rounded(end + eye[:2])}
            for wall, start, end, _ in sightlines
        ],
        "walls": [
            {
                "id": wall.id,
                "start": rounded(wall.start),
                "end": rounded(wall.end),
                "length": text(wall.length),
                "status": wall_status(around.walls[wall.index]),
                "open": wall.open,
                "doubtful": wall.doubtful,
                "measured": wall.index in taped,
                "partly_hidden": bool(seen[wall.index] < 0.99 * wall.length),
                "sets_scale": sets_scale(record, "wall", wall.id),
                "label_at": label_places.get(wall.index),
            }
            for wall in room.walls
        ],
        "openings": _opening_handles(record, around, units),
        "fixtures": _fixture_handles(room, units),
    }


def _opening_handles(record: Layout, around: Room, units: str) -> list[OpeningHandle]:
    """`around` is the room with the camera at the origin."""
    room = record.room
    if not room.openings:
        return []
    measured = {known.subject for known in record.measurements}

    def text(opening: Opening, size: str) -> str:
        # A typed size is shown as typed, also while the room's scale is a guess.
        precise = record.scale.source == "measured" or (size, opening.id) in measured
        return format_length(getattr(opening, size), units, precise)

    middles = [
        around.point_on_wall(hole.wall, (hole.start + hole.end) / 2) for hole in room.openings
    ]
    return [
        {
            "id": opening.id,
            "kind": opening.kind,
            "wall": opening.wall,
            "corners": rounded(opening_corners(room, opening)),
            "width": text(opening, "width"),
            "height": text(opening, "height"),
            "bottom": text(opening, "bottom"),
            "start": text(opening, "start"),
            "measured": [size for size in OPENING_SIZES if (size, opening.id) in measured],
            "leaf": {"kind": leaf.kind, "hinge": leaf.hinge, "opens": leaf.opens}
            if (leaf := opening.leaf)
            else None,
            "visible": visible,
        }
        for opening, visible in zip(
            room.openings, in_sight(around, np.array(middles)).tolist(), strict=True
        )
    ]


def _fixture_handles(room: Room, units: str) -> list[FixtureHandle]:
    return [
        {
            "id": fixture.id,
            "kind": fixture.kind,
            "corners": rounded(fixture.corners),
            "width": format_length(fixture.width, units),
            "depth": format_length(fixture.depth, units),
        }
        for fixture in room.fixtures
    ]


def _sightlines(room: Room) -> list[tuple[int, Array, Array, float]]:
    """The stretches of wall that the camera sees: wall, start, end, and the angle between."""
    starts = np.sort(plan_longitude(room.floor_polygon))
    angles = np.diff(starts, append=starts[0] + 2 * np.pi)
    starts, angles = starts[angles > 4 * _HAIR], angles[angles > 4 * _HAIR]
    # No corner lies between two neighbouring longitudes, so one wall fills each gap.
    longitudes = np.stack([starts + _HAIR, starts + angles - _HAIR])
    distances, walls = (each.reshape(2, -1) for each in first_walls(room, longitudes.ravel()))
    ends = plan_points(longitudes, np.where(walls < 0, 0, distances))
    stretches: list[tuple[int, Array, Array, float]] = []
    for wall, start, end, angle in zip(walls[0].tolist(), *ends, angles.tolist(), strict=True):
        if stretches and stretches[-1][0] == wall:
            _, start, _, before = stretches.pop()
            angle += before
        stretches.append((wall, start, end, angle))
    return [each for each in stretches if each[0] >= 0]
