"""Fixtures and settings that all tests share."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

from panoplan.geometry.room import Opening, Room

# The same few examples on every run, with no clock: a failure is the code's, never the machine's.
settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=30,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def repository() -> Path:
    return Path(__file__).resolve().parents[1]


@pytest.fixture
def rng() -> np.random.Generator:
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def l_room() -> Room:
    """17 m², 2.6 m high, with a door and a window. No turn or mirror maps it onto itself."""
    corners = [(-2, -1.5), (-2, 2.5), (1, 2.5), (1, 1), (3, 1), (3, -1.5)]
    openings = (Opening("door", 0, 0.5, 1.4, 0.0, 2.05), Opening("window", 5, 1.0, 2.5, 0.9, 2.1))
    return Room(np.array(corners), camera_height=1.5, room_height=2.6, openings=openings)
