"""Small datasets in each real folder layout, written without the code that reads them."""

import json
import math
from pathlib import Path

from PIL import Image

BOX = [(-2, -2), (-2, 3), (2.5, 3), (2.5, -2)]
L_SHAPE = [(-2, -1.5), (-2, 2.5), (1, 2.5), (1, 1), (3, 1), (3, -1.5)]
SLANTED = [(-2, -2), (-2, 3), (1, 3), (2.5, 1.5), (2.5, -2)]
CROSSED = [(-2, -2), (2, 2), (-2, 2), (2.5, -2)]
BESIDE_CAMERA = [(1, 1), (1, 3), (3, 3), (3, 1)]

# As (x, ceiling y, floor y). The corner at 713 is hidden.
WALK = [
    (158, 186, 329),
    (353, 185, 330),
    (594, 154, 363),
    (713, 100, 415),
    (692, 77, 438),
    (965, 150, 367),
]


def write(path: Path, content) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    return path


def photo(path: Path, width: int = 1024) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("L", (width, width // 2), 128).save(path)
    return path


def walk_of(polygon, camera=1.6, height=2.8, width=1024):
    def row(z, distance):
        return (0.5 - math.atan2(z, distance) / math.pi) * width / 2 - 0.5

    return [
        (
            (math.atan2(x, y) / math.tau + 0.5) * width - 0.5,
            row(height - camera, math.hypot(x, y)),
            row(-camera, math.hypot(x, y)),
        )
        for x, y in polygon
    ]


def corner_lines(walk) -> str:
    return "".join(f"{x} {ceiling}\n{x} {floor}\n" for x, ceiling, floor in walk)


def label_cor(folder: Path, name: str, walk, width: int | None = 1024) -> Path:
    if width:
        photo(folder / "img" / f"{name}.png", width)
    return write(folder / "label_cor" / f"{name}.txt", corner_lines(walk))


def matterport_label(polygon, height=2.8, y=0.0) -> dict:
    count = len(polygon)
    return {
        "cameraHeight": 1.6,
        "layoutHeight": height,
        "layoutPoints": {
            "num": count,
            "points": [{"xyz": [x, y, -ahead], "coords": [0, 0], "id": 0} for x, ahead in polygon],
        },
        "layoutWalls": {
            "num": count,
            "walls": [{"pointsIdx": [i, (i + 1) % count], "id": 0} for i in range(count)],
        },
        "layoutObj2ds": {"num": 0, "obj2ds": []},
        "panoId": "nothing",
    }


def structured3d_room(root: Path, scene: int, room: int, walk, camera_mm=1600) -> Path:
    folder = root / f"scene_{scene:05}" / "2D_rendering" / str(room) / "panorama"
    write(folder / "layout.txt", corner_lines(walk))
    write(folder / "camera_xyz.txt", f"-1200.5 340.25 {camera_mm}\n")
    photo(folder / "full" / "rgb_rawlight.png", 64)
    return folder


def zind_layout(polygon) -> dict:
    """From metres at a 1.6 m camera to ZInD's mirrored camera heights."""
    vertices = [[-x / 1.6, y / 1.6] for x, y in polygon]
    return {"vertices": vertices, "doors": [], "windows": [], "openings": []}


def zind_record(number: int, polygon, **fields) -> dict:
    return {
        "image_path": f"panos/floor_01_partial_room_01_pano_{number}.jpg",
        "checksum": "0" * 32,
        "label": "kitchen",
        "floor_number": 1,
        "camera_height": 1,
        "ceiling_height": 1.75,
        "is_primary": True,
        "is_inside": True,
        "is_ceiling_flat": True,
        "layout_raw": zind_layout(polygon),
        "floor_plan_transformation": {"translation": [1.1, -1.0], "rotation": 179.7, "scale": 0.4},
        **fields,
    }


def zind_home(root: Path, home: str, records: dict[int, dict], scale=4.0, photos=True) -> Path:
    for number in records if photos else ():
        photo(root / home / "panos" / f"floor_01_partial_room_01_pano_{number}.jpg", 64)
    panoramas = {f"pano_{number}": record for number, record in records.items()}
    document = {
        "merger": {"floor_01": {"complete_room_01": {"partial_room_01": panoramas}}},
        "scale_meters_per_coordinate": {"floor_01": scale},
        "redraw": {},
    }
    return write(root / home / "zind_data.json", document)


def zind_tree(root: Path) -> Path:
    """A training home, and a test home with one room for each rule of ZInD-simple."""
    zind_home(root, "0000", {1: zind_record(1, BOX)})
    near_wall = [(-0.005, -2), (-0.005, 3), (2.5, 3), (2.5, -2)]
    records = {
        1: zind_record(1, BOX, layout_visible=zind_layout(L_SHAPE[::-1])),
        2: zind_record(2, L_SHAPE, is_primary=False, is_inside=False, is_ceiling_flat=False),
        3: zind_record(3, SLANTED),
        4: zind_record(4, BESIDE_CAMERA, is_inside=False, layout_visible=zind_layout(BOX)),
        5: zind_record(5, near_wall),
        6: zind_record(6, CROSSED),
        7: zind_record(7, BOX, layout_raw=None),
        8: zind_record(8, BOX, image_path="panos/absent_pano_8.jpg"),
    }
    zind_home(root, "0001", records)
    write(root / "zind_partition.json", {"train": ["0000"], "val": [], "test": ["0001"]})
    # The keys' rooms differ from the photos', as only the home and the panorama's number count.
    simple = {f"0001_floor_01_complete_room_09_partial_room_07_pano_{n}": n != 3 for n in records}
    write(root / "room_shape_simplicity_labels.json", simple)
    return root
