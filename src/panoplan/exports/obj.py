"""The room as Wavefront OBJ, in the same frame as the GLB, with its material and texture."""

import io
import zipfile

import numpy as np
import trimesh
from PIL import Image
from trimesh.exchange.obj import export_obj

from panoplan.exports.images import png_bytes
from panoplan.exports.options import ExportOptions
from panoplan.exports.photo_pixels import texture_pixels
from panoplan.geometry.frame import Array
from panoplan.layout.layout import Layout
from panoplan.layout.quantities import printable, scale_note
from panoplan.meshes.atlas import bake_atlas
from panoplan.meshes.mesh import COLOURS, Surface, room_surfaces, to_y_up

_SWATCH = 16  # Texels along the side of a plain colour's square.


def write_obj(layout: Layout, options: ExportOptions) -> bytes:
    """The mesh alone. It names the two other files that `write_obj_files` gives."""
    return write_obj_files(layout, options)["obj"]


def write_obj_zip(layout: Layout, options: ExportOptions) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for extension, data in write_obj_files(layout, options).items():
            entry = zipfile.ZipInfo(f"{printable(options.stem)}.{extension}")
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED, 1)
    return stream.getvalue()


def write_obj_files(layout: Layout, options: ExportOptions) -> dict[str, bytes]:
    surfaces, stem = room_surfaces(layout.room), printable(options.stem)
    texture, coordinates = _texture(layout, options, surfaces)
    firsts = np.cumsum([0, *(len(each.points) for each in surfaces[:-1])])
    vertices = to_y_up(np.concatenate([each.vertices for each in surfaces]))
    vertices[:, 1] += layout.room.camera_height
    normals = [np.tile(to_y_up(each.plane.normal), (len(each.points), 1)) for each in surfaces]
    mesh = trimesh.Trimesh(
        vertices,
        np.concatenate([it.triangles + first for it, first in zip(surfaces, firsts, strict=True)]),
        vertex_normals=np.concatenate(normals),
        visual=trimesh.visual.TextureVisuals(
            uv=coordinates * [1, -1] + [0, 1],  # OBJ counts from the bottom.
            material=trimesh.visual.material.SimpleMaterial(name="room"),
        ),
        process=False,
    )
    header = f"panoplan. Metres, Y up. {scale_note(layout, options.units)}"
    text = export_obj(mesh, digits=6, mtl_name=f"{stem}.mtl", header=header)
    # Not trimesh's material, whose texture would be named alike for every room in a folder.
    material = f"newmtl room\nKa 0 0 0\nKd 1 1 1\nKs 0 0 0\nillum 1\nmap_Kd {stem}.texture.png\n"
    return {
        "obj": text.encode(),
        "mtl": material.encode(),
        "texture.png": png_bytes(Image.fromarray(texture)),
    }


def _texture(
    layout: Layout, options: ExportOptions, surfaces: list[Surface]
) -> tuple[Array, Array]:
    """The photo's atlas, if any, above a row of plain colours; and each vertex's place in it."""
    photo = texture_pixels(layout, options)
    atlas = None if photo is None else bake_atlas(layout, surfaces, photo)
    rows, columns = atlas.pixels.shape[:2] if atlas else (0, _SWATCH * len(COLOURS))
    pixels = np.zeros((rows + _SWATCH, columns, 3), np.uint8)
    swatches = np.array(list(COLOURS.values())).repeat(_SWATCH, axis=0)
    pixels[rows:, : len(swatches)] = swatches
    if atlas:
        pixels[:rows] = atlas.pixels
    texels = []
    for each in surfaces:
        if atlas and each.kind != "frame":
            texels.append(atlas.uv(each) * [columns, rows])
        else:
            centre = (list(COLOURS).index(each.kind) + 0.5) * _SWATCH, rows + _SWATCH / 2
            texels.append(np.tile(centre, (len(each.points), 1)))
    return pixels, np.concatenate(texels) / pixels.shape[1::-1]
