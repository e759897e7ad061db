"""Following the lines where a photo was cropped, padded or stretched and does not say so."""

from dataclasses import dataclass, replace

import numpy as np

from panoplan.errors import LayoutWarning
from panoplan.geometry.frame import Array, PhotoFrame
from panoplan.panorama.coverage import row_edge_latitudes
from panoplan.panorama.lines import WORKING_WIDTH
from panoplan.panorama.padding import on_sphere
from panoplan.panorama.structure import Structure
from panoplan.panorama.warps import Warp, find_warp

_SURELY_IN_PLACE = 0.72
"""A share of square lines that no warped photo reaches, which saves the search."""
_WALL_LINES = np.radians([35.0, -35.0])
_LEAST_CHANGE = 0.1
"""In the log distance of a wall. Stitching alone bends real photos by up to about this much."""

# In standard errors.
_DOUBT = 1.3
_EVIDENCE = 2.5
_EVIDENCE_PAST_POLE = 5.0
"""Rows beyond a pole can only be padding, and this padding does not look like any."""
_SQUARE_ROOM = 0.4
"""A share of square lines. Round and vaulted rooms fit some warp by chance, but less well."""

_UNCERTAIN = LayoutWarning(
    "uncertain_coverage",
    "The photo's lines bend as if it had been cropped or stretched. If it was, the lengths are "
    "wrong: use the original.",
)


@dataclass(frozen=True, eq=False)
class Placing:
    """A photo on the sphere, where its lines say that it lies."""

    frame: PhotoFrame
    structure: Structure
    warnings: tuple[LayoutWarning, ...] = ()
    is_cylinder: bool = False

    @property
    def is_whole(self) -> bool:
        """Whether its first and last rows are the poles."""
        frame = self.frame
        return not self.is_cylinder and frame.top == 0 and frame.height == frame.sphere_height


def place_by_lines(
    pixels: Array,
    frame: PhotoFrame,
    pose: tuple[float, float] | None,
    bars: tuple[float, float],
) -> Placing:
    """`frame`, unless the lines of the photo's own pixels clearly ask for another.

    `bars` are the shares of its height that are of one colour, at the top and at the bottom.
    """

    def structure_in(frame: PhotoFrame) -> Structure:
        return Structure.of(on_sphere(pixels, frame, WORKING_WIDTH), pose)

    structure = structure_in(frame)
    if structure.square_share > _SURELY_IN_PLACE:
        return Placing(frame, structure)
    warp = find_warp(structure.lines, structure.axes, row_edge_latitudes(frame, bars))
    if warp.evidence < _DOUBT or _change(warp) < _LEAST_CHANGE:
        return Placing(frame, structure)
    needed = _EVIDENCE_PAST_POLE if warp.passes_a_pole else _EVIDENCE
    if warp.evidence < needed or warp.share < _SQUARE_ROOM:
        return Placing(frame, structure, (_UNCERTAIN,))
    if warp.cylinder:
        return Placing(frame, structure, is_cylinder=True)
    # Lines that the warp had broken up are whole now, and show what is left of it.
    frame = _warped(frame, warp)
    structure = structure_in(frame)
    rest = find_warp(structure.lines, structure.axes, row_edge_latitudes(frame, bars))
    if rest.evidence > _DOUBT and not rest.cylinder:
        frame = _warped(frame, rest)
        structure = structure_in(frame)
    return Placing(frame, structure, (_corrected(row_edge_latitudes(frame, bars)),))


def _change(warp: Warp) -> float:
    ratios = np.abs(np.tan(warp.latitude(_WALL_LINES)) / np.tan(_WALL_LINES))
    return float(np.abs(np.log(ratios)).max())


def _warped(frame: PhotoFrame, warp: Warp) -> PhotoFrame:
    top = float(warp.latitude(row_edge_latitudes(frame))[0])
    sphere_height = frame.sphere_height / warp.scale
    return replace(frame, sphere_height=sphere_height, top=(0.5 - top / np.pi) * sphere_height)


def _corrected(edges: Array) -> LayoutWarning:
    top, bottom = np.degrees(edges).clip(-90, 90)
    return LayoutWarning(
        "coverage_corrected",
        f"This photo seems to be cropped. By its lines it covers {top:+.0f}° to {bottom:+.0f}°, so "
        "it was read that way. The uncropped original gives a surer plan.",
    )
