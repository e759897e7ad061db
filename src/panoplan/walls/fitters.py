"""Every way from evidence to a room, by name."""

from collections.abc import Callable
from pkgutil import resolve_name

from panoplan.geometry.room import Room
from panoplan.system.plugins import choose_part
from panoplan.walls.evidence import Evidence

Fitter = Callable[[Evidence], Room]

FITTERS = {
    "viterbi": "panoplan.walls.fitting:fit_walls",
    "raw": "panoplan.walls.boundaries:raw_room",
    "adaptive": "panoplan.walls.adaptive:fit_adaptive",
    "manhattan": "panoplan.walls.adaptive:fit_manhattan",
    "polygon": "panoplan.walls.simplify:fit_polygon",
    "cuboid": "panoplan.walls.cuboid:fit_cuboid",
}


def resolve_fitter(fitter: str | Fitter) -> Fitter:
    """A fitter from its name, from `file.py:function`, or itself.

    The second form runs that file, so `fitter` must be the user's own choice, not a model's.
    """
    if callable(fitter):
        return fitter
    found = choose_part("fitter", fitter, FITTERS)
    return resolve_name(found) if isinstance(found, str) else found
