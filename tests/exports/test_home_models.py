"""A home's CAD drawings, models and take-off, each read back."""

import csv
import io
import json
import subprocess
from dataclasses import replace

import ezdxf
import ifcopenshell
import ifcopenshell.geom
import ifcopenshell.validate
import numpy as np
import pytest
import shapely
import trimesh
from ifcopenshell.util.element import get_psets
from PIL import Image
from pypdf import PdfReader

from panoplan.errors import ExportError
from panoplan.exports.exporters import export_bytes, export_files
from panoplan.exports.options import ExportOptions
from panoplan.geometry.frame import PhotoFrame
from panoplan.layout.home import HomePhoto
from panoplan.layout.layout import PhotoReference

OPTIONS = ExportOptions()
AREAS = {1: 8, 2: 12, 3: 3, 4: 20.48, 5: 2}


def test_dxf_has_a_storey_to_a_file_with_door_blocks_and_numbered_walls(small_home):
    files = export_files(small_home, "home", ["dxf"], OPTIONS)
    first, second = (ezdxf.read(io.StringIO(data.decode())) for data in files.values())
    assert not first.audit().has_errors

    def rooms(document, layer):
        outlines = document.modelspace().query(f"LWPOLYLINE[layer=='{layer}']")
        return [shapely.Polygon(outline.get_points("xy")) for outline in outlines]

    assert [room.area for room in rooms(first, "ROOM")] == pytest.approx([8, 12, 3])
    assert [room.bounds for room in rooms(second, "ROOM")] == [pytest.approx((0, 0, 5.12, 4))]
    (loose,) = rooms(first, "ROOM-NOT-JOINED")
    assert (loose.area, loose.bounds[0] > 6) == (pytest.approx(2), True)
    doors = first.modelspace().query("INSERT")
    assert [door.dxf.name for door in doors] == ["DOOR_SINGLE", "DOOR_SHUT"]
    swing = next(part for line in doors[0].virtual_entities() for part in line.virtual_entities())
    arc = shapely.LineString([point.vec2 for point in swing.flattening(0.005)])
    assert arc.bounds == pytest.approx((2.12, 0.6, 2.92, 1.4))
    assert arc.distance(shapely.Point(2.12, 0.6)) == pytest.approx(0.8, abs=0.01)
    assert {"R2 Kitchen", "Not joined"} <= {text.dxf.text for text in first.query("TEXT")}
    lengths = {(d.dxf.text, round(d.get_measurement(), 2)) for d in second.query("DIMENSION")}
    assert lengths == {("W1: <> m", 4), ("W2: <> m", 5.12), ("W3: <> m", 4), ("W4: <> m", 5.12)}


def test_csv_takes_off_each_room_and_adds_up(small_home):
    text = export_bytes(small_home, "csv", OPTIONS).decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text)))
    rooms = {int(row["room_id"]): row for row in rows if row["item"] == "room"}
    assert {number: float(row["floor_area_m2"]) for number, row in rooms.items()} == AREAS
    assert (rooms[5]["storey"], rooms[3]["note"]) == ("Not joined", "Not in the totals.")
    keys = ("ceiling_area_m2", "net_wall_area_m2", "skirting_m")
    assert [float(rooms[2][key]) for key in keys] == [12, 32.96, 13.2]
    for key in ("floor_area_m2", *keys):
        total = sum(float(rooms[number][key]) for number in (1, 2, 4, 5))
        assert float(rows[-1][key]) == pytest.approx(total, abs=0.02)
    door = next(row for row in rows if (row["room"], row["item"]) == ("Kitchen", "door"))
    place = [door[key] for key in ("opening", "wall", "from_corner_m", "leads_to", "note")]
    assert place == ["D1", "1", "0.60", "Hall", "single, hinged left, opens in"]


def test_the_technical_pdf_has_every_rooms_plan_tables_and_elevations(small_home):
    pages = PdfReader(io.BytesIO(export_bytes(small_home, "technical.pdf", OPTIONS))).pages
    texts = [page.extract_text() for page in pages]
    assert "Total 42.5 m²" in texts[3]
    assert sum("Elevations from inside, 1:50" in text for text in texts) == 5
    kitchen = "".join(text for text in texts if text.startswith("R2 Kitchen, Ground floor"))
    assert all(text in kitchen for text in ("WN3: Window in W3", "W3: 4.00 m", "0.90 m"))


def test_ifc_has_storeys_spaces_shared_walls_and_doors_that_join_them(small_home):
    data = export_bytes(replace(small_home, north=20), "ifc", OPTIONS)
    model = ifcopenshell.file.from_string(data.decode())
    log = ifcopenshell.validate.json_logger()
    ifcopenshell.validate.validate(model, log)
    assert log.statements == []
    storeys = [(storey.Name, storey.Elevation) for storey in model.by_type("IfcBuildingStorey")]
    assert storeys == [("Ground floor", 0), ("First floor", 2.9), ("Not joined", 0)]
    settings = ifcopenshell.geom.settings()
    settings.set("use-world-coords", True)
    for space, area in zip(model.by_type("IfcSpace"), AREAS.values(), strict=True):
        shape = ifcopenshell.geom.create_shape(settings, space)
        corners = np.reshape(shape.geometry.verts, (-1, 3))
        assert np.ptp(corners, axis=0).prod() == pytest.approx(area * 2.6)
        assert corners[:, 2].min() == pytest.approx(2.9 * (space.LongName == "Bedroom"))
    door = next(door for door in model.by_type("IfcDoor") if door.Tag == "D1")
    wall = door.FillsVoids[0].RelatingOpeningElement.VoidsElements[0].RelatingBuildingElement
    for element in (door, wall):
        joined = {boundary.RelatingSpace.LongName for boundary in element.ProvidesBoundaries}
        assert joined == {"Hall", "Kitchen"}
    assert get_psets(wall)["panoplan"]["Faces"] == "R1 W3, R2 W1"


