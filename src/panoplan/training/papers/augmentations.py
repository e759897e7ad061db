"""Changes to a level panorama and its room together. Targets are made from the changed room."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from panoplan.geometry.frame import Array
from panoplan.geometry.room import Room
from panoplan.panorama.resample import stretch_panorama

Augmentation = Callable[[Array, Room, np.random.Generator], tuple[Array, Room]]

_MAX_FACTOR = 2.0
# HorizonNet keeps the bounding box 0.5 to 10 m away, in a room taken to be 3 m high.
_NEAREST, _FARTHEST = 0.5 / 3, 10 / 3


def roll_by(pixels: Array, room: Room, columns: int) -> tuple[Array, Room]:
    return np.roll(pixels, columns, axis=1), room.turned(2 * np.pi * columns / pixels.shape[1])


def _factor(rng: np.random.Generator) -> float:
    return float(rng.uniform(1, _MAX_FACTOR) ** rng.choice([-1, 1]))


def stretch(pixels: Array, room: Room, rng: np.random.Generator) -> tuple[Array, Room]:
    polygon = room.floor_polygon
    sides = np.abs([polygon.min(axis=0), polygon.max(axis=0)]) / room.room_height
    least = np.minimum(_NEAREST / sides.min(axis=0), 1)
    most = np.maximum(_FARTHEST / sides.max(axis=0), 1)
    factors = np.clip([_factor(rng), _factor(rng)], least, most)
    stretched = replace(room, floor_polygon=polygon * factors, openings=())
    return stretch_panorama(pixels, *factors), stretched


def mirror(pixels: Array, room: Room, rng: np.random.Generator) -> tuple[Array, Room]:
    return (cv2.flip(pixels, 1), room.mirrored()) if rng.random() < 0.5 else (pixels, room)


def roll(pixels: Array, room: Room, rng: np.random.Generator) -> tuple[Array, Room]:
    return roll_by(pixels, room, int(rng.integers(pixels.shape[1])))


def gamma(pixels: Array, room: Room, rng: np.random.Generator) -> tuple[Array, Room]:
    table = 255 * np.linspace(0, 1, 256) ** _factor(rng)
    return cv2.LUT(pixels, table.round().astype(np.uint8)), room


AUGMENTATIONS: dict[str, Augmentation] = {
    "stretch": stretch,
    "mirror": mirror,
    "roll": roll,
    "gamma": gamma,
}
