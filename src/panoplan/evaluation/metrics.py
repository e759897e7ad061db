"""How alike two rooms are. They share the camera, and the prediction takes the truth's scale."""

import shapely

from panoplan.geometry.room import Room


def ious(truth: Room, prediction: Room) -> tuple[float, float]:
    """2D and 3D intersection over union, from 0 to 1. The floors coincide."""
    factor = truth.camera_height / prediction.camera_height
    shape = shapely.transform(prediction.shape, lambda points: points * factor)
    area, height = prediction.area * factor**2, prediction.room_height * factor
    shared_area = truth.shape.intersection(shape).area
    shared_volume = shared_area * min(truth.room_height, height)
    return (
        shared_area / (truth.area + area - shared_area),
        shared_volume / (truth.volume + area * height - shared_volume),
    )


def iou_2d(truth: Room, prediction: Room) -> float:
    return ious(truth, prediction)[0]


def iou_3d(truth: Room, prediction: Room) -> float:
    return ious(truth, prediction)[1]
