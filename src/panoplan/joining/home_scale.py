"""One scale for a whole home: the tripod's usual height, in metres."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from panoplan.joining.placing import Pose
from panoplan.joining.shot import Shot
from panoplan.layout.layout import Scale
from panoplan.layout.scale_estimate import estimate_camera_height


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
    # In units of the usual height, which makes a photo from a worktop say what the others do.
    rooms = [shot.layout.room.at_camera_height(pose.camera_height) for shot, pose in level]
    if room_height is not None:
        ceiling = float(np.median([room.room_height for room in rooms]))
        return room_height / ceiling, Scale("measured", "room_height")
    for has_scale in (lambda layout: layout.has_typed_scale, lambda layout: layout.has_own_scale):
        if measured := [(shot.layout, pose) for shot, pose in level if has_scale(shot.layout)]:
            heights = [layout.camera_height / pose.camera_height for layout, pose in measured]
            return float(np.median(heights)), Scale("measured", measured[0][0].scale.basis)
    usual = [replace(room, camera_height=1.0) for room in rooms if room.room_height > 1]
    return estimate_camera_height(usual or [shot.layout.room for shot, _ in level])
