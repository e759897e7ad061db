"""Every conversion between pixels, angles and metres.

The camera is at the origin, X right, Y at the centre column, Z up. Longitude is atan2(X, Y), so it
grows clockwise from above. Latitude is positive upward. Whole pixel coordinates are pixel centres.
Angles are in radians unless a name says degrees.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

ASSUMED_CAMERA_HEIGHT = 1.6
"""Metres: what the field assumes when nothing fixes the scale."""


def x_to_longitude(x: ArrayLike, width: float) -> Array:
    return ((np.asarray(x) + 0.5) / width - 0.5) * (2 * np.pi)


def longitude_to_x(longitude: ArrayLike, width: float) -> Array:
    return (np.asarray(longitude) / (2 * np.pi) + 0.5) * width - 0.5


def y_to_latitude(y: ArrayLike, height: float) -> Array:
    return (0.5 - (np.asarray(y) + 0.5) / height) * np.pi


def latitude_to_y(latitude: ArrayLike, height: float) -> Array:
    return (0.5 - np.asarray(latitude) / np.pi) * height - 0.5


def column_longitudes(width: int) -> Array:
    return x_to_longitude(np.arange(width), width)


def row_latitudes(height: int) -> Array:
    return y_to_latitude(np.arange(height), height)


def wrap_angle(angle: ArrayLike, period: float = 2 * np.pi) -> Array:
    """The equivalent angle in [-period/2, period/2)."""
    return (np.asarray(angle) + period / 2) % period - period / 2


def angles_to_direction(longitude: ArrayLike, latitude: ArrayLike) -> Array:
    """Unit vectors (..., 3); the two arguments broadcast."""
    flat = np.cos(latitude)
    parts = flat * np.sin(longitude), flat * np.cos(longitude), np.sin(latitude)
    return np.stack(np.broadcast_arrays(*parts), axis=-1)


def direction_to_angles(direction: ArrayLike) -> tuple[Array, Array]:
    """Longitude and latitude of vectors (..., 3) of any length."""
    x, y, z = np.moveaxis(np.asarray(direction), -1, 0)
    return np.arctan2(x, y), np.arctan2(z, np.hypot(x, y))


def plan_points(longitude: ArrayLike, distance: ArrayLike = 1.0) -> Array:
    """Plan positions (..., 2) at a horizontal distance from the camera."""
    return np.stack([np.sin(longitude) * distance, np.cos(longitude) * distance], axis=-1)


def plan_longitude(points: ArrayLike) -> Array:
    points = np.asarray(points)
    return np.arctan2(points[..., 0], points[..., 1])


def latitude_at(distance: ArrayLike, z: ArrayLike) -> Array:
    """Latitude of a point `z` above the camera (below if negative) at a horizontal distance."""
    return np.arctan2(z, distance)


def distance_at(latitude: ArrayLike, z: ArrayLike) -> Array:
    """Horizontal distance at which a ray meets the level plane `z` above the camera."""
    return np.asarray(z) / np.tan(latitude)


def height_at(latitude: ArrayLike, distance: ArrayLike) -> Array:
    """How far above the camera a ray is at a horizontal distance."""
    return np.asarray(distance) * np.tan(latitude)


def turn_plan(points: ArrayLike, angle: float) -> Array:
    """Plan points (..., 2) with `angle` added to their longitude."""
    return np.asarray(points) @ yaw_rotation(angle)[:2, :2].T


def yaw_rotation(angle: float) -> Array:
    """The rotation that adds `angle` to a direction's longitude."""
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, sin, 0.0], [-sin, cos, 0.0], [0.0, 0.0, 1.0]])


def pose_rotation(pitch_degrees: float, roll_degrees: float) -> Array:
    """R with level = R @ image, for a Photo Sphere pose. The image centre keeps longitude 0."""
    pitch, roll = np.radians([pitch_degrees, roll_degrees])
    about_x = [[1, 0, 0], [0, np.cos(pitch), -np.sin(pitch)], [0, np.sin(pitch), np.cos(pitch)]]
    about_y = [[np.cos(roll), 0, np.sin(roll)], [0, 1, 0], [-np.sin(roll), 0, np.cos(roll)]]
    return np.array(about_x) @ np.array(about_y)


@dataclass(frozen=True, eq=False)
class PhotoFrame:
    """Where a photo's own pixels lie on the levelled sphere.

    A photo always covers a full turn. Its top and bottom may be cropped: the whole sphere would be
    `sphere_height` of its rows high, and its first row is row `top` of those.
    """

    width: int
    height: int
    sphere_height: float
    top: float = 0.0
    levelling: Array = field(default_factory=lambda: np.eye(3))
    """R with level = R @ image."""

    @classmethod
    def whole(cls, width: int = 1024, height: int = 512) -> "PhotoFrame":
        """A level, uncropped panorama."""
        return cls(width, height, height)

    @property
    def is_cropped(self) -> bool:
        return self.sphere_height - self.height > 0.5

    @property
    def latitude_range(self) -> tuple[float, float]:
        """The latitudes of the photo's top and bottom edges, before levelling."""
        edges = np.array([0, self.height]) + self.top - 0.5
        top, bottom = y_to_latitude(edges, self.sphere_height).clip(-np.pi / 2, np.pi / 2)
        return float(top), float(bottom)

    def to_pixels(self, points: ArrayLike) -> Array:
        """The photo's (x, y) for points or directions (..., 3) in the level frame."""
        longitude, latitude = direction_to_angles(np.asarray(points) @ self.levelling)
        x = longitude_to_x(longitude, self.width)
        return np.stack([x, latitude_to_y(latitude, self.sphere_height) - self.top], axis=-1)

    def to_directions(self, x: ArrayLike, y: ArrayLike) -> Array:
        """Level unit vectors (..., 3) through the photo's pixels; `x` and `y` broadcast."""
        latitude = y_to_latitude(np.asarray(y) + self.top, self.sphere_height)
        return angles_to_direction(x_to_longitude(x, self.width), latitude) @ self.levelling.T
