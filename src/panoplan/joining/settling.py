"""Joins the loose parts that fit in only one place, and ranks the places of the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from panoplan.joining.fitting import find_fits
from panoplan.joining.floors import Floor, Stack
from panoplan.joining.footprints import Footprint
from panoplan.joining.judging import SURE_STAIRS
from panoplan.joining.links import Links
from panoplan.joining.merging import chance_match
from panoplan.joining.pairs.offsets import Offsets
from panoplan.joining.pairs.scoring import disagreement
from panoplan.joining.signature import Signature
from panoplan.joining.verifier import Judge

SURE_FIT = 0.76
MOST_BEHIND_A_SHUT_DOOR = 4
"""Photos. A larger part that nothing looks into may as well be another home."""
LARGEST_FLOORS = 6
_SAME_GAP = 0.8
_NO_GAP, _A_STOREY = 2.0, 2.5
BELONGS = 1.5
"""Log odds for a fit. The judge learned from more parts with no right place than a shoot leaves."""


@dataclass(frozen=True, eq=False)
class Option:
    """A place for a loose floor on `floor`."""

    floor: Floor
    move: Offsets
    odds: float
    photo: int
    neighbour: int
    linked: bool
    centre: complex
    chance: float = 0.0


class Settler:
    def __init__(
        self, photos: Sequence[Signature], links: Links, judge: Judge, caution: float = 0.0
    ) -> None:
        """`caution` counts against every fit, in log odds."""
        self._photos, self._links, self._judge = photos, links, judge
        self._prior = BELONGS - caution
        self._footprints: dict[Floor, Footprint] = {}
        self._options: dict[tuple[Floor, Floor], list[Option]] = {}

    def options(self, loose: Floor, floors: Sequence[Floor]) -> list[Option]:
        """Its places on any of `floors`, likeliest first. It may also belong on none."""
        found = []
        for floor in floors:
            if (floor, loose) not in self._options:
                self._options[floor, loose] = self._find(floor, loose)
            found += self._options[floor, loose]
        total = 1 + sum(option.odds for option in found)
        rated = [replace(option, chance=option.odds / total) for option in found]
        return sorted(rated, key=lambda option: -option.chance)

    def _footprint(self, floor: Floor) -> Footprint:
        if floor not in self._footprints:
            self._footprints[floor] = Footprint(self._photos, floor)
        return self._footprints[floor]

    def _find(self, floor: Floor, loose: Floor) -> list[Option]:
        fits = find_fits(self._footprint(floor), self._footprint(loose), self._links)
        odds, found = (
            np.exp(self._judge.odds(fits.features) + self._prior - self._doubt(floor, loose)),
            [],
        )
        middle = Offsets.level(np.array(0.0), np.array(self._footprint(loose).box.mean()))
        middles = fits.moves.then(middle)
        left = np.ones(len(odds), bool)
        for index in np.argsort(-odds, kind="stable"):
            if left[index]:
                left &= disagreement(middles[index].inverse().then(middles), Offsets.unmoved()) > 2
                ends = int(fits.moved_photos[index]), int(fits.fixed_photos[index])
                linked, centre = bool(fits.linked[index]), complex(middles.shift[index])
                found.append(
                    Option(floor, fits.moves[index], float(odds[index]), *ends, linked, centre)
                )
        return found

    def settle(self, stacks: list[Stack]) -> list[Stack]:
        """`stacks` come largest first. A part joins only a larger one."""
        while choice := self._surest(stacks):
            loose, option = choice
            grown = option.floor.with_(loose.floors[0].moved(option.move))
            stacks = [stack.replaced(option.floor, grown) for stack in stacks if stack is not loose]
            del self._footprints[option.floor]
        return stacks

    def _surest(self, stacks: list[Stack]) -> tuple[Stack, Option] | None:
        options = {
            stack: self.options(stack.floors[0], self._hosts(stack, stacks[:rank]))
            for rank, stack in enumerate(stacks)
            if len(stack.floors) == 1
        }
        best, choice = SURE_FIT, None
        for stack, (option, *_) in ((stack, own) for stack, own in options.items() if own):
            if not option.linked and len(stack.members) > MOST_BEHIND_A_SHUT_DOOR:
                continue
            # The room must be the only one for the gap, as the gap is for the room.
            rivals = sum(
                rival.odds
                for other, theirs in options.items()
                for rival in theirs
                if other is not stack
                and rival.floor is option.floor
                and abs(rival.centre - option.centre) < _SAME_GAP
            )
            chance = 1 / (1 / option.chance + rivals / option.odds)
            if chance > best:
                best, choice = chance, (stack, option)
        return choice

    def _hosts(self, loose: Stack, larger: list[Stack]) -> list[Floor]:
        """The largest floors, and any that a link reaches."""
        links = self._links.towards(loose.members)
        reached = set(
            links.first[np.isin(links.second, loose.members) & (links.chances > 0.1)].tolist()
        )
        floors = [floor for stack in larger for floor in stack.floors]
        return [
            floor
            for rank, floor in enumerate(floors)
            if rank < LARGEST_FLOORS or not reached.isdisjoint(floor.members.tolist())
        ]

    def _doubt(self, floor: Floor, loose: Floor) -> float:
        """Log odds against a fit. Any room fits beside a lone room, which has no gap to fill."""
        doubt = chance_match(len(loose.members)) / 2 + _NO_GAP * (len(floor.members) == 1)
        stairs = [
            max(self._photos[index].stairs for index in one.members) for one in (floor, loose)
        ]
        may_be_a_storey = min(stairs) > SURE_STAIRS and len(loose.members) > MOST_BEHIND_A_SHUT_DOOR
        return doubt + _A_STOREY * may_be_a_storey
