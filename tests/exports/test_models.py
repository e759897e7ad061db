"""GLB, OBJ and IFC, each read back."""

import io
import json
import subprocess
import zipfile
from dataclasses import replace

import ifcopenshell
import ifcopenshell.geom
import ifcopenshell.validate
import numpy as np
import pytest
import shapely
import trimesh
from ifcopenshell.util.element import get_psets
from ifcopenshell.util.unit import calculate_unit_scale
from PIL import Image

from panoplan.exports.exporters import export_bytes
from panoplan.exports.options import ExportOptions
from panoplan.exports.saving import save_formats
from panoplan.geometry.room import Opening
from panoplan.meshes.mesh import room_surfaces

OPTIONS = ExportOptions()


def load_glb(data):
    return trimesh.load(io.BytesIO(data), "glb", process=False).geometry


def from_camera(points):
    """From Y up with the floor at zero, to the layout's frame."""
    return np.stack([points[:, 0], -points[:, 2], points[:, 1] - 1.5], axis=-1)


def texture_samples(mesh, count=150):
    """Points on a mesh in the layout's frame, and the colour at each."""
    rng = np.random.default_rng(0)
    faces = mesh.faces[rng.choice(len(mesh.faces), count, p=mesh.area_faces / mesh.area)]
    weights = rng.dirichlet([1, 1, 1], count)[..., None]
    u, v = (mesh.visual.uv[faces] * weights).sum(axis=1).T
    material = mesh.visual.material
    image = np.asarray(getattr(material, "baseColorTexture", None) or material.image)
    colours = image[((1 - v) * image.shape[0]).astype(int), (u * image.shape[1]).astype(int)]
    return from_camera((mesh.vertices[faces] * weights).sum(axis=1)), colours[:, :3].astype(float)


def colour_errors(points, colours):
    expected = 128 + 100 * points / np.linalg.norm(points, axis=1, keepdims=True)
    return np.abs(colours - expected).max(axis=1)


def test_surfaces_close_the_room_except_at_passages_and_open_edges(awkward_room):
    overlapping = Opening("window", 0, 1.5, 2.5, 1.0, 2.6)
    room = replace(awkward_room, openings=(*awkward_room.openings, overlapping))
    meshes = [trimesh.Trimesh(it.vertices, it.triangles) for it in room_surfaces(room)]
    shell = 2 * room.area + room.perimeter * 2.6
    assert sum(mesh.area for mesh in meshes) == pytest.approx(shell - 0.9 * 2.6 - 1.14 * 2.07)


def test_glb_is_the_room_y_up_in_metres_and_faces_inward(record):
    data = export_bytes(record, "glb", OPTIONS)
    meshes = load_glb(data)
    whole = trimesh.util.concatenate(
        [trimesh.Trimesh(it.vertices, it.faces) for it in meshes.values()]
    )
    assert whole.bounds[:, 1].tolist() == [0, np.float32(2.6)]
    assert whole.volume == pytest.approx(-44.2, rel=1e-5)
    floor = shapely.union_all(
        shapely.polygons(from_camera(meshes["floor"].vertices)[meshes["floor"].faces, :2])
    )
    assert (floor ^ record.room.shape).area < 1e-4
    assert meshes["wall_1_doors"].area == pytest.approx(0.84 * 2.02, rel=1e-4)
    assert meshes["wall_6_windows"].bounds[:, 1] == pytest.approx([0.93, 2.07])
    assert not any(mesh.visual.material.doubleSided for mesh in meshes.values())


def test_glb_shows_each_point_in_the_photos_colour(record, photographed, frame):
    meshes = load_glb(export_bytes(photographed(record, frame), "glb", OPTIONS))
    for name in ("floor", "ceiling", "wall_1", "wall_3", "wall_6", "wall_6_windows"):
        points, colours = texture_samples(meshes[name])
        rows = frame.to_pixels(points)[:, 1]
        inside = (rows > 8) & (rows < frame.height - 8)
        is_clear_of_tripod = np.hypot(*points[:, :2].T) > 0.9
        inside &= is_clear_of_tripod
        assert inside.sum() > 40
        assert colour_errors(points, colours)[inside].max() < 9, name
        cropped_off = ((rows < -8) | (rows > frame.height + 8)) & is_clear_of_tripod
        assert not cropped_off.any() or np.ptp(colours[cropped_off], axis=0).max() < 12


def test_hidden_walls_and_floor_are_plain(record, photographed, awkward_room):
    meshes = load_glb(
        export_bytes(photographed(replace(record, room=awkward_room)), "glb", OPTIONS)
    )
    assert not awkward_room.walls[8].seen
    assert texture_samples(meshes["wall_9"])[1].std(axis=0).max() < 3
    points, colours = texture_samples(meshes["floor"], 4000)
    hidden = points[:, 1] > -0.3 * points[:, 0] / 2.2 + 0.1
    hidden &= points[:, 0] > 2.3
    assert hidden.any()
    assert colour_errors(points, colours)[hidden].min() > 40


