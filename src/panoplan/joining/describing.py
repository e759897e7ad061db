"""Turns the stacks of floors into a `Placing`, with advice for what stayed loose."""

from collections.abc import Sequence

import numpy as np

from panoplan.geometry.frame import Array, wrap_angle
from panoplan.joining.floors import Floor, Stack, repeats
from panoplan.joining.merging import Groups
from panoplan.joining.placing import LoosePart, Part, Placing, Pose, Remedy, Suggestion
from panoplan.joining.settling import Option, Settler
from panoplan.joining.signature import Signature
from panoplan.joining.stacking import SURE_STAIRS

MOST_SUGGESTIONS = 5
_FAINTEST_SUGGESTION = 0.002
_FAIR_SUGGESTION = 0.25
_UNCLEAR, _OTHER_HEIGHT = 0.6, 0.2
_A_STOREY = 5
"""Photos."""
_PERHAPS_LINKED, _SAME_ROOM = 0.4, 0.4


def describe(
    groups: Groups, settler: Settler, stacks: list[Stack], outside: list[Stack], order: list[int]
) -> Placing:
    """The first of `stacks` is the home. `order` holds the caller's index of each photo."""
    photos = groups.survey.photos
    outdoors = tuple(sorted(order[index] for stack in outside for index in stack.members))
    if not stacks:
        return Placing((), (), outdoors)
    home, *others = stacks
    floors = sorted(
        (floor for stack in others for floor in stack.floors), key=lambda floor: -len(floor.members)
    )
    loose, earlier = [], home.members
    has_stairs = any(photos[index].stairs > SURE_STAIRS for index in home.members)
    usual_ceiling = float(np.median([photos[index].ceiling for index in home.members]))
    for floor in floors:
        options = settler.options(floor, home.floors)[:MOST_SUGGESTIONS]
        options = [option for option in options if option.chance > _FAINTEST_SUGGESTION]
        suggestions = tuple(_suggestion(option, home, order) for option in options)
        remedy = _remedy(photos, floor, options)
        on_stairs = has_stairs and all(
            _is_on_stairs(photos[index], usual_ceiling) for index in floor.members
        )
        repeating = floor.members if on_stairs else _seen_elsewhere(groups, floor, earlier)
        seen = frozenset(order[index] for index in repeating)
        loose.append(LoosePart(_part(photos, order, floor), suggestions, remedy, seen))
        earlier = np.append(earlier, floor.members)
    levels = zip(home.floors, home.elevations, strict=True)
    storeys = tuple(_part(photos, order, floor, elevation) for floor, elevation in levels)
    return Placing(storeys, tuple(loose), outdoors)


def _suggestion(option: Option, home: Stack, order: list[int]) -> Suggestion:
    turn, x, y, *_ = option.move.rows.tolist()
    return Suggestion(
        storey=home.floors.index(option.floor),
        turn=float(wrap_angle(turn)),
        shift=(x, y),
        chance=option.chance,
        photo=order[option.photo],
        neighbour=order[option.neighbour],
    )


def _is_on_stairs(photo: Signature, usual_ceiling: float) -> bool:
    """Its outline then means little, and the hall's has that floor already."""
    is_odd = abs(np.log((1 + photo.ceiling) / (1 + usual_ceiling))) > _OTHER_HEIGHT
    return photo.stairs > SURE_STAIRS and (photo.confidence < _UNCLEAR or is_odd)


def _remedy(photos: Sequence[Signature], floor: Floor, options: list[Option]) -> Remedy:
    """A neighbour is named only if it seems in sight: one guessed from doors is seldom right."""
    if options and options[0].chance > _FAIR_SUGGESTION:
        return "photo_between" if options[0].linked else "open_door"
    judged = photos if len(floor.members) >= _A_STOREY else [photos[at] for at in floor.members]
    return "photo_on_stairs" if any(one.stairs > SURE_STAIRS for one in judged) else "open_door"


def _seen_elsewhere(groups: Groups, floor: Floor, earlier: Array) -> Array:
    """Its photos that may well share a room with one of the `earlier` photos."""
    links = groups.survey.links.towards(floor.members)
    between = np.isin(links.first, earlier) & np.isin(links.second, floor.members)
    links = links[between & (links.chances > _PERHAPS_LINKED)]
    shared, _ = groups.outlines.compare(links.first, links.second, links.offsets)
    return np.unique(links.second[shared > _SAME_ROOM])


def _part(
    photos: Sequence[Signature], order: list[int], floor: Floor, elevation: float | None = None
) -> Part:
    repeated = {index: order[better] for index, better in repeats(photos, floor).items()}
    poses = {}
    for index, member in enumerate(floor.members):
        turn, x, y, rise, height = floor.poses.rows[index].tolist()
        poses[order[member]] = Pose(
            position=(x, y),
            heading=float(wrap_angle(turn - photos[member].yaw)),
            camera_height=height,
            floor_level=rise - height,
            on_steps=bool(floor.on_steps[index]),
            repeat_of=repeated.get(member),
        )
    return Part(dict(sorted(poses.items())), elevation)