@pytest.fixture
def painted_home(small_home, tmp_path):
    """Each photo is one colour, with a white tripod. The kitchen has two."""
    colours = {"hall": (200, 0, 0), "kitchen": (0, 200, 0), "second": (0, 0, 200)}

    def painted(photo):
        pixels = np.full((256, 512, 3), colours.get(photo.name, 90), np.uint8)
        pixels[-26:] = 255
        Image.fromarray(pixels).save(path := tmp_path / f"{photo.name}.png")
        return replace(photo, photo=PhotoReference(path), frame=PhotoFrame.whole(512, 256))

    ground, upstairs = small_home.storeys
    hall, kitchen = ground.photos
    photos = hall, replace(kitchen, position=(3.6, 1)), HomePhoto("second", (3.6, 3), 0, 1.5, 2)
    ground = replace(ground, photos=tuple(map(painted, photos)))
    return replace(small_home, storeys=(ground, upstairs))


def colour_at(mesh, x, y, height):
    """Of a flat mesh, whose texture coordinates are linear in position."""
    ones = np.ones((len(mesh.vertices), 1))
    to_texture = np.linalg.lstsq(np.hstack([mesh.vertices, ones]), mesh.visual.uv, rcond=1e-6)[0]
    u, v = np.array([x, height, -y, 1]) @ to_texture
    image = mesh.visual.material.baseColorTexture
    return image.getpixel((int(u * image.width), int((1 - v) * image.height)))


def test_glb_takes_each_surface_from_the_photo_that_sees_it_best(painted_home, repository):
    data = export_bytes(painted_home, "glb", OPTIONS)
    command = ["node", repository / "tests" / "tools" / "validate_gltf.mjs"]
    issues = json.loads(subprocess.run(command, input=data, capture_output=True, check=True).stdout)
    assert issues["numErrors"] == issues["numWarnings"] == 0, issues["messages"]
    meshes = trimesh.load(io.BytesIO(data), "glb", process=False).geometry
    assert {n: meshes[f"room_{n}_floor"].area for n in AREAS} == pytest.approx(AREAS, rel=1e-5)
    assert meshes["room_4_floor"].bounds[:, 1] == pytest.approx([2.9, 2.9])
    assert meshes["room_5_floor"].bounds[0, 0] > 6
    assert b'"name":"Not joined"' in data
    red, green, blue = np.eye(3) * 200
    for name, place, colour in [
        ("room_1_wall_1", (0, 2, 1), red),
        ("room_2_wall_4", (4, 0, 1), green),
        ("room_2_wall_2", (4, 4, 1), blue),
        ("room_2_floor", (4.8, 0.4, 0), green),
        ("room_2_floor", (3.6, 1, 0), blue),  # Under one tripod, from the other photo.
        ("room_2_floor", (3.6, 3, 0), green),
        ("room_1_floor", (1.3, 1, 0), None),
    ]:
        found = colour_at(meshes[name], *place)
        assert min(found) < 170, name  # No white tripod.
        assert colour is None or np.argmax(found) == np.argmax(colour), name
    assert meshes["room_1_thresholds"].area == pytest.approx(0.8 * 0.06, rel=1e-4)
    assert "room_1_wall_3_doors" not in meshes


def test_obj_is_the_same_house(small_home):
    data = export_bytes(small_home, "obj", OPTIONS)
    mesh = trimesh.load(io.BytesIO(data), "obj", process=False, force="mesh")
    upward = mesh.face_normals[:, 1] > 0.99
    assert mesh.area_faces[upward].sum() == pytest.approx(sum(AREAS.values()) + 0.8 * 0.12)
    assert b"\no R5 Closet (Not joined)\n" in data


def test_moved_photos_are_found_in_a_folder_and_each_gets_its_overlay(painted_home, tmp_path):
    expected = export_bytes(painted_home, "glb", OPTIONS)
    (tmp_path / "new" / "deeper").mkdir(parents=True)
    for path in tmp_path.glob("*.png"):
        path.rename(tmp_path / "new" / "deeper" / path.name)
    with pytest.raises(ExportError, match="--image"):
        export_bytes(painted_home, "glb", OPTIONS)
    options = ExportOptions(image=tmp_path / "new")
    assert export_bytes(painted_home, "glb", options) == expected
    ground = replace(painted_home, storeys=painted_home.storeys[:1], loose=())
    names = [path.name for path in export_files(ground, "home", ["png"], options)]
    assert names == ["home.photo-hall.png", "home.photo-kitchen.png", "home.photo-second.png"]


def test_a_wall_that_a_photo_barely_sees_is_textured(painted_home):
    ground = painted_home.storeys[0]
    grazing = replace(ground.photos[0], position=(1e-18, 0.1))
    home = replace(painted_home, storeys=(replace(ground, photos=(grazing,)),), loose=())
    wall = trimesh.load(io.BytesIO(export_bytes(home, "glb", OPTIONS)), "glb", process=False)
    assert colour_at(wall.geometry["room_1_wall_1"], 0, 2, 1) == pytest.approx((200, 0, 0), abs=12)
