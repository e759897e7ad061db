"""From the photos' signatures to their places."""

from collections.abc import Callable, Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from panoplan.errors import SettingsError
from panoplan.geometry.polygon import dominant_direction
from panoplan.joining.adjusting import Bundle
from panoplan.joining.describing import describe
from panoplan.joining.floors import HEIGHTS, Stack, split_floors
from panoplan.joining.footprints import Footprint
from panoplan.joining.gathering import gather, pair_budget
from panoplan.joining.links import Cache, Survey
from panoplan.joining.merging import Groups
from panoplan.joining.pairs.offsets import Offsets
from panoplan.joining.placing import Placing
from panoplan.joining.settling import Settler
from panoplan.joining.signature import Signature
from panoplan.joining.stacking import largest_first, stack_up, trued
from panoplan.joining.tracks import find_tracks
from panoplan.joining.verifier import Verifier, shipped_verifier

MAX_PHOTOS = 500


def check_count(photos: int) -> None:
    """Raise a SettingsError if there are more photos than can be joined."""
    if photos > MAX_PHOTOS:
        raise SettingsError(
            "too_many_photos",
            f"{photos} photos are too many for one home: at most {MAX_PHOTOS} can be joined. "
            "Put each home, or each wing, in a folder of its own.",
        )


def place(
    signatures: Sequence[Signature],
    threads: int = 1,
    progress: Callable[[int, int], None] | None = None,
    cache: Cache | None = None,
    verifier: Verifier | None = None,
) -> Placing:
    """Where each photo stood. The answer does not depend on their order, or on `threads`.

    `progress` is told how many pairs of photos are scored, and how many will be at most. `cache`
    keeps each scored pair under a key of hex digits, for later runs with the same photos.
    """
    check_count(len(signatures))
    if not signatures:
        return Placing(())
    verifier = verifier or shipped_verifier()
    order = sorted(range(len(signatures)), key=lambda index: signatures[index].key)
    photos, total = [signatures[index] for index in order], pair_budget(len(order))

    def on_pair(done: int) -> None:
        if progress:
            progress(min(done, total), total)

    # The matrices are small, so cores are better spent on separate pairs.
    with threadpool_limits(1):
        store = {} if cache is None else cache
        groups = gather(Survey(photos, verifier.pairs, threads, store, on_pair))
        stacks = [trued(photos, _adjusted(groups, group)) for group in groups.largest_first()]
    on_pair(total)
    outside = [stack for stack in stacks if _outdoors(photos, stack)]
    settler = Settler(photos, groups.survey.links, verifier.fits, 2 * groups.caution)
    stacks = settler.settle([stack for stack in stacks if stack not in outside])
    stacks = stack_up(photos, largest_first(stacks), groups.survey.links)
    return describe(groups, settler, _home_first(photos, stacks), outside, order)


def _home_first(photos: Sequence[Signature], stacks: list[Stack]) -> list[Stack]:
    """Of the stacks with many photos, the one with most floor. A few closets are not the home."""

    def floor_shown(stack: Stack) -> int:
        return sum(int(Footprint(photos, floor).covered.sum()) for floor in stack.floors)

    rivals = [stack for stack in stacks if 3 * len(stack.members) >= 2 * len(stacks[0].members)]
    home = max(rivals, key=floor_shown, default=None)
    return sorted(stacks, key=lambda stack: stack is not home)


def _outdoors(photos: Sequence[Signature], stack: Stack) -> bool:
    return bool(np.mean([photos[index].outdoors for index in stack.members]) > 0.5)


def _adjusted(groups: Groups, group: int) -> Stack:
    photos, members = groups.survey.photos, groups.members(group)
    poses, votes = groups.poses[members], np.zeros((len(members), len(HEIGHTS)))
    if len(members) > 1:
        links = groups.inner_links(group)
        bundle = Bundle(photos, members, poses, links, find_tracks(groups.survey, links))
        bundle.adjust()
        poses, votes = bundle.poses, bundle.height_votes(HEIGHTS)
    skew = dominant_direction(poses.turn, np.ones(len(members)))
    return split_floors(
        photos, members, Offsets.level(np.array(-skew), np.array(0j)).then(poses), votes
    )
