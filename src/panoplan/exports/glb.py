"""A home as binary glTF: Y up, metres, the lowest floor at zero."""

import numpy as np
import pygltflib as gltf

from panoplan.drawing.captions import (
    home_cautions,
    home_name,
    home_scale_note,
    numbered_name,
    part_name,
    warning_codes,
)
from panoplan.exports.images import jpeg_bytes
from panoplan.exports.options import ExportOptions
from panoplan.exports.textures import textured_meshes
from panoplan.geometry.frame import Array
from panoplan.layout.home import Home
from panoplan.layout.spreading import is_lone_room
from panoplan.meshes.atlas import Atlas
from panoplan.meshes.mesh import COLOURS, PLAIN_KINDS, Surface, SurfaceKind, joined_y_up

_UNLIT = "KHR_materials_unlit"


def write_glb(home: Home, options: ExportOptions) -> bytes:
    """Storeys hold rooms, and rooms their surfaces. A lone room's surfaces are at the top."""
    meshes, atlas = textured_meshes(home, options)
    file = _Builder(atlas)
    facts = {
        "scale": home_scale_note(home, options.units),
        "warnings": home_cautions(home),
        "warning_codes": warning_codes(home),
    }
    file.model.asset = gltf.Asset(generator="panoplan", extras=facts)
    if is_lone_room(home):
        top = file.add_surfaces(meshes[0].surfaces, "")
    else:
        rooms = {}
        for mesh in meshes:
            room = mesh.room
            surfaces = file.add_surfaces(mesh.surfaces, f"room_{room.id}_")
            extras = {"room": room.id, "area": round(room.area, 3), "joined": not mesh.is_loose}
            rooms[room.id] = file.add_group(numbered_name(home, room), surfaces, extras)
        top = [
            file.add_group(part_name(home, part), [rooms[room.id] for room in part.rooms], {})
            for part in home.parts
            if part.rooms
        ]
    name = home_name(home) or ("Room" if is_lone_room(home) else "Home")
    file.model.scenes.append(gltf.Scene(name=name, nodes=top))
    return file.to_bytes()


class _Builder:
    """A glTF model and its one buffer. The `add_` methods return the new item's index."""

    def __init__(self, atlas: Atlas | None) -> None:
        self.model = gltf.GLTF2(scene=0)
        self._blob = bytearray()
        self._materials: dict[SurfaceKind | None, int] = {}
        self._atlas = atlas
        if atlas:
            self._add_texture(jpeg_bytes(atlas.pixels))

    def add_group(self, name: str, children: list[int], extras: dict[str, float]) -> int:
        self.model.nodes.append(gltf.Node(name=name, children=children, extras=extras))
        return len(self.model.nodes) - 1

    def add_surfaces(self, surfaces: list[Surface], prefix: str) -> list[int]:
        """A node for each name among them."""
        first = len(self.model.nodes)
        for name in dict.fromkeys(surface.name for surface in surfaces):
            primitive = self._primitive([surface for surface in surfaces if surface.name == name])
            self.model.nodes.append(gltf.Node(name=prefix + name, mesh=len(self.model.meshes)))
            self.model.meshes.append(gltf.Mesh(name=prefix + name, primitives=[primitive]))
        return list(range(first, len(self.model.nodes)))

    def _primitive(self, surfaces: list[Surface]) -> gltf.Primitive:
        positions, normals, triangles = joined_y_up(surfaces)
        attributes = gltf.Attributes(
            POSITION=self._add_vectors(positions), NORMAL=self._add_vectors(normals)
        )
        kind = surfaces[0].kind
        atlas = None if kind in PLAIN_KINDS else self._atlas
        if atlas:
            attributes.TEXCOORD_0 = self._add_vectors(np.concatenate(list(map(atlas.uv, surfaces))))
        return gltf.Primitive(
            attributes=attributes,
            indices=self._add_indices(triangles),
            material=self._material(None if atlas else kind),
        )

    def _add_texture(self, jpeg: bytes) -> None:
        edge = gltf.CLAMP_TO_EDGE
        self.model.images = [gltf.Image(mimeType="image/jpeg", bufferView=self._add_view(jpeg))]
        self.model.samplers = [gltf.Sampler(wrapS=edge, wrapT=edge)]
        self.model.textures = [gltf.Texture(source=0, sampler=0)]
        self.model.extensionsUsed = [_UNLIT]

    def _add_vectors(self, vectors: Array) -> int:
        values = vectors.astype("<f4")
        accessor = gltf.Accessor(
            bufferView=self._add_view(values.tobytes(), gltf.ARRAY_BUFFER),
            componentType=gltf.FLOAT,
            count=len(values),
            type=f"VEC{values.shape[1]}",
            min=values.min(axis=0).tolist(),
            max=values.max(axis=0).tolist(),
        )
        self.model.accessors.append(accessor)
        return len(self.model.accessors) - 1

    def _add_indices(self, triangles: Array) -> int:
        accessor = gltf.Accessor(
            bufferView=self._add_view(triangles.astype("<u4").tobytes(), gltf.ELEMENT_ARRAY_BUFFER),
            componentType=gltf.UNSIGNED_INT,
            count=triangles.size,
            type=gltf.SCALAR,
        )
        self.model.accessors.append(accessor)
        return len(self.model.accessors) - 1

    def _material(self, kind: SurfaceKind | None) -> int:
        """A kind's plain colour, or with None the photo. One-sided, so near walls vanish."""
        if kind not in self._materials:
            surface = gltf.PbrMetallicRoughness(metallicFactor=0.0, roughnessFactor=0.9)
            material = gltf.Material(name=kind or "photo", pbrMetallicRoughness=surface)
            if kind is None:
                surface.baseColorTexture = gltf.TextureInfo(index=0)
                material.extensions = {_UNLIT: {}}  # The photo has the room's light in it already.
            else:
                surface.baseColorFactor = [*((value / 255) ** 2.2 for value in COLOURS[kind]), 1.0]
            self._materials[kind] = len(self.model.materials)
            self.model.materials.append(material)
        return self._materials[kind]

    def to_bytes(self) -> bytes:
        self.model.buffers = [gltf.Buffer(byteLength=len(self._blob))]
        self.model.set_binary_blob(bytes(self._blob))
        return b"".join(self.model.save_to_bytes())

    def _add_view(self, data: bytes, target: int | None = None) -> int:
        view = gltf.BufferView(
            buffer=0, byteOffset=len(self._blob), byteLength=len(data), target=target
        )
        self._blob += data + bytes(-len(data) % 4)
        self.model.bufferViews.append(view)
        return len(self.model.bufferViews) - 1
