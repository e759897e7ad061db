"""One scale for a whole home: the tripod's usual height, in metres."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from panoplan.geometry.room import Room
from panoplan.joining.placing import LoosePart, Placing, Pose
from panoplan.joining.shot import Shot
from panoplan.layout.layout import Scale
from panoplan.layout.scale_estimate import estimate_camera_height

_ANOTHER_HEIGHT = 0.35
"""In logs. A stairwell or a cellar alone seldom misleads the estimate by this much."""


def usual_height(
    shots: Sequence[Shot],
    poses: Mapping[int, Pose],
    camera_height: float | None,
    room_height: float | None,
) -> tuple[float, Scale]:
    """From the options, or else from lengths measured in the photos' own layouts, or estimated."""
    if camera_height is not None:
        return camera_height, Scale("measured", "camera_height")
    indoors = [
        (shots[index], pose) for index, pose in poses.items() if not shots[index].is_outdoors
    ]
    level = [(shot, pose) for shot, pose in indoors if not pose.on_steps] or indoors
    if room_height is not None:
        ceiling = float(np.median([room.room_height for room in _in_usual_heights(level)]))
        return room_height / ceiling, Scale("measured", "room_height")
    for has_scale in (lambda layout: layout.has_typed_scale, lambda layout: layout.has_own_scale):
        if measured := [(shot.layout, pose) for shot, pose in level if has_scale(shot.layout)]:
            heights = [layout.camera_height / pose.camera_height for layout, pose in measured]
            return float(np.median(heights)), Scale("measured", measured[0][0].scale.basis)
    return _estimated(level)


def with_own_heights(shots: Sequence[Shot], placing: Placing) -> Placing:
    """A photo that joins nothing keeps the usual height, unless its doors and ceiling deny it."""
    poses = [(index, pose) for storey in placing.storeys for index, pose in storey.poses.items()]
    if not poses or not placing.loose:
        return placing
    usual, _ = _estimated([(shots[index], pose) for index, pose in poses])

    def checked(loose: LoosePart) -> LoosePart:
        (index, pose), *others = loose.part.poses.items()
        share = estimate_camera_height([shots[index].layout.room])[0] / usual
        if others or pose.on_steps or abs(np.log(share)) < _ANOTHER_HEIGHT:
            return loose
        own = {index: replace(pose, camera_height=share)}
        return replace(loose, part=replace(loose.part, poses=own))

    return replace(placing, loose=tuple(map(checked, placing.loose)))


def _in_usual_heights(photos: Sequence[tuple[Shot, Pose]]) -> list[Room]:
    """That unit makes a photo from a worktop say what the others do."""
    return [shot.layout.room.at_camera_height(pose.camera_height) for shot, pose in photos]


def _estimated(photos: Sequence[tuple[Shot, Pose]]) -> tuple[float, Scale]:
    rooms = _in_usual_heights(photos)
    usual = [replace(room, camera_height=1.0) for room in rooms if room.room_height > 1]
    return estimate_camera_height(usual or rooms)
