"""How people shoot a home: which places they choose, and in what order."""

from math import dist

import numpy as np
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist

from panoplan.geometry.frame import Array
from panoplan.synthetic.building.house import BuiltRoom
from panoplan.synthetic.building.standing import Stand, Survey

_JUDGED = 24
"""Places that are compared in each room."""
_REACH = 4.0
"""Floor farther than this from every photo needs one of its own."""
_LONGEST_STEP = 4.5
_COVERED, _SAVES_A_PHOTO = 0.9, 0.4
_AT_THE_STAIRS = 1.0
_EMPHASIS = {"bathroom": 1.5, "kitchen": 1.8, "hall": 1.5, "bedroom": 0.7, "balcony": 1.3}
"""Training favours the rooms that are hardest to measure."""
_OFTEN_SKIPPED = ("closet", "utility", "garage", "balcony")


def walk_order(rooms: list[BuiltRoom]) -> list[BuiltRoom]:
    """Storey by storey, each room followed by those that lead off it."""

    def onward(room: BuiltRoom) -> list[BuiltRoom]:
        beyond = [other for other in rooms if other.plan.entered_from is room.plan]
        beyond.sort(key=lambda other: other.plan.cell.centroid.y)
        return [room, *(each for other in beyond for each in onward(other))]

    return [each for room in rooms if room.plan.entered_from is None for each in onward(room)]


def _judged(survey: Survey, room: BuiltRoom) -> tuple[Array, Array, Array]:
    """Some free places, how good a view of the room each has, and which of them each covers."""
    points, gaps = (values[:_JUDGED] for values in survey.free_places(room))
    covers = np.hypot(*(points[:, None] - points).T) < _REACH
    if len(room.plan.walls) > 4:
        covers &= survey.sight(room.storey, points, points)
    return points, 0.6 * gaps / gaps.max() + covers.mean(axis=1), covers


def _stand(room: BuiltRoom, point: Array) -> Stand:
    x, y = point.tolist()
    return Stand(room, (x, y))


def _positions(stands: list[Stand], storey: int) -> Array:
    level = [s.position for s in stands if s.room and s.room.storey == storey and not s.base]
    return np.array(level).reshape(-1, 2)


