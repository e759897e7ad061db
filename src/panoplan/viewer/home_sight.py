"""What a photo sees of its storey, through doorways and across open edges."""

import numpy as np
import shapely

from panoplan.geometry.frame import Array, column_longitudes, plan_points
from panoplan.geometry.polygon import cross
from panoplan.layout.home import HomePhoto, HomeRoom, Storey
from panoplan.layout.solid_walls import solid_stretches

_COLUMNS = 720


def walls_beyond(part: Storey, photo: HomePhoto, room: HomeRoom) -> list[Array]:
    """The ends of each stretch of another room's wall that the photo shows."""
    stretches, owners = solid_stretches(part)
    if not len(stretches):
        return []
    starts, edges = stretches[:, 0] - photo.position, stretches[:, 1] - stretches[:, 0]
    rays = plan_points(column_longitudes(_COLUMNS))[:, None]
    with np.errstate(divide="ignore", invalid="ignore"):
        facing = cross(rays, edges)
        distances, along = cross(starts, edges) / facing, cross(starts, rays) / facing
    distances = np.where((distances > 0) & (along >= 0) & (along <= 1), distances, np.inf)
    hit, reach = distances.argmin(axis=1), distances.min(axis=1)
    # A wall met from behind is the outside of its room, seen past a door's frame.
    shown = np.isfinite(reach) & (owners[hit] != room.id) & (cross(starts, edges)[hit] < 0)
    runs = np.split(np.arange(_COLUMNS), np.flatnonzero(np.diff(np.where(shown, hit, -1))) + 1)
    ends = [run[[0, -1]] for run in runs if shown[run[0]] and len(run) > 1]
    return [photo.position + rays[pair, 0] * reach[pair, None] for pair in ends]


def photos_in_sight(part: Storey, photo: HomePhoto) -> list[HomePhoto]:
    walls = shapely.multilinestrings(solid_stretches(part)[0])
    return [
        other
        for other in part.photos
        if other is not photo
        and not walls.intersects(shapely.LineString([photo.position, other.position]))
    ]
