"""A placing as a home that has photos, in metres, and no rooms yet."""

import math
from collections.abc import Sequence

import numpy as np

from panoplan.geometry.frame import turn_plan
from panoplan.joining.placing import LoosePart, Part, Placing, Pose, Suggestion
from panoplan.joining.shot import Shot
from panoplan.layout.home import Home, HomePhoto, LeftOut, Placement, Storey
from panoplan.layout.layout import Scale
from panoplan.layout.storeys import FLOOR_THICKNESS


def arrange(shots: Sequence[Shot], placing: Placing, camera_height: float, scale: Scale) -> Home:
    storeys: list[Storey] = []
    above = 0.0
    for part in placing.storeys:
        elevation = above if part.elevation is None else part.elevation * camera_height
        storeys.append(Storey("", (), _photos(shots, part, camera_height), elevation))
        rooms = [(shots[index].layout.room, pose) for index, pose in part.poses.items()]
        ceilings = [
            room.room_height / room.camera_height * pose.camera_height for room, pose in rooms
        ]
        above = elevation + float(np.median(ceilings)) * camera_height + FLOOR_THICKNESS
    loose = (
        Storey(
            "",
            photos=_photos(shots, part.part, camera_height),
            placements=tuple(
                _placement(shots, placing, part, suggestion, camera_height)
                for suggestion in part.suggestions
            ),
            advice=_advice(shots, part),
        )
        for part in placing.loose
    )
    outdoors = (
        LeftOut(shots[index].name, "not_a_room", "it shows no room") for index in placing.outdoors
    )
    model = next((shot.layout.model for shot in shots if shot.layout.model), None)
    return Home(tuple(storeys), tuple(loose), tuple(outdoors), camera_height, scale, model=model)


def _photos(shots: Sequence[Shot], part: Part, camera_height: float) -> tuple[HomePhoto, ...]:
    return tuple(
        _photo(shots[index], pose).scaled(camera_height)
        for index, pose in sorted(part.poses.items())
    )


def _photo(shot: Shot, pose: Pose) -> HomePhoto:
    # Half a flight down, a camera can be level with its storey's floor.
    height = max(pose.camera_height + pose.floor_level, 0.05)
    heading = math.degrees(pose.heading) % 360
    return HomePhoto(
        shot.name,
        pose.position,
        heading,
        height,
        photo=shot.layout.photo,
        frame=shot.layout.frame,
        loaded_photo=shot.layout.loaded_photo,
    )


def _placement(
    shots: Sequence[Shot], placing: Placing, loose: LoosePart, suggestion: Suggestion, metres: float
) -> Placement:
    own = loose.part.poses[suggestion.photo]
    beside = placing.storeys[suggestion.storey].poses[suggestion.neighbour]
    way = turn_plan(own.position, suggestion.turn) + suggestion.shift - np.array(beside.position)
    x, y = (turn_plan(way, -beside.heading) * metres).tolist()
    heading = math.degrees(own.heading + suggestion.turn - beside.heading) % 360
    names = shots[suggestion.photo].name, shots[suggestion.neighbour].name
    return Placement(*names, (x, y), heading, float(suggestion.chance))


def _advice(shots: Sequence[Shot], loose: LoosePart) -> str:
    if loose.remedy == "photo_on_stairs":
        return "It may be another storey. Take a photo at each end of the stairs, and one halfway."
    if loose.remedy == "open_door":
        return "Open its doors, and take a photo in each doorway and one just beyond it."
    best = loose.suggestions[0]
    own, beside = shots[best.photo].name, shots[best.neighbour].name
    return f"It may lie next to photo {beside}. Take a photo between that one and {own}."
