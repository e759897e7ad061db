"""A home as Wavefront OBJ, in the same frame as the GLB, with its material and texture."""

import io

import numpy as np
from PIL import Image

from panoplan.drawing.captions import NOT_JOINED, description, home_name, numbered_name
from panoplan.exports.archive import zip_bytes
from panoplan.exports.images import png_bytes
from panoplan.exports.options import ExportOptions
from panoplan.exports.textures import textured_meshes
from panoplan.geometry.frame import Array
from panoplan.layout.home import Home
from panoplan.layout.quantities import printable
from panoplan.meshes.atlas import Atlas
from panoplan.meshes.mesh import COLOURS, PLAIN_KINDS, Surface, joined_y_up

_SWATCH = 16  # Texels along the side of a plain colour's square.


def write_obj(home: Home, options: ExportOptions) -> bytes:
    """The mesh alone, an object to a room. It names the two other files of `write_obj_files`."""
    meshes, atlas = textured_meshes(home, options)
    text = io.StringIO()
    for comment in ("panoplan. Metres, Y up.", home_name(home), description(home, options.units)):
        text.write(f"# {_one_line(comment)}\n" * bool(comment))
    text.write(f"mtllib {printable(options.stem)}.mtl\n")
    first = 1
    for mesh in meshes:
        name = (numbered_name(home, mesh.room) or "Room") + f" ({NOT_JOINED})" * mesh.is_loose
        positions, normals, triangles = joined_y_up(mesh.surfaces)
        coordinates = np.concatenate([_coordinates(atlas, surface) for surface in mesh.surfaces])
        text.write(f"o {_one_line(name)}\nusemtl room\n")
        np.savetxt(text, positions, "v %.6f %.6f %.6f")
        np.savetxt(text, coordinates, "vt %.6f %.6f")
        np.savetxt(text, normals, "vn %.6f %.6f %.6f")
        np.savetxt(text, (triangles + first).repeat(3, axis=1), "f" + " %d/%d/%d" * 3)
        first += len(positions)
    return text.getvalue().encode()


def write_obj_zip(home: Home, options: ExportOptions) -> bytes:
    files = write_obj_files(home, options)
    return zip_bytes({f"{printable(options.stem)}.{end}": data for end, data in files.items()})


def write_obj_files(home: Home, options: ExportOptions) -> dict[str, bytes]:
    texture = f"{printable(options.stem)}.texture.png"
    material = f"newmtl room\nKa 0 0 0\nKd 1 1 1\nKs 0 0 0\nillum 1\nmap_Kd {texture}\n"
    atlas = textured_meshes(home, options)[1]
    return {
        "obj": write_obj(home, options),
        "mtl": material.encode(),
        "texture.png": options.shared("texture", lambda: png_bytes(_texture(atlas))),
    }


def _one_line(text: str) -> str:
    """A backslash would join the next line to it, and some readers obey `mtllib` anywhere."""
    return text.replace("\\", "/").replace("mtllib", "mtl lib").replace("usemtl", "use mtl")


def _atlas_size(atlas: Atlas | None) -> tuple[int, int]:
    return atlas.pixels.shape[:2] if atlas else (0, _SWATCH * len(COLOURS))


def _texture(atlas: Atlas | None) -> Image.Image:
    """The photos' atlas, if any, above a row of plain colours."""
    rows, columns = _atlas_size(atlas)
    pixels = np.zeros((rows + _SWATCH, columns, 3), np.uint8)
    swatches = np.array(list(COLOURS.values())).repeat(_SWATCH, axis=0)
    pixels[rows:, : len(swatches)] = swatches
    if atlas:
        pixels[:rows] = atlas.pixels
    return Image.fromarray(pixels)


def _coordinates(atlas: Atlas | None, surface: Surface) -> Array:
    """Each vertex's place in the texture, counted from the bottom."""
    rows, columns = _atlas_size(atlas)
    if atlas and surface.kind not in PLAIN_KINDS:
        texels = atlas.uv(surface) * [columns, rows]
    else:
        centre = (list(COLOURS).index(surface.kind) + 0.5) * _SWATCH, rows + _SWATCH / 2
        texels = np.tile(centre, (len(surface.points), 1))
    return texels / [columns, rows + _SWATCH] * [1, -1] + [0, 1]
