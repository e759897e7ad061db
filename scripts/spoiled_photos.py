"""The ways in which editors and uploads spoil a panorama, for the scripts that measure them."""

import io
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from panoplan.geometry.frame import Array, latitude_to_y, pose_rotation
from panoplan.panorama.resample import rotate_panorama, sample_sphere


@dataclass(frozen=True)
class Spoiled:
    pixels: Array
    coverage: str | None = None
    roll_tag: float | None = None

    def jpeg(self) -> bytes:
        tags = f'<x GPano:PoseRollDegrees="{self.roll_tag}"/>' if self.roll_tag else ""
        file = io.BytesIO()
        Image.fromarray(self.pixels).save(file, "JPEG", quality=90, xmp=tags.encode())
        return file.getvalue()


def cropped(pixels: Array, top: float, bottom: float) -> Array:
    """Without so many degrees at each end."""
    height = len(pixels)
    return pixels[round(height * top / 180) : height - round(height * bottom / 180)]


def stretched(band: Array) -> Array:
    return cv2.resize(band, (band.shape[1], band.shape[1] // 2), interpolation=cv2.INTER_CUBIC)


def padded(band: Array, grey: int = 0) -> Array:
    spare = band.shape[1] // 2 - len(band)
    return np.pad(band, ((spare // 2, spare - spare // 2), (0, 0), (0, 0)), constant_values=grey)


def cylinder(pixels: Array, reach: float = 57.52) -> Array:
    """With square pixels, to so many degrees up and down. The default comes out at 2:1."""
    height, width = pixels.shape[:2]
    radius = width / (2 * np.pi)
    rows = round(2 * radius * np.tan(np.radians(reach)))
    y = latitude_to_y(np.arctan(((rows - 1) / 2 - np.arange(rows)) / radius), height)
    across, down = np.meshgrid(np.arange(width, dtype=np.float32), y.astype(np.float32))
    return cv2.remap(pixels, across, down, cv2.INTER_CUBIC)


def turned(pixels: Array, pitch: float, roll: float) -> Array:
    return rotate_panorama(pixels, pose_rotation(pitch, roll).T)


def darkened(pixels: Array, gain: float) -> Array:
    noise = np.random.default_rng(0).normal(0, 1, pixels.shape)
    return (pixels * gain + noise).round().clip(0, 255).astype(np.uint8)


def cube_map(pixels: Array, rows: list[str]) -> Array:
    """Faces by their initials, as `[".u..", "lfrb", ".d.."]` for a cross. A dot is left black."""
    x, z = np.meshgrid(np.linspace(-1, 1, 256), np.linspace(1, -1, 256))
    one = np.ones_like(x)
    rays = {
        "f": (x, one, z), "r": (one, -x, z), "b": (-x, -one, z),
        "l": (-one, x, z), "u": (x, -z, one), "d": (x, z, -one),
    }  # fmt: skip
    faces = {name: sample_sphere(pixels, np.dstack(ray)) for name, ray in rays.items()}
    faces["."] = np.zeros_like(faces["f"])
    return np.vstack([np.hstack([faces[name] for name in row]) for row in rows])


KINDS: dict[str, Callable[[Array], Spoiled]] = {
    "bottom cropped, 360x155": lambda p: Spoiled(cropped(p, 0, 25), "360x155"),
    "bottom cropped, padded": lambda p: Spoiled(padded(cropped(p, 0, 25))),
    "bottom cropped, stretched": lambda p: Spoiled(stretched(cropped(p, 0, 25))),
    "both ends cropped, stretched": lambda p: Spoiled(stretched(cropped(p, 15, 15))),
    "cylinder, 2:1": lambda p: Spoiled(cylinder(p)),
    "cylinder to 50°, 360": lambda p: Spoiled(cylinder(p, 50), "360"),
    "upside down": lambda p: Spoiled(p[::-1, ::-1]),
    "on its side": lambda p: Spoiled(turned(p, 0, 90)),
    "stale 90° tag": lambda p: Spoiled(p, roll_tag=90),
    "stale 180° tag": lambda p: Spoiled(p, roll_tag=180),
    "very dark": lambda p: Spoiled(darkened(p, 0.05)),
    "cube map, cross": lambda p: Spoiled(cube_map(p, [".u..", "lfrb", ".d.."])),
    "cube map, 3×2": lambda p: Spoiled(cube_map(p, ["rlu", "dfb"])),
}
