"""A home's meshes with their photos on them, made once for the GLB and the OBJ."""

from functools import partial

from panoplan.exports.options import ExportOptions
from panoplan.exports.photo_pixels import has_photo, home_photo_pixels
from panoplan.layout.home import Home
from panoplan.meshes.atlas import Atlas, bake_atlas
from panoplan.meshes.mesh import RoomMesh, home_meshes


def textured_meshes(home: Home, options: ExportOptions) -> tuple[list[RoomMesh], Atlas | None]:
    """There is no atlas if the photos are to be left out, or the home never had any."""

    def make() -> tuple[list[RoomMesh], Atlas | None]:
        meshes = home_meshes(home)
        if not (options.with_photo and any(has_photo(photo, options) for photo in home.photos)):
            return meshes, None
        return meshes, bake_atlas(meshes, partial(home_photo_pixels, options=options))

    return options.shared("meshes", make)
