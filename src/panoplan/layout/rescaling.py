"""One known length fixes the scale of a whole layout."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from panoplan.errors import LayoutError, LengthError
from panoplan.geometry.room import Room
from panoplan.geometry.units import PLAUSIBLE_METRES, Length, format_length, parse_length
from panoplan.layout.layout import Layout, Scale, ScaleBasis
from panoplan.layout.measurements import (
    Measurable,
    Measurement,
    MeasurementSource,
    with_measured_openings,
)

AnyLayout = TypeVar("AnyLayout", bound=Layout)

BASES: dict[Measurable, ScaleBasis] = {
    "camera_height": "camera_height",
    "wall": "wall_length",
    "room_height": "room_height",
}
"""For each length that can fix the scale, the surest first."""


def rescale(
    layout: Layout,
    *,
    camera_height: Length | None = None,
    room_height: Length | None = None,
    wall: int | None = None,
    length: Length | None = None,
    source: MeasurementSource = "option",
) -> Layout:
    """The layout at the scale that one measurement gives: a height, or a `wall`'s `length`.

    Given both heights, the camera's fixes the scale and the ceiling moves to the room's. They
    take the place of the walls and heights measured before. Openings keep their typed sizes.
    """
    room = layout.room
    any_height = camera_height is not None or room_height is not None
    if (wall is None) != (length is None) or any_height == (wall is not None):
        message = "give camera_height, room_height or both, or else a wall and its length"
        raise LengthError("no_single_length", message)
    given = []
    if wall is not None and length is not None:
        if not 0 <= wall < len(room.wall_lengths):
            raise LayoutError("no_such_wall", f"the room has no wall with index {wall}")
        given.append(Measurement("wall", parse_length(length), room.wall_ids[wall], source))
    if camera_height is not None:
        metres = parse_length(camera_height, "camera_height")
        given.append(Measurement("camera_height", metres, source=source))
    if room_height is not None:
        metres = parse_length(room_height, "room_height")
        given.append(Measurement("room_height", metres, source=source))
    room = scaled_to(room, given[0])
    if len(given) == 2:
        height = given[1].metres
        if height <= room.camera_height:
            message = f"the room height ({room_height}) must exceed the camera's ({camera_height})"
            raise LengthError("absurd_length", message)
        under = (opening for opening in room.openings if opening.bottom < height)
        cut = (replace(opening, top=min(opening.top, height)) for opening in under)
        room = replace(room, room_height=height, openings=tuple(cut))
    return at_scale(layout, room, Scale("measured", BASES[given[0].of]), given)


def with_option_heights(
    layout: Layout, camera_height: Length | None, room_height: Length | None
) -> Layout:
    """The layout under a run's options, unless it has none or `has_typed_scale`."""
    from panoplan.layout.scale_check import with_scale_checked  # It needs this module.

    if layout.has_typed_scale or (camera_height is None and room_height is None):
        return layout
    return with_scale_checked(rescale(layout, camera_height=camera_height, room_height=room_height))


def scaled_to(room: Room, measurement: Measurement, units: str = "metric") -> Room:
    """The room at the scale at which `measurement` holds."""
    if measurement.of == "camera_height":
        return room.at_camera_height(measurement.metres)
    room = room.scaled(measurement.metres / (measurement.in_room(room) or measurement.metres))
    # A length can be fine in itself and absurd for this room, as with the wrong wall or unit.
    # Twice the range that may be typed: tall halls are shot from poles and balconies.
    low, high = PLAUSIBLE_METRES["camera_height"]
    if not low / 2 <= room.camera_height <= high * 2:
        message = (
            f"{format_length(measurement.metres, units)} would put the camera "
            f"{format_length(room.camera_height, units)} above the floor; "
            "check the unit, and what was measured"
        )
        raise LengthError("absurd_length", message)
    if measurement.of == "room_height":
        return replace(room, room_height=measurement.metres)
    return room


def at_scale(
    layout: AnyLayout, room: Room, scale: Scale, given: Iterable[Measurement] = ()
) -> AnyLayout:
    """The layout with its rescaled `room`, in which openings keep the sizes typed for them."""
    sizes = [known for known in layout.measurements if not known.fixes_scale]
    room = with_measured_openings(room, sizes)
    kept = [size for size in sizes if size.holds(room)]
    return replace(layout, room=room, scale=scale, measurements=(*kept, *given))


def scale_resting_on(measurements: Iterable[Measurement], scale: Scale) -> Scale:
    """`scale`, unless the measurement that it came from is not among these."""
    known = {measurement.of for measurement in measurements}
    bases = [basis for of, basis in BASES.items() if of in known]
    if scale.basis in bases or scale.basis not in BASES.values():
        return scale
    return Scale("measured", bases[0]) if bases else Scale()