def by_the_guide(survey: Survey) -> list[Stand]:
    """A photo in each room, more where one won't do, and each in sight of an earlier one."""
    stands: list[Stand] = []
    rooms = walk_order(survey.house.rooms)
    for room, following in zip(rooms, [*rooms[1:], None], strict=True):
        points, scores, covers = _judged(survey, room)
        stands += _at_the_stairs(survey, room, stands, going_up=False)
        covered = np.zeros(len(points), bool)
        while covered.mean() < _COVERED:
            gain = covers[:, ~covered].mean(axis=1) if covered.any() else scores
            linked = _in_reach(survey, room, _positions(stands, room.storey), points).any(axis=0)
            best = int(np.argmax(gain + _SAVES_A_PHOTO * (linked & (gain > 0))))
            stands += _way_to(survey, _stand(room, points[best]), room, stands)
            covered |= covers[best]
        if following and following.storey != room.storey:
            hall = next(each for each in rooms if each.storey == room.storey)
            stands += _at_the_stairs(survey, hall, stands, going_up=True)
            steps = survey.steps(hall)
            stands += steps[len(steps) // 2 :][:1]
    return stands


def _in_reach(survey: Survey, room: BuiltRoom, sources: Array, targets: Array) -> Array:
    near = cdist(sources, targets) < _LONGEST_STEP
    return near & survey.sight(room.storey, sources, targets)


def _at_the_stairs(
    survey: Survey, hall: BuiltRoom, stands: list[Stand], going_up: bool
) -> list[Stand]:
    """A photo at that end of the hall's stairs, unless one of `stands` is there already."""
    end = survey.stair_end(hall, going_up)
    if end is None:
        return []
    if any(stand.room is hall and dist(stand.position, end) < _AT_THE_STAIRS for stand in stands):
        return []
    points = survey.free_places(hall)[0]
    return _way_to(survey, _stand(hall, points[np.hypot(*(points - end).T).argmin()]), hall, stands)


def _way_to(survey: Survey, goal: Stand, room: BuiltRoom, stands: list[Stand]) -> list[Stand]:
    """The fewest photos, each in sight of the last, that lead from `stands` to `goal`, and it."""
    earlier = _positions(stands, room.storey)
    if not len(earlier) or _in_reach(survey, room, earlier, np.array([goal.position])).any():
        return [goal]
    before = [each for each in survey.house.rooms if each.plan is room.plan.entered_from]
    options = [goal, *survey.doorways(room)]
    for each in (room, *(each for each in before if each.storey == room.storey)):
        options += [_stand(each, point) for point in survey.free_places(each)[0][: 3 * _JUDGED]]
    places = np.array([option.position for option in options])
    # Of ways with as many photos, the one with even steps and none in a doorway.
    costs = 1 + cdist(places, places) ** 2 / 200 + [0.3 * bool(option.tags) for option in options]
    costs *= _in_reach(survey, room, places, places)
    totals, nearer = dijkstra(costs, indices=0, return_predecessors=True)
    seen = _in_reach(survey, room, earlier, places)
    totals = totals + np.where(seen, cdist(earlier, places) ** 2 / 200, np.inf).min(axis=0)
    way = [int(totals.argmin())]
    while way[-1]:
        way.append(nearer[way[-1]])
    return [options[index] for index in way]


def sparsely(survey: Survey) -> list[Stand]:
    """About a photo a room, with no thought of joining them."""
    dice, stands = survey.dice, []
    for room in walk_order(survey.house.rooms):
        if room.plan.type in _OFTEN_SKIPPED and dice.chance(0.5):
            continue
        points, scores, covers = _judged(survey, room)
        first = int(scores[: dice.pick((3, 8, _JUDGED))].argmax())
        stands.append(_stand(room, points[first]))
        if covers[first].mean() < 0.7:
            stands.append(_stand(room, points[np.argmax(scores - 9 * covers[first])]))
    return stands


def densely(survey: Survey, count: int | None) -> list[Stand]:
    """A scanner's walk: the guide's photos, doorways and stairs, then the widest gaps filled."""
    dice, stands, rooms = survey.dice, by_the_guide(survey), walk_order(survey.house.rooms)
    spacing, in_doorways = dice(1.0, 1.9), dice(0.05, 0.35)
    for room in rooms:
        stands += [stand for stand in survey.doorways(room)[:2] if dice.chance(in_doorways)]
        stands += [stand for stand in survey.steps(room) if stand not in stands]
    gaps = {}
    for room in rooms:
        points = survey.free_places(room)[0]
        taken = np.array([stand.position for stand in stands if stand.room is room])
        gaps[room] = np.hypot(*(points[:, None] - taken).T).min(axis=0)
    while True:
        room = max(rooms, key=lambda each: gaps[each].max())
        if len(stands) >= count if count else gaps[room].max() < spacing:
            break
        points = survey.free_places(room)[0]
        # Not always the very farthest, which is in a corner.
        point = points[np.argmax(gaps[room] >= 0.75 * gaps[room].max())]
        stands.append(_stand(room, point))
        gaps[room] = np.minimum(gaps[room], np.hypot(*(points - point).T))
    return _as_walked(stands, rooms)[:count]


def _as_walked(stands: list[Stand], rooms: list[BuiltRoom]) -> list[Stand]:
    """Room by room, always on to the nearest place, and the stairs last on each storey."""
    walk, here = [], (0.0, 0.0)
    for room, following in zip(rooms, [*rooms[1:], None], strict=True):
        left = [stand for stand in stands if stand.room is room and not stand.base]
        while left:
            walk.append(left.pop(int(np.argmin([dist(here, stand.position) for stand in left]))))
            here = walk[-1].position
        if following is None or following.storey != room.storey:
            steps = [s for s in stands if s.base and s.room and s.room.storey == room.storey]
            walk += sorted(steps, key=lambda stand: stand.base)
    return walk


def scattered(survey: Survey, count: int) -> list[Stand]:
    """Unrelated places of every kind, to train on."""
    dice = survey.dice
    stands: list[Stand] = []
    weights = {
        room: (room.site.area**0.5 + 1) * _EMPHASIS.get(room.plan.type, 1)
        for room in survey.house.rooms
    }
    while len(stands) < count:
        room = dice.weighted(weights)
        kind = dice.weighted(
            {"middle": 45, "anywhere": 38, "doorway": 11, "garden": 8, "steps": 8, "worktop": 9}
        )
        options: list[Stand | None] = []
        if kind == "doorway":
            options += survey.doorways(room)
        elif kind == "garden":
            options.append(survey.garden())
        elif kind == "steps":
            options += [stand for hall in weights for stand in survey.steps(hall)[::2]]
        elif kind == "worktop":
            options.append(survey.worktop(room))
        else:
            points, gaps = survey.free_places(room)
            picks = [dice.count(0, len(points) - 1) for _ in range(6 if kind == "middle" else 1)]
            options.append(_stand(room, points[max(picks, key=lambda pick: gaps[pick])]))
        if options and (stand := dice.pick(options)):
            stands.append(stand)
            weights[room] *= 0.3
    return stands
