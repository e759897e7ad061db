"""How well a joined home matches the true one. Nothing is rescaled."""

from dataclasses import dataclass, field

import numpy as np
import shapely
from scipy.sparse.csgraph import connected_components

from panoplan.geometry.frame import Array, turn_plan, wrap_angle
from panoplan.layout.home import Home, HomePhoto, Storey

PLACED_WITHIN = 0.5
WRONG_BEYOND = 1.0
"""Metres."""
TURNED_DEGREES = 10.0
SAME_ROOM = 0.5
"""The IoU at which a room counts as found."""
_OPEN_EDGE = 0.01


@dataclass
class HomeScore:
    """Counts and lists, so that homes can be summed."""

    name: str
    photos: int = 0
    placed: int = 0
    wrong: int = 0
    position_errors: list[float] = field(default_factory=list)
    """Metres, for the photos that are not wrong in each storey's main part."""
    storeys_right: bool = False
    shared_floor: float = 0.0
    united_floor: float = 0.0
    rooms: int = 0
    """The true ones that have a photo. Zones with open edges between them are one room."""
    rooms_found: int = 0
    rooms_extra: int = 0
    length_errors: list[float] = field(default_factory=list)
    """Of each found room's length and width, as shares."""
    area_error: float = 1.0
    typed: int = 0
    types_right: int = 0

    @property
    def every_room_once(self) -> bool:
        return self.rooms_found == self.rooms and not self.rooms_extra


def score_home(name: str, truth: Home, joined: Home) -> HomeScore:
    """Photos are matched by name. A true photo that stands in no room is not judged."""
    score = HomeScore(name)
    true = [
        {photo.name: photo for photo in storey.photos if photo.room} for storey in truth.storeys
    ]
    judged = {name for photos in true for name in photos}
    score.photos = len(judged)
    levels = []
    for part in joined.parts:
        counts = [sum(photo.name in photos for photo in part.photos) for photos in true]
        levels.append(int(np.argmax(counts)) if any(counts) else None)
        if any(counts):
            errors = _aligned(part, true[int(np.argmax(counts))])[1]
            score.wrong += sum(counts) - int((errors <= WRONG_BEYOND).sum())
    score.storeys_right = levels[: len(joined.storeys)] == list(range(len(true)))
    true_area, zones_found = 0.0, 0
    for storey, photos in zip(truth.storeys, true, strict=True):
        visited = {photo.room for photo in photos.values()}
        spaces = [(floor, ids) for floor, ids in _spaces(storey) if ids & visited]
        ids = {number for _, zones in spaces for number in zones}
        shot = Storey("", tuple(room for room in storey.rooms if room.id in ids))
        true_area += shot.area
        main = max(
            joined.parts,
            key=lambda part: sum(photo.name in photos for photo in part.photos),
            default=Storey(""),
        )
        zones_found += _score_storey(score, shot, *_aligned(main, photos))
    score.rooms_extra = len(joined.rooms) - zones_found
    score.area_error = abs(joined.area / true_area - 1) if true_area else 0.0
    said = {photo.name: joined.layout_of(photo).type for photo in joined.photos if photo.room}
    for photo in truth.photos:
        if photo.room and (kind := truth.layout_of(photo).type):
            score.typed += 1
            score.types_right += said.get(photo.name) == kind
    return score


def _aligned(part: Storey, true: dict[str, HomePhoto]) -> tuple[Storey, Array]:
    """The part, turned and shifted as most of its photos agree, and how far off each then is."""
    pairs = [(photo, true[photo.name]) for photo in part.photos if photo.name in true]
    if not pairs:
        return Storey(""), np.zeros(0)
    stated, wanted = np.array([[photo.position, twin.position] for photo, twin in pairs]).swapaxes(
        0, 1
    )
    turns = np.radians([twin.heading - photo.heading for photo, twin in pairs])

    def fit(chosen: Array) -> tuple[float, Array, Array]:
        turn = float(np.angle(np.exp(1j * turns[chosen]).sum()))
        misses = wanted - turn_plan(stated, turn)
        shift = misses[chosen].mean(axis=0)
        faces_right = np.abs(wrap_angle(turns - turn)) <= np.radians(TURNED_DEGREES)
        return turn, shift, np.where(faces_right, np.linalg.norm(misses - shift, axis=1), np.inf)

    supporters = [fit(alone)[2] <= WRONG_BEYOND for alone in np.eye(len(pairs), dtype=bool)]
    turn, shift, errors = fit(max(supporters, key=np.count_nonzero))
    if (errors <= WRONG_BEYOND).any():
        turn, shift, errors = fit(errors <= WRONG_BEYOND)
    return part.moved(np.degrees(turn), shift), errors


def _spaces(storey: Storey) -> list[tuple[shapely.Geometry, set[int]]]:
    """The floor of each room, or of each group of zones that touch, with the rooms' ids."""
    floors = np.array([room.room.shape for room in storey.rooms], dtype=object)
    touching = shapely.dwithin(floors[:, None].copy(), floors, _OPEN_EDGE)
    count, groups = connected_components(touching)
    members = [np.flatnonzero(groups == group) for group in range(count)]
    return [
        (shapely.union_all(floors[own]), {storey.rooms[index].id for index in own})
        for own in members
    ]


def _score_storey(score: HomeScore, truth: Storey, part: Storey, errors: Array) -> int:
    """Adds to `score`, and gives the number of the part's rooms that are part of a true one."""
    score.placed += int((errors < PLACED_WITHIN).sum())
    score.position_errors += errors[errors <= WRONG_BEYOND].tolist()
    wanted, drawn = ([floor for floor, _ in _spaces(storey)] for storey in (truth, part))
    whole = shapely.union_all(wanted), shapely.union_all(drawn)
    score.shared_floor += shapely.intersection(*whole).area
    score.united_floor += shapely.union(*whole).area
    score.rooms += len(wanted)
    direction = max(truth.rooms, key=lambda room: room.area).room.direction if wanted else 0.0
    # Zones with open edges between them may stand for one room, or for several with wide passages.
    drawings = [*_spaces(part), *((room.room.shape, {room.id}) for room in part.rooms)]
    used: set[int] = set()
    for floor in wanted:
        unused = [(shape, ids) for shape, ids in drawings if not ids & used]
        ious = [floor.intersection(shape).area / floor.union(shape).area for shape, _ in unused]
        if max(ious, default=0) > SAME_ROOM:
            shape, ids = unused[int(np.argmax(ious))]
            used |= ids
            score.rooms_found += 1
            corners = [
                turn_plan(shapely.get_coordinates(one), -direction) for one in (shape, floor)
            ]
            drawn_size, true_size = (np.ptp(points, axis=0) for points in corners)
            score.length_errors += np.abs(drawn_size / true_size - 1).tolist()
    return len(used)
