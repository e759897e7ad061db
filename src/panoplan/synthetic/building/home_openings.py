"""The doors, passages and windows of a home, each cut through both sides of its wall."""

from dataclasses import replace
from itertools import count

from panoplan.geometry.room import OpeningKind
from panoplan.synthetic.building.doors import choose_door
from panoplan.synthetic.building.storeys import DOOR_SPAN, Contact, PlannedRoom, PlannedStorey
from panoplan.synthetic.dice import Dice
from panoplan.synthetic.furnishing.site import Hole

_DAY_ROOMS = ("living", "dining", "kitchen", "hall")
_WINDOW_CHANCE = {"closet": 0.05, "utility": 0.4, "bathroom": 0.6, "hall": 0.4, "garage": 0.3}
_MARGIN = 0.07


class HomeOpenings:
    """Cuts a home's holes to matching sizes. A share of its inside doors stand open."""

    def __init__(self, dice: Dice, height: float, open_share: float) -> None:
        self.dice, self.open_share, self._ids = dice, open_share, count(1)
        tall = dice.chance(0.45 if height > 2.8 else 0.05)
        self.door_height = min(dice(2.15, 2.7) if tall else dice(1.97, 2.12), height - 0.12)
        self._door_width = dice(0.72, 0.92)
        self._sill = dice(0.6, 1.1)
        self._head = dice.pick((self.door_height + dice(0, 0.1), height - dice(0.15, 0.5)))
        self._glassy = dice.pick((0.03, 0.1, 0.6))
        self._passage = dice.weighted({"plain": 6, "arch": 1, "cased": 2})
        self.entrance: int | None = None

    def _cut(
        self,
        contact: Contact,
        kind: OpeningKind,
        design: str,
        width: float,
        bottom: float,
        top: float,
        share: float,
    ) -> Hole | None:
        """A hole `share` of the way along a contact, if it is clear. It is not yet cut through."""
        width = min(width, contact.length - 2 * _MARGIN)
        start = contact.start + _MARGIN + (contact.length - 2 * _MARGIN - width) * share
        if any(start < h.end + 0.2 and start + width > h.start - 0.2 for h in contact.wall.holes):
            return None
        lowest = min(room.height for room in (contact.room, contact.other) if room)
        hole = Hole(kind, start, start + width, bottom, min(top, lowest - 0.04), design)
        hole.id = next(self._ids)
        contact.wall.holes.append(hole)
        return hole

    def _near_an_end(self) -> float:
        return min(max(self.dice(-0.4, 1.4), 0), 1)

    def cut_inside(self, storey: PlannedStorey) -> None:
        for room in storey.rooms:
            if room.entered_from:
                self._join(storey, room, room.entered_from)
        day = [room for room in storey.rooms if room.type in _DAY_ROOMS]
        for index, room in enumerate(day):
            for other in day[:index]:
                joined = room.entered_from is other or other.entered_from is room
                if not joined and self.dice.chance(0.55):
                    self._join(storey, room, other)

    def _join(self, storey: PlannedStorey, room: PlannedRoom, source: PlannedRoom) -> None:
        dice = self.dice
        outward = dice.chance(
            0.75 if room.cell.area < 3 else 0.35 if room.cell.area < 4.5 else 0.08
        )
        contacts = storey.between(source, room) if outward else storey.between(room, source)
        if not contacts or contacts[0].length < DOOR_SPAN - 0.01:
            return
        contact, sociable = contacts[0], room.type in _DAY_ROOMS and source.type in _DAY_ROOMS
        width, top = self._door_width, self.door_height
        if sociable and dice.chance(0.3 if "hall" in (room.type, source.type) else 0.65):
            width = dice(1.4 if self._passage == "cased" else 0.9, 3.0)
            top = dice.pick((top, top + dice(0.05, 0.5)))
            design = self._passage if contact.length > 1.55 else "plain"
            hole = self._cut(contact, "passage", design, width, 0, top, dice(0, 1))
        else:
            if room.type in ("closet", "bathroom", "utility"):
                width -= dice.pick((0, 0.1))
            if contact.length > 1.6 and dice.chance(
                0.3 if sociable or room.type == "closet" else 0.03
            ):
                width = dice(1.2, 1.6)
            hole = self._cut(contact, "door", "cased", width, 0, top, self._near_an_end())
            if hole and not dice.chance(0.15 if sociable else 0.03):
                self._hang(contact, hole, self.open_share, 0.35 if room.type == "closet" else 0.05)
        if hole:
            contact.wall.repeat(hole, contact.other_wall)

    def _hang(self, contact: Contact, hole: Hole, open_share: float, sliding: float) -> None:
        dice = self.dice
        is_open = dice.chance(open_share)
        hole.door = choose_door(dice, contact.room.walls, contact.wall, hole, is_open, sliding)
        if is_open and open_share < 1 and dice.chance(0.12):
            hole.door = replace(hole.door, angle=dice(0.25, 0.9))

    def cut_entrances(self, storey: PlannedStorey) -> None:
        """The front door and the garage's, on the side that faces the street if they can be."""
        for room in (storey.rooms[0], *(room for room in storey.rooms if room.type == "garage")):
            contacts = [contact for contact in storey.between(room, None) if contact.length > 0.85]
            if not contacts:
                continue
            contact = min(contacts, key=lambda each: each.wall.spot.point(each.start + 0.4, 0)[1])
            if room.type == "garage":
                hole = self._cut(contact, "door", "garage", contact.length - 0.6, 0, 2.1, 0.5)
            else:
                width = self.dice(0.85, 1.0)
                hole = self._cut(
                    contact, "door", "cased", width, 0, self.door_height, self.dice(0, 1)
                )
                if hole:
                    self._hang(contact, hole, 0, 0)
                    self.entrance = hole.id
            if hole:
                contact.wall.repeat(hole, contact.other_wall)

    def cut_glazed_door(self, contact: Contact) -> Hole | None:
        dice = self.dice
        width = dice.pick((dice(0.8, 0.95), dice(1.3, 1.8), dice(1.8, 3.0)))
        top = max(self.door_height, self._head)
        hole = self._cut(contact, "door", "balcony", width, 0, top, dice(0, 1))
        if hole:
            sliding = 0.5 * (hole.width > 1.25) + (hole.width > 1.8)
            self._hang(contact, hole, self.open_share**3, sliding)
            contact.wall.repeat(hole, contact.other_wall)
        return hole

    def cut_windows(self, room: PlannedRoom, contacts: list[Contact]) -> None:
        """`contacts` are its outside walls that may have them, the longest first."""
        dice, lived_in = self.dice, room.type not in _WINDOW_CHANCE
        chance = _WINDOW_CHANCE.get(room.type, 1.0)
        for contact in contacts:
            # Bays stand out from the front of the house, which is at y = 0.
            ends = [contact.wall.spot.point(x, 0)[1] for x in (0, contact.wall.length)]
            in_bay = min(ends) < 0 and max(ends) < 0.3
            if not in_bay and (contact.length < 0.9 or not dice.chance(chance)):
                continue
            chance *= 0.45
            sill = max(self._sill, 1.07) if room.type == "kitchen" or not lived_in else self._sill
            width = dice.scale(0.8, 2.6) if lived_in else dice(0.5, 1.0)
            top, design = self._head, "window"
            paired = contact.length > 2 * width + 1.6
            shares = [0.12, 0.88] if paired else [dice.pick((0.5, dice(0, 1)))]
            if in_bay:
                width, shares = contact.length, [0.5]
            elif lived_in and room.type != "kitchen" and dice.chance(self._glassy):
                width, shares, design = contact.length * dice(0.6, 1), [0.5], "glass_wall"
                sill, top = dice(0.04, 0.15), room.height - dice(0.04, 0.3)
            for share in shares:
                if hole := self._cut(
                    contact, "window", design, width, sill, max(top, sill + 0.5), share
                ):
                    contact.wall.repeat(hole, contact.other_wall)
