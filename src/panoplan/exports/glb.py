"""The room as binary glTF: Y up, metres, the floor at zero and the camera above the origin."""

import numpy as np
import pygltflib as gltf

from panoplan.exports.images import jpeg_bytes
from panoplan.exports.options import ExportOptions
from panoplan.exports.photo_pixels import texture_pixels
from panoplan.geometry.frame import Array
from panoplan.layout.layout import Layout
from panoplan.layout.quantities import printable, scale_note
from panoplan.meshes.atlas import bake_atlas
from panoplan.meshes.mesh import COLOURS, SurfaceKind, room_surfaces, to_y_up

_UNLIT = "KHR_materials_unlit"


def write_glb(layout: Layout, options: ExportOptions) -> bytes:
    surfaces, photo = room_surfaces(layout.room), texture_pixels(layout, options)
    atlas = None if photo is None else bake_atlas(layout, surfaces, photo)
    file = _Builder()
    file.model.asset = gltf.Asset(
        generator="panoplan", extras={"scale": scale_note(layout, options.units)}
    )
    if atlas:
        file.add_texture(jpeg_bytes(atlas.pixels))
    for surface in surfaces:
        positions = to_y_up(surface.vertices) + np.array([0, layout.room.camera_height, 0])
        normals = np.tile(to_y_up(surface.plane.normal), (len(positions), 1))
        attributes = gltf.Attributes(
            POSITION=file.add_vectors(positions), NORMAL=file.add_vectors(normals)
        )
        textured = atlas is not None and surface.kind != "frame"
        if atlas and textured:
            attributes.TEXCOORD_0 = file.add_vectors(atlas.uv(surface))
        primitive = gltf.Primitive(
            attributes=attributes,
            indices=file.add_indices(surface.triangles),
            material=file.material(None if textured else surface.kind),
        )
        file.model.nodes.append(gltf.Node(name=surface.name, mesh=len(file.model.meshes)))
        file.model.meshes.append(gltf.Mesh(name=surface.name, primitives=[primitive]))
    name = printable(layout.name) or "Room"
    file.model.scenes.append(gltf.Scene(name=name, nodes=list(range(len(surfaces)))))
    return file.to_bytes()


class _Builder:
    """A glTF model and its one buffer. The `add_` methods return the new item's index."""

    def __init__(self) -> None:
        self.model = gltf.GLTF2(scene=0)
        self._blob = bytearray()
        self._materials: dict[SurfaceKind | None, int] = {}

    def add_texture(self, jpeg: bytes) -> None:
        edge = gltf.CLAMP_TO_EDGE
        self.model.images = [gltf.Image(mimeType="image/jpeg", bufferView=self._add_view(jpeg))]
        self.model.samplers = [gltf.Sampler(wrapS=edge, wrapT=edge)]
        self.model.textures = [gltf.Texture(source=0, sampler=0)]
        self.model.extensionsUsed = [_UNLIT]

    def add_vectors(self, vectors: Array) -> int:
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

    def add_indices(self, triangles: Array) -> int:
        accessor = gltf.Accessor(
            bufferView=self._add_view(triangles.astype("<u4").tobytes(), gltf.ELEMENT_ARRAY_BUFFER),
            componentType=gltf.UNSIGNED_INT,
            count=triangles.size,
            type=gltf.SCALAR,
        )
        self.model.accessors.append(accessor)
        return len(self.model.accessors) - 1

    def material(self, kind: SurfaceKind | None) -> int:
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
