"""Layouts and photos whose right answers are known."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from panoplan.geometry.frame import PhotoFrame, pose_rotation
from panoplan.geometry.room import Opening, Room
from panoplan.layout.layout import Layout, PhotoReference


@pytest.fixture
def awkward_room() -> Room:
    """Fifteen corners: steps of 15 to 30 cm, a slanted wall, a hidden one, and every marking."""
    corners = [
        *[(-3, -2), (-3, 1.5), (-2.75, 1.5), (-2.75, 1.8), (-2.5, 1.8), (-2.5, 2.6), (1, 2.6)],
        *[(2.2, 1.4), (2.2, -0.3), (4.5, -0.3), (4.5, -1.2), (1.5, -1.2), (1.5, -1.35)],
        *[(1.2, -1.35), (1.2, -2)],
    ]
    openings = (
        Opening("door", 0, 0.3, 1.9, 0, 2.05),
        Opening("window", 6, 0.3, 1.4, 0.9, 2.1),
        Opening("passage", 14, 1.0, 2.2, 0, 2.1),
    )
    return Room(np.array(corners), 1.5, 2.6, openings, frozenset({9}), frozenset({7}))


@pytest.fixture(
    params=[
        PhotoFrame.whole(768, 384),
        PhotoFrame(768, 384, 384, 0, pose_rotation(17, -121)),
        PhotoFrame(768, 256, 384, 48, pose_rotation(6, 4)),
    ],
    ids=["level", "tilted", "cropped"],
)
def frame(request: pytest.FixtureRequest) -> PhotoFrame:
    return request.param


@pytest.fixture
def photographed(tmp_path: Path) -> Callable[..., Layout]:
    """Gives a record a photo in which each pixel's colour is 128 + 100 × its level direction."""

    def attach(record: Layout, frame: PhotoFrame | None = None) -> Layout:
        frame = frame or PhotoFrame.whole(512, 256)
        directions = frame.to_directions(np.arange(frame.width), np.arange(frame.height)[:, None])
        path, tags = tmp_path / "photo.png", Image.Exif()
        tags[0x8825] = {27: b"GPS-SECRET"}
        pixels = (128 + 100 * directions).round().astype(np.uint8)
        Image.fromarray(pixels).save(path, exif=tags, compress_level=1)
        photo = PhotoReference(path, hashlib.sha256(path.read_bytes()).hexdigest())
        return replace(record, frame=frame, photo=photo)

    return attach
