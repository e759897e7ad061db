"""One rendered home for each seed and index: its shots, their labels and its true plan."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from math import degrees, dist, pi

import numpy as np

from panoplan.geometry.frame import Array, PhotoFrame
from panoplan.geometry.room import Room
from panoplan.layout.home import Home, HomePhoto, HomeRoom, LeftOut, Storey
from panoplan.layout.layout import RoomType, Scale
from panoplan.synthetic.building import shoots
from panoplan.synthetic.building.house import Brief, BuiltRoom, build_house
from panoplan.synthetic.building.labels import label_room, no_room, open_door_tags, shape_tag
from panoplan.synthetic.building.standing import Stand, Survey
from panoplan.synthetic.dice import Dice
from panoplan.synthetic.furnishing.supports import Supports
from panoplan.synthetic.render.camera import develop
from panoplan.synthetic.render.rendering import Stage
from panoplan.synthetic.render.scene import OUTSIDE
from panoplan.synthetic.settings import HomeSettings

__all__ = ["HomeSettings", "RenderedHome", "Shot", "build_home"]

TRUE_SCALE = Scale("measured", "dataset")
_OPEN_SHARES = {
    "guide": (1.0,),
    "dense": (1.0, 0.9, 0.75),
    "sparse": (1.0, 0.9, 0.7, 0.3),
    "scattered": (1.0, 0.8, 0.6, 0.25),
}
_STOREY_NAMES = ("Ground floor", "First floor", "Second floor")
_FLOOR_PER_PHOTO = 1.9
"""Square metres, on a dense walk."""
_LARGEST_STOREY = 480.0
"""Plans are drawn until one is sound, which takes too long beyond this."""
_SCATTERED_PHOTOS = 4
_IN_THE_KITCHEN = 1.7
"""In an open plan, a camera this near the middle of some kitchen units is in the kitchen."""


@dataclass(frozen=True, eq=False)
class Shot:
    """One photo of a home, before it is rendered."""

    name: str
    storey: int
    """From 0."""
    room_id: int | None
    """None in the garden."""
    position: tuple[float, float]
    heading: float
    """Radians clockwise from +Y to the centre column."""
    elevation: float
    """Of the camera, above the lowest floor."""
    room: Room
    """Its label: the room round the camera. It means nothing if the tags hold `not_a_room`."""
    type: RoomType | None
    tags: tuple[str, ...]


def build_home(seed: int, index: int, settings: HomeSettings = HomeSettings()) -> "RenderedHome":  # noqa: B008
    """The same home for the same arguments, whatever was built before and at any width."""
    return RenderedHome(f"{seed} {index}", settings)


class RenderedHome:
    """A built home and its `shots`, in the order of the walk. Each is rendered when asked for."""

    shoot: str
    """The kind of shoot, where the settings left it open."""
    camera_height: float
    """The tripod's usual height."""
    shots: tuple[Shot, ...]

    def __init__(self, key: str, settings: HomeSettings) -> None:
        self._key, self.settings, dice = key, settings, Dice(f"home {key}")
        mixed = dice.weighted({"guide": 4, "sparse": 3, "dense": 3})
        mixed = "dense" if settings.photos else mixed
        self.shoot = mixed if settings.shoot == "mixed" else settings.shoot
        self._house = build_house(dice, self._brief(dice))
        self._supports = Supports(self._house.scene, dice)
        self.stage = Stage(self._house.scene)
        self.camera_height = _tripod_height(dice)
        self._rooms: dict[BuiltRoom, Room] = {}
        stands = self._choose_stands(
            Survey(self._house, self.stage.solids, dice, self.camera_height)
        )
        self.shots = tuple(
            self._shot(number, stand, dice) for number, stand in enumerate(stands, 1)
        )

    def _brief(self, dice: Dice) -> Brief:
        storeys = dice.weighted({1: 55, 2: 35, 3: 10})
        wanted = (self.settings.photos or 0) * _FLOOR_PER_PHOTO * (self.shoot == "dense")
        storeys = self.settings.storeys or max(storeys, min(1 + int(wanted / 170), 3))
        area = dice.scale(45, 135) if storeys == 1 else dice.scale(42, 100)
        area = max(area, min(wanted / storeys, _LARGEST_STOREY))
        furnished = not dice.chance(self.settings.empty)
        return Brief(storeys, area, furnished, dice.pick(_OPEN_SHARES[self.shoot]))

    def _choose_stands(self, survey: Survey) -> list[Stand]:
        dice, count = survey.dice, self.settings.photos
        if self.shoot == "scattered":
            stands = shoots.scattered(survey, count or _SCATTERED_PHOTOS)
            return [replace(stand, height=stand.height or _tripod_height(dice)) for stand in stands]
        if self.shoot == "guide":
            return shoots.by_the_guide(survey)
        stands = shoots.densely(survey, count) if self.shoot == "dense" else shoots.sparsely(survey)
        restless = dice.pick((0, 0, 0, dice(0.1, 0.3)))
        for index, stand in enumerate(stands):
            if stand.room and not stand.base and dice.chance(restless):
                worktop = survey.worktop(stand.room) if dice.chance(0.6) else None
                height = dice(0.25, 0.7) if dice.chance(0.2) else dice(1.0, 1.75)
                stands[index] = worktop or replace(stand, height=height)
        if not count and dice.chance(0.3) and (garden := survey.garden()):
            stands.insert(dice.pick((0, len(stands))), garden)
        return stands

    def _room(self, built: BuiltRoom) -> Room:
        """In the home's frame."""
        if built not in self._rooms:
            self._rooms[built] = label_room(built.site, self.camera_height)
        return self._rooms[built]

    def _shot(self, number: int, stand: Stand, dice: Dice) -> Shot:
        name, heading, built = f"photo-{number:03d}", dice(-pi, pi), stand.room
        tripod = stand.height or self.camera_height
        height = stand.base + tripod
        if built is None:
            return Shot(
                name, 0, None, stand.position, heading, height, no_room(tripod), None, stand.tags
            )
        room, kind = self._room(built), built.plan.type
        if "on_steps" in stand.tags:
            above = self._house.pitch + room.room_height - stand.base
            room = replace(room, camera_height=tripod, room_height=above, openings=())
            kind, doors = "stairs", []
        else:
            room, doors = replace(room, camera_height=height), open_door_tags(built.site.walls)
        units = (each.centre for each in room.fixtures if each.kind == "kitchen_units")
        if any(dist(centre, stand.position) < _IN_THE_KITCHEN for centre in units):
            kind = "kitchen"
        tags = tuple(dict.fromkeys((shape_tag(room), kind, *built.tags, *stand.tags, *doors)))
        around = room.moved(np.negative(stand.position)).turned(-heading)
        pose = stand.position, heading, built.storey * self._house.pitch + height
        return Shot(name, built.storey, built.plan.id, *pose, around, kind, tags)

    def render(self, shot: Shot, width: int | None = None) -> Array:
        """A level equirectangular panorama, uint8 RGB, by default of the settings' width."""
        settings = self.settings if width is None else replace(self.settings, width=width)
        moment = f"{self._key} {shot.name}"
        kit = moment if self.shoot == "scattered" else self._key
        camera, props = (*shot.position, shot.elevation), []
        if settings.flaws and "on_worktop" not in shot.tags:
            indoors = shot.room_id is not None and shot.type != "balcony"
            zone = OUTSIDE + (shot.room_id or 0) * indoors
            props = self._supports.under(
                camera, shot.room.camera_height, zone, Dice(f"support {kit}")
            )
        floor, wide = shot.storey * self._house.pitch, settings.width * settings.supersample
        exposure = self.stage.expose(camera, -shot.heading, wide, floor, props)
        return develop(
            exposure, Dice(f"camera {kit}"), Dice(moment), settings.width, settings.flaws
        )

    def truth(self) -> Home:
        """The true plan, with every room, shot or not. Its photos refer to no files.

        A photo from the stairs stands in no room, since it is as much of the next storey.
        """
        pitch, frame = (
            self._house.pitch,
            PhotoFrame.whole(self.settings.width, self.settings.width // 2),
        )
        storeys = []
        for level in range(self._house.rooms[-1].storey + 1):
            rooms = tuple(
                HomeRoom(
                    self._room(built),
                    TRUE_SCALE,
                    name=name,
                    type=built.plan.type,
                    tags=built.tags,
                    id=built.plan.id,
                )
                for built, name in self._names.items()
                if built.storey == level
            )
            photos = tuple(
                HomePhoto(
                    shot.name,
                    shot.position,
                    degrees(shot.heading) % 360,
                    shot.elevation - level * pitch,
                    None if "on_steps" in shot.tags else shot.room_id,
                    frame=frame,
                )
                for shot in self.shots
                if shot.storey == level and shot.room_id
            )
            storeys.append(Storey(_STOREY_NAMES[level], rooms, photos, level * pitch))
        gardens = tuple(LeftOut(shot.name, "not_a_room") for shot in self.shots if not shot.room_id)
        return Home(
            tuple(storeys),
            (),
            gardens,
            self.camera_height,
            TRUE_SCALE,
            entrance=self._house.entrance,
        )

    @cached_property
    def _names(self) -> dict[BuiltRoom, str]:
        rooms, seen, names = self._house.rooms, Counter[str](), {}
        totals = Counter(built.plan.type for built in rooms)
        for built in rooms:
            kind = built.plan.type
            seen[kind] += 1
            name = f"{kind} room" if kind in ("living", "dining") else kind
            names[built] = name.capitalize() + f" {seen[kind]}" * (totals[kind] > 1)
        return names


def _tripod_height(dice: Dice) -> float:
    return round(dice(1.38, 1.66) if dice.chance(0.5) else dice(1.0, 1.75), 3)
