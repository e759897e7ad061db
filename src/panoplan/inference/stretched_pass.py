"""A further look at a room, quarter turned, with every wall moved farther off.

Stretching a level panorama gives a true picture of a wider room. Near floor lines then leave the
blurred pole, and every line falls on other patches, so this look errs otherwise than the first.
"""

import numpy as np

from panoplan.geometry.frame import Array, yaw_rotation
from panoplan.panorama.view import view_latitudes

STRETCH = 1.35
TRANSFORM = np.diag([1, 1, STRETCH]) @ yaw_rotation(np.pi / 2)
"""Goes before the first look's rotation."""


def unstretched(rows: Array) -> Array:
    """The stretched look's distributions (2, R, N) on the first look's rows and columns."""
    count, columns = rows.shape[1:]
    latitudes = view_latitudes(2 * count)[:count][::-1]
    edges = np.r_[0, (latitudes[1:] + latitudes[:-1]) / 2, np.pi / 2]
    places = np.interp(np.arctan(np.tan(edges[:-1]) / STRETCH), edges, np.arange(count + 1))
    # The last row stands for all that is nearer.
    below = np.clip(np.r_[places, count][:, None] - np.arange(count), 0, 1)
    return np.roll(np.diff(below, axis=0).astype(np.float32) @ rows, -columns // 4, axis=-1)


def with_stretched(outputs: dict[str, Array], stretched_rows: Array) -> dict[str, Array]:
    """The outputs, with the stretched look having half the say in their lines."""
    rows = (outputs["rows"] + unstretched(stretched_rows)) / 2
    count = rows.shape[1]
    ceiling, floor = view_latitudes(2 * count)[:count][::-1] @ rows
    return outputs | {"rows": rows, "ceiling": ceiling, "floor": -floor}
