"""Fixtures and settings that all tests share."""

import runpy
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from PIL import ExifTags, Image

from panoplan.benchmark.inputs import sample_pixels
from panoplan.geometry.fixtures import Fixture
from panoplan.geometry.room import Leaf, Opening, Room
from panoplan.inference.model_spec import METADATA_KEY, MODEL_FILE, ModelSpec
from panoplan.layout.home import Home, HomePhoto, HomeRoom, LeftOut, Placement, Storey
from panoplan.layout.layout import Layout, Scale
from panoplan.walls.targets import room_evidence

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


def pytest_configure(config):
    """The tests see the browser code as it is now."""
    runpy.run_path(str(config.rootpath / "scripts/bundle.py"))["bundle"]()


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


@pytest.fixture
def record(l_room: Room) -> Layout:
    """The L-shaped room at a measured scale, turned so that no wall lies along an axis."""
    scale = Scale("measured", "camera_height")
    return Layout(l_room.turned(0.4), scale, name="Kitchen", model="fast@00000000")


@pytest.fixture(scope="session")
def make_model(tmp_path_factory, l_room):
    """Makes a model folder that sees `l_room` in every photo, and costs nothing to run."""

    @cache
    def make_model(name: str = "toy") -> Path:
        from onnx import TensorProto, helper, numpy_helper

        truth = room_evidence(l_room, 256)
        lines = {"ceiling": truth.ceiling, "floor": truth.floor}
        values = {key: numpy_helper.from_array(np.float32([line])) for key, line in lines.items()}
        graph = helper.make_graph(
            [helper.make_node("Constant", [], [key], value=values[key]) for key in lines],
            name,
            [helper.make_tensor_value_info("image", TensorProto.UINT8, (1, 32, 64, 3))],
            [helper.make_tensor_value_info(key, TensorProto.FLOAT, (1, 256)) for key in lines],
        )
        model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 18)])
        helper.set_model_props(model, {METADATA_KEY: ModelSpec(name, 64, 32, "polygon").to_json()})
        folder = tmp_path_factory.mktemp(name)
        (folder / MODEL_FILE).write_bytes(model.SerializeToString())
        return folder

    return make_model


@pytest.fixture(scope="session")
def make_photo():
    """Writes a small rendered panorama. Each `variant` is turned differently."""

    def make_photo(path: Path, variant: int = 0, width: int = 512) -> Path:
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(sample_pixels(width, variant)).save(path)
        return path

    return make_photo


@pytest.fixture(scope="session")
def retagged():
    """A JPEG's bytes with an EXIF title, added as a photo manager does: without recoding it."""

    def retagged(data: bytes) -> bytes:
        tags = Image.Exif()
        tags[ExifTags.Base.ImageDescription] = "Five stars"
        block = tags.tobytes()
        return data[:2] + b"\xff\xe1" + (len(block) + 2).to_bytes(2, "big") + block + data[2:]

    return retagged


@pytest.fixture(scope="session")
def small_home() -> Home:
    """Two storeys and a loose closet. Door 1 joins the hall and the kitchen, through 12 cm."""
    scale = Scale("measured", "camera_height")

    def room(number, name, kind, left, bottom, right, top, *openings, fixtures=()):
        corners = np.array([(left, bottom), (left, top), (right, top), (right, bottom)])
        shape = Room(corners, 1.5, 2.6, openings, fixtures=fixtures)
        return HomeRoom(shape, scale, name=name, type=kind, id=number, model="fast@00000000")

    leaf = Leaf("single", "start", "in")
    stairs = (Fixture("stairs", (0.5, 2.75), 1.0, 2.5, 0.0),)
    hall_doors = (
        Opening("door", 2, 2.6, 3.4, 0, 2.05, leaf.from_behind(), id=1),
        Opening("door", 3, 0.5, 1.4, 0, 2.05, id=2),
    )
    kitchen_holes = (
        Opening("door", 0, 0.6, 1.4, 0, 2.05, leaf, id=1),
        Opening("window", 2, 1.0, 2.5, 0.9, 2.1, id=3),
    )
    ground = Storey(
        "Ground floor",
        (
            room(1, "Hall", "hall", 0, 0, 2, 4, *hall_doors, fixtures=stairs),
            room(2, "Kitchen", "kitchen", 2.12, 0, 5.12, 4, *kitchen_holes),
            room(3, "Balcony", "balcony", 2.12, 4.3, 5.12, 5.3),
        ),
        (HomePhoto("hall", (1.3, 1.0), 30, 1.5, 1), HomePhoto("kitchen", (3.5, 2), 200, 1.5, 2)),
    )
    upstairs = Storey(
        "First floor",
        (room(4, "Bedroom", "bedroom", 0, 0, 5.12, 4),),
        (HomePhoto("bedroom", (3, 2), 90, 1.4, 4),),
        elevation=2.9,
    )
    closet = Storey(
        "Not joined",
        (room(5, "Closet", "closet", -0.5, -1, 0.5, 1),),
        (HomePhoto("closet", (0, 0), 0, 1.5, 5),),
        placements=(Placement("closet", "hall", (-1.5, -1.0), 60, 0.4),),
        advice="Take a photo in the doorway of Closet, with the door open.",
    )
    left_out = (LeftOut("garden", "not_a_room", "This is no room."),)
    return Home((ground, upstairs), (closet,), left_out, 1.5, scale, entrance=2)
