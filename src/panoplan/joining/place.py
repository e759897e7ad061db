"""From the photos' signatures to their places."""

from collections.abc import Callable, Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from panoplan.errors import SettingsError
from panoplan.geometry.frame import wrap_angle
from panoplan.geometry.polygon import dominant_direction
from panoplan.joining.adjusting import Bundle
from panoplan.joining.floors import HEIGHTS, Floor, Stack, repeats, split_floors
from panoplan.joining.gathering import gather, pair_budget
from panoplan.joining.links import Cache, Survey
from panoplan.joining.merging import Groups
from panoplan.joining.pairs.offsets import Offsets
from panoplan.joining.placing import LoosePart, Part, Placing, Pose
from panoplan.joining.signature import Signature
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
    order = sorted(range(len(signatures)), key=lambda index: signatures[index].key)
    photos, total = [signatures[index] for index in order], pair_budget(len(order))

    def on_pair(done: int) -> None:
        if progress:
            progress(min(done, total), total)

    # The matrices are small, so cores are better spent on separate pairs.
    with threadpool_limits(1):
        store = {} if cache is None else cache
        groups = gather(Survey(photos, verifier or shipped_verifier(), threads, store, on_pair))
        stacks = [_adjusted(groups, group) for group in groups.largest_first()]
    on_pair(total)
    outside = [
        stack for stack in stacks if all(photos[index].outdoors > 0.5 for index in stack.members)
    ]
    main, *others = [stack for stack in stacks if stack not in outside] or [Stack((), ())]
    return Placing(
        tuple(
            _part(photos, order, floor, height)
            for floor, height in zip(main.floors, main.elevations, strict=True)
        ),
        tuple(
            LoosePart(_part(photos, order, floor), (), "no_overlap")
            for stack in others
            for floor in stack.floors
        ),
        tuple(sorted(order[index] for stack in outside for index in stack.members)),
    )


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
