"""Structured3D: `scene_NNNNN/2D_rendering/<room>/panorama/layout.txt`."""

import re
from collections.abc import Iterator
from pathlib import Path

from panoplan.datasets.corner_list import (
    GRID_WIDTH,
    read_corners,
    read_numbers,
    room_from_corners,
)
from panoplan.datasets.folders import find_nearby, whole_frame
from panoplan.datasets.sample import (
    LABEL_LIMIT_BYTES,
    TRUE_SCALE,
    Entry,
    Sample,
    Selection,
    attempt,
    dropped,
)
from panoplan.errors import DatasetError
from panoplan.layout.layout import Layout, PhotoReference
from panoplan.system.files import read_text
from panoplan.system.folders import walk

RENDERINGS = "2D_rendering"
FURNISHINGS = ("full", "simple", "empty")

_SCENE = re.compile(r"scene_([0-9]{1,9})")
_ERRATUM = re.compile(r"scene_([0-9]+)(?:_room_([0-9]+))?")
_SCENES = {"train": range(3000), "val": range(3000, 3250), "test": range(3250, 3500)}
# The whole scenes and the test rooms that the errata list, for copies that lack that file.
_KNOWN_ERRATA = frozenset(
    [f"scene_{scene:05}" for scene in (1155, 1192, 1714, 1816, 1852, 3398)]
    + ["scene_01778_858455", "scene_03327_315045", "scene_03376_800900"]
    + ["scene_03399_337", "scene_03478_2193"]
)


def split_of(name: str) -> str | None:
    """The split of a scene, or of a sample named after it."""
    scene = _SCENE.match(name)
    return next((key for key, it in _SCENES.items() if scene and int(scene[1]) in it), None)


def read_structured3d(root: Path, selection: Selection) -> Iterator[Entry]:
    errata = _errata(root)
    for scene, subfolders, _ in walk(root):
        if RENDERINGS not in subfolders:
            continue
        subfolders.clear()
        if selection.splits and split_of(scene.name) not in selection.splits:
            continue
        _, rooms, _ = next(walk(scene / RENDERINGS), (scene, [], []))
        for room in rooms:
            name, folder = f"{scene.name}_{room}", scene / RENDERINGS / room / "panorama"
            if scene.name in errata or name in errata:
                yield dropped(name, "errata", "the dataset's errata list it as invalid")
            elif folder.is_dir():
                yield attempt(name, _read_sample, name, folder, selection)


def _errata(root: Path) -> frozenset[str]:
    file = find_nearby(root, "metadata/errata.txt")
    lines = read_text(file, LABEL_LIMIT_BYTES, DatasetError).splitlines() if file else []
    listed = (each for line in lines for each in _ERRATUM.findall(line.partition("#")[0]))
    return _KNOWN_ERRATA | {f"scene_{scene}_{room}".rstrip("_") for scene, room in listed}


def _read_sample(name: str, folder: Path, selection: Selection) -> Sample:
    photo = folder / (selection.layout or "full") / "rgb_rawlight.png"
    image = photo if photo.is_file() else None
    frame = whole_frame(image)
    corners = read_corners(folder / "layout.txt", frame, selection.label_width or GRID_WIDTH)
    try:
        camera = read_numbers(folder / "camera_xyz.txt", 3)
    except DatasetError as error:
        raise DatasetError(error.code, f"camera_xyz.txt: {error.message}") from error
    if len(camera) != 1 or not 100 <= camera[0, 2] <= 10_000:
        message = "camera_xyz.txt should hold one position, 100 to 10,000 mm above the floor"
        raise DatasetError("bad_label", message)
    room = room_from_corners(corners, camera[0, 2] / 1000)
    tags = ("empty",) if selection.layout == "empty" else ()
    layout = Layout(room, TRUE_SCALE, frame, PhotoReference(image), tags=tags)
    return Sample(name, layout, corner_pixels=corners)
