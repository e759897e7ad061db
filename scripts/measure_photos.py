"""Measure levelling and refusals on a folder of level panoramas, such as `panoplan synth` makes.

Usage: python scripts/measure_photos.py FOLDER
"""

import sys
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from panoplan.errors import PhotoError
from panoplan.geometry.frame import Array, plan_longitude, pose_rotation, wrap_angle, yaw_rotation
from panoplan.panorama.levelling import level
from panoplan.panorama.loading import load_photo
from panoplan.panorama.resample import rotate_panorama, sample_sphere


def is_refused(pixels: Array) -> bool:
    try:
        load_photo(cv2.imencode(".jpg", pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 70])[1].data)
    except PhotoError:
        return True
    return False


def ordinary_photo(pixels: Array, rng: np.random.Generator) -> Array:
    x, z = np.meshgrid(np.arange(-512, 512), np.arange(256, -256, -1))
    focal_length = 512 / np.tan(np.radians(rng.uniform(60, 115) / 2))
    rays = np.dstack([x, np.full(x.shape, focal_length), z])
    pose = yaw_rotation(rng.uniform(-np.pi, np.pi)) @ pose_rotation(rng.uniform(-15, 15), 0)
    return sample_sphere(pixels, rays @ pose.T)


def measure(path: Path, rng: np.random.Generator) -> dict[str, float | bool]:
    photo = load_photo(path)
    as_it_is = level(photo)
    turn = yaw_rotation(rng.uniform(-np.pi, np.pi))
    rotation = pose_rotation(*rng.uniform(-30, 30, 2)).T @ turn
    capped = np.pad(photo.pixels[60:-75], ((60, 75), (0, 0), (0, 0)))
    tilted = rotate_panorama(capped, rotation)
    found = level(load_photo(tilted, check=False))
    results: dict[str, float | bool] = {
        "tilt error": np.degrees(np.arccos(min(1, found.rotation[2] @ rotation[:, 2]))),
        "left exactly as it is": np.array_equal(as_it_is.rotation, np.eye(3)),
        "tilted panorama refused": is_refused(tilted),
        "ordinary 2:1 photo refused": is_refused(ordinary_photo(photo.pixels, rng)),
        "half turn refused": is_refused(photo.pixels[128:384, :512]),
    }
    if found.yaw is not None and as_it_is.yaw is not None:
        change = wrap_angle(found.yaw - as_it_is.yaw - plan_longitude(turn[:, 1]), np.pi / 2)
        results["yaw change"] = abs(np.degrees(change))
    return results


def main(folder: Path) -> None:
    rng = np.random.default_rng(0)
    columns = defaultdict(list)
    for path in sorted(folder.rglob("*.jpg")):
        for name, value in measure(path, rng).items():
            columns[name].append(value)
    for name, values in columns.items():
        if isinstance(values[0], bool):
            print(f"{name}: {sum(values)} of {len(values)}")
        else:
            median, high, worst = np.percentile(values, [50, 90, 100])
            print(f"{name}: median {median:.2f}°, 90% under {high:.2f}°, worst {worst:.2f}°")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
