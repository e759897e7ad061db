"""Typed lengths. The first one sets the scale; a later one moves its own wall or the ceiling."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal

from panoplan.editing.edit import Edit, Id, Proposal
from panoplan.editing.holding import broken, solved_outline, with_sizes_held, without
from panoplan.editing.outline import ways_to_length
from panoplan.editing.reshaping import adjusted, reshaped
from panoplan.editing.room_changes import with_room_height
from panoplan.editing.slips import skewing_slips, typing_slips
from panoplan.errors import LayoutError
from panoplan.geometry.units import Length, format_length, parse_length
from panoplan.layout.layout import Layout, Scale
from panoplan.layout.measurements import Measurable, Measurement, with_measurement
from panoplan.layout.rescaling import BASES, scale_resting_on, scaled_to
from panoplan.layout.scale_estimate import pool_scale


def sets_scale(layout: Layout, of: Measurable, number: int | None = None) -> bool:
    """Whether typing this length rescales the room: it is the first, or corrects the first."""
    if of == "camera_height" or not layout.has_own_scale:
        return True
    walls = {known.id for known in layout.measurements if known.of == "wall"}
    return layout.scale.basis == BASES[of] and walls <= {number}


class TypedLength(Edit):
    text: Length
    """As it was typed; or from Python, metres."""
    rescale: bool = False
    """Take this length for the scale, even if the room has one."""

    def measurement(self, layout: Layout, units: str) -> Measurement:
        raise NotImplementedError

    def move(self, layout: Layout, known: Measurement, units: str) -> Proposal:
        """Gives the length to the layout, which lists it already, without rescaling."""
        raise NotImplementedError

    def propose(self, layout: Layout, units: str) -> Proposal:
        known = self.measurement(layout, units)
        rescales = self.rescale or sets_scale(layout, *known.subject)
        slips = typing_slips(self.text, known, layout.room, rescales, units)
        layout = layout.changed("scale", measurements=with_measurement(layout.measurements, known))
        if rescales:
            room, scale = scaled_to(layout.room, known, units), Scale("measured", BASES[known.of])
            proposal = Proposal(replace(layout, room=room, scale=scale), rough=True)
        else:
            proposal = self.move(layout, known, units)
        return replace(proposal, aimed_at="length", slips=slips or proposal.slips)


class TypeWallLength(TypedLength):
    op: Literal["type_wall"]
    wall: Id

    def measurement(self, layout: Layout, units: str) -> Measurement:
        layout.room.wall_index(self.wall)
        return Measurement("wall", parse_length(self.text, "wall", units), self.wall)

    def move(self, layout: Layout, known: Measurement, units: str) -> Proposal:
        ways = layouts_with_length(layout, known)
        if simple := next((way for way in ways if not broken(with_sizes_held(way))), None):
            return Proposal(simple)
        if outline := solved_outline(layout):
            with suppress(LayoutError):
                solved = adjusted(layout, outline)
                return Proposal(solved, slips=skewing_slips(layout.room, solved.room))
        if not ways:
            message = f"with a wall of {format_length(known.metres, units)} the walls would cross"
            raise LayoutError("walls_cross", message)
        return Proposal(min(ways, key=lambda way: len(broken(way))))


def layouts_with_length(layout: Layout, known: Measurement) -> list[Layout]:
    """Each way to give a wall its length by moving one of its ends, the best first."""
    ways = []
    wall = layout.room.wall_index(known.id or 0)
    for outline in ways_to_length(layout.room, wall, known.metres):
        with suppress(LayoutError):
            way = reshaped(layout, outline)
            if known.holds(way.room):
                ways.append(way)
    return sorted(ways, key=lambda way: not way.room.contains_camera)


class TypeRoomHeight(TypedLength):
    op: Literal["type_room_height"]

    def measurement(self, layout: Layout, units: str) -> Measurement:
        return Measurement("room_height", parse_length(self.text, "room_height", units))

    def move(self, layout: Layout, known: Measurement, units: str) -> Proposal:
        # Nobody need look at the photo to type this, so it is no correction of the outline.
        return Proposal(layout.changed("details", room=with_room_height(layout.room, known.metres)))


class TypeCameraHeight(TypedLength):
    """The camera's height is the scale, so it always rescales."""

    op: Literal["type_camera_height"]

    def measurement(self, layout: Layout, units: str) -> Measurement:
        return Measurement("camera_height", parse_length(self.text, "camera_height", units))


class ForgetMeasurement(Edit):
    """The length stays as it is, but later edits may change it."""

    op: Literal["forget_measurement"]
    of: Measurable
    id: Id | None = None

    def propose(self, layout: Layout, units: str) -> Proposal:
        aimed = [known for known in layout.measurements if known.subject == (self.of, self.id)]
        if not aimed:
            return Proposal(layout)
        layout = without(layout, aimed)
        scale = scale_resting_on(layout.measurements, layout.scale)
        return Proposal(layout.changed("scale", scale=scale))


class EstimateScale(Edit):
    """From the doors and the ceiling as they now are. A measured room stays as it is."""

    op: Literal["estimate_scale"]

    def propose(self, layout: Layout, units: str) -> Proposal:
        (estimated,) = pool_scale([layout])
        if estimated is layout:
            return Proposal(layout, notice="The room keeps the scale that it has.")
        with_all = estimated.changed("scale", measurements=layout.measurements)
        return Proposal(with_all, aimed_at="length")