def test_no_tripod_is_left_on_the_floor(record, photographed):
    record = photographed(record)
    pixels = np.array(Image.open(record.photo.path))
    pixels[-26:] = 255, 0, 255  # Within 18° of straight down.
    options = ExportOptions(image=pixels, allow_changed_photo=True)
    points, colours = texture_samples(load_glb(export_bytes(record, "glb", options))["floor"], 2000)
    assert (np.hypot(*points[:, :2].T) < 0.4).sum() > 20
    assert colour_errors(points, colours).max() < 25


def test_glb_passes_the_khronos_validator(record, photographed, awkward_room, repository):
    record = photographed(replace(record, room=awkward_room.turned(1.0), name="Кухня"))
    for with_photo in (True, False):
        data = export_bytes(record, "glb", ExportOptions(with_photo=with_photo))
        assert (b"image/jpeg" in data) == with_photo
        command = ["node", repository / "tests" / "tools" / "validate_gltf.mjs"]
        run = subprocess.run(command, input=data, capture_output=True, check=False)
        assert run.returncode == 0, f"run `npm install` in tests/tools: {run.stderr.decode()}"
        issues = json.loads(run.stdout)
        assert issues["numErrors"] == issues["numWarnings"] == 0, issues["messages"]


def test_obj_is_the_same_textured_room(record, photographed, tmp_path):
    record = photographed(record)
    paths = save_formats(record, tmp_path / "out" / "my room", ["obj", "obj.zip"], OPTIONS)
    mesh = trimesh.load(paths[0], process=False)
    assert mesh.volume == pytest.approx(-44.2, rel=1e-5)
    assert mesh.bounds[:, 1].tolist() == [0, 2.6]
    # All but the openings' frames, which are plain.
    assert np.quantile(colour_errors(*texture_samples(mesh, 600)), 0.95) < 4
    with zipfile.ZipFile(paths[3]) as archive:
        assert archive.namelist() == ["my room.obj", "my room.mtl", "my room.texture.png"]
        assert archive.read("my room.obj") == paths[0].read_bytes()


def ifc_mesh(product):
    settings = ifcopenshell.geom.settings()
    settings.set("use-world-coords", True)
    shape = ifcopenshell.geom.create_shape(settings, product)
    vertices, faces = shape.geometry.verts, shape.geometry.faces
    return trimesh.Trimesh(np.reshape(vertices, (-1, 3)), np.reshape(faces, (-1, 3)))


def test_ifc_has_the_space_a_slab_and_walls_with_their_openings_cut(record, l_room):
    model = ifcopenshell.file.from_string(export_bytes(record, "ifc", OPTIONS).decode())
    assert (model.schema, calculate_unit_scale(model)) == ("IFC4", 1)
    kinds = ("IfcSpace", "IfcSlab", "IfcWall", "IfcOpeningElement", "IfcDoor", "IfcWindow")
    assert [len(model.by_type(kind)) for kind in kinds] == [1, 1, 6, 2, 1, 1]
    (space,) = model.by_type("IfcSpace")
    mesh = ifc_mesh(space)
    assert mesh.volume == pytest.approx(44.2)
    corners = {tuple(point) for point in mesh.vertices[:, :2].round(4).tolist()}
    assert corners == {tuple(point) for point in l_room.floor_polygon.tolist()}
    amounts = get_psets(space)["Qto_SpaceBaseQuantities"]
    keys = ("NetFloorArea", "GrossPerimeter", "NetPerimeter", "NetWallArea")
    assert [amounts[key] for key in keys] == pytest.approx([17, 18, 17.1, 43.155])
    volume = sum(ifc_mesh(wall).volume for wall in model.by_type("IfcWall"))
    assert volume == pytest.approx((18.48 * 2.6 - 3.645) * 0.12, rel=1e-3)
    assert ifc_mesh(model.by_type("IfcDoor")[0]).bounds[:, 1] == pytest.approx([-1.0, -0.1])


@pytest.mark.filterwarnings("ignore")  # The rule checker's own deprecations.
def test_ifc_validates(record, awkward_room):
    record = replace(record, room=awkward_room, name="Кухня 'x' \\", confidence=0.8)
    model = ifcopenshell.file.from_string(export_bytes(record, "ifc", OPTIONS).decode())
    log = ifcopenshell.validate.json_logger()
    ifcopenshell.validate.validate(model, log, express_rules=True)
    assert log.statements == []
    assert model.by_type("IfcSpace")[0].Name == record.name
    assert len(model.by_type("IfcWall")) == 14  # The open edge has none.
