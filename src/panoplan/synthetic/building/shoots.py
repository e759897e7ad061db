"""How people shoot a home: which places they choose, and in what order."""

from math import dist

import numpy as np

from panoplan.geometry.frame import Array
from panoplan.synthetic.building.house import BuiltRoom
from panoplan.synthetic.building.standing import Stand, Survey

_JUDGED = 24
"""Places that are compared in each room."""
_REACH = 4.0
"""Floor farther than this from every photo needs one of its own."""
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
        earlier = _positions(stands, room.storey)
        linked = survey.sight(room.storey, earlier, points).any(axis=0) | (not len(earlier))
        if scores[linked].max(initial=-9) < scores.max() - 0.4:
            bridge = _bridge(survey, room, earlier, points, scores, scores[linked].max(initial=-9))
            stands += bridge
            linked = survey.sight(room.storey, _positions(stands, room.storey), points).any(axis=0)
        covered = np.zeros(len(points), bool)
        while covered.mean() < 0.8:
            gain = covers[:, ~covered].mean(axis=1) if covered.any() else scores
            best = int(np.argmax(gain + 10 * (linked & (gain > 0))))
            stands.append(_stand(room, points[best]))
            covered |= covers[best]
            linked |= survey.sight(room.storey, points[best : best + 1], points)[0]
        if following and following.storey != room.storey:
            hall = next(each for each in rooms if each.storey == room.storey)
            stands += survey.steps(hall)[-1:]
    return stands


def _bridge(
    survey: Survey, room: BuiltRoom, earlier: Array, points: Array, scores: Array, to_beat: float
) -> list[Stand]:
    """A photo before the door, or else in it, that links a good place to the `earlier` photos."""
    source = next(each for each in survey.house.rooms if each.plan is room.plan.entered_from)
    before = survey.free_places(source)[0][: 3 * _JUDGED]
    near = np.argsort(np.hypot(*(before - points.mean(axis=0)).T))[:_JUDGED]
    for options in ([_stand(source, point) for point in before[near]], survey.doorways(room)):
        places = np.array([option.position for option in options]).reshape(-1, 2)
        linked = survey.sight(room.storey, earlier, places).any(axis=0)
        best = np.where(survey.sight(room.storey, places, points), scores, -9).max(axis=1)
        best = np.where(linked, best, -9)
        if best.max(initial=-9) > to_beat + 0.2:
            return [options[int(best.argmax())]]
    return []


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
        stands += survey.steps(room)[:-1]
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
            options += [stand for hall in weights for stand in survey.steps(hall)]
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
