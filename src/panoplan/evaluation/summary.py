"""From a row for each room to means, groups and the checks of scale, confidence and warnings."""

from collections.abc import Iterable, Sequence

import numpy as np

from panoplan.datasets.groups import GROUPS
from panoplan.datasets.sample import NOT_A_ROOM
from panoplan.evaluation.matching import f_measure
from panoplan.evaluation.openings import ANY_KIND
from panoplan.evaluation.report import (
    AVERAGE,
    METRICS,
    ConfidenceScores,
    Means,
    OpeningScores,
    RoomRow,
    ScaleScores,
    Scores,
    WarningCounts,
)
from panoplan.geometry.frame import ASSUMED_CAMERA_HEIGHT, Array
from panoplan.geometry.room import OPENING_KINDS
from panoplan.layout.layout import OPEN_DOOR

TAGS = "tags"
DIVISIONS = (*GROUPS, TAGS)
SCENE_WARNINGS = ("sloped_ceiling", "two_level_ceiling", "stairs", "camera_in_doorway", NOT_A_ROOM)

Scene = tuple[Sequence[str], Sequence[str]]
"""A scene's tags, and the codes of its answer's warnings."""


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return float(np.mean(known)) if known else None


def _metric_means(scores: Sequence[Scores]) -> dict[str, float | None]:
    return {metric: _mean(each.value(metric) for each in scores) for metric in METRICS}


def means(scores: Sequence[Scores], answered: int) -> Means:
    solid = [each.iou_3d or 0 for each in scores]
    spread = np.std(solid, ddof=1) / np.sqrt(len(solid)) if len(solid) > 1 else None
    return Means(
        **_metric_means(scores),
        rooms=len(scores),
        answered=answered,
        boxes=sum(each.corner_error is not None for each in scores),
        iou_3d_standard_error=spread,
    )


def row_means(rows: Sequence[RoomRow], fitter: str | None = None) -> Means:
    scores = rows if fitter is None else [row.fitters[fitter] for row in rows]
    return means(scores, sum(row.error is None for row in rows))


def members(rows: Sequence[RoomRow], division: str) -> dict[str, list[int]]:
    """Which rows each group holds, in the groups' order. Tags overlap, and the others don't."""
    if division == TAGS:
        names = sorted({tag for row in rows for tag in row.tags} - set(GROUPS["pose"]))
        kinds = [tag for tag in names if not tag.startswith(OPEN_DOOR)]
        return {tag: [i for i, row in enumerate(rows) if tag in row.tags] for tag in kinds}
    found = {
        group: [index for index, row in enumerate(rows) if row.groups.get(division) == group]
        for group in GROUPS[division]
    }
    return {group: indices for group, indices in found.items() if indices}


def group_means(rows: Sequence[RoomRow]) -> dict[str, dict[str, Means]]:
    result = {}
    for division in DIVISIONS:
        groups = {
            group: row_means([rows[index] for index in indices])
            for group, indices in members(rows, division).items()
        }
        if groups and division != TAGS:
            parts = list(groups.values())
            groups[AVERAGE] = Means(
                **_metric_means(parts),
                rooms=sum(each.rooms for each in parts),
                answered=sum(each.answered for each in parts),
                boxes=sum(each.boxes for each in parts),
            )
        if groups:
            result[division] = groups
    return result


def opening_scores(rows: Sequence[RoomRow]) -> dict[str, OpeningScores] | None:
    """Over all rooms at once. `overall` needs the kind to be right, and `any_kind` doesn't."""
    tables = [row.openings for row in rows if row.openings is not None]

    def total(*kinds: str) -> OpeningScores:
        counts = [table[kind] for table in tables for kind in kinds]
        true, predicted = sum(it.true for it in counts), sum(it.predicted for it in counts)
        matched = sum(it.matched for it in counts)
        return OpeningScores(
            true=true,
            predicted=predicted,
            matched=matched,
            precision=matched / predicted if predicted else None,
            recall=matched / true if true else None,
            f1=f_measure(matched, true, predicted) if true + predicted else None,
        )

    each_kind = {kind: total(kind) for kind in (*OPENING_KINDS, ANY_KIND)}
    return {"overall": total(*OPENING_KINDS), **each_kind} if tables else None


def scale_scores(rows: Sequence[RoomRow]) -> ScaleScores | None:
    heights = [row.camera_height for row in rows if row.camera_height is not None]
    if not heights:
        return None
    true = np.array([each.true for each in heights])
    error = 100 * np.abs([each.estimated for each in heights] / true - 1)
    flat = 100 * np.abs(ASSUMED_CAMERA_HEIGHT / true - 1)
    covered = (100 * (it.interval[0] <= it.true <= it.interval[1]) for it in heights if it.interval)
    return ScaleScores(
        rooms=len(heights),
        median_error=np.median(error),
        mean_error=error.mean(),
        flat_median_error=np.median(flat),
        flat_mean_error=flat.mean(),
        interval_coverage=_mean(covered),
    )


def _ranks(values: Array) -> Array:
    """Equal values share the mean of their ranks."""
    _, group, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (counts.cumsum() - (counts - 1) / 2)[group]


def rank_correlation(first: Array, second: Array) -> float | None:
    """Spearman's. None when either side has only one value."""
    ranks = np.array([_ranks(first), _ranks(second)])
    return float(np.corrcoef(ranks)[0, 1]) if ranks.std(axis=1).all() else None


def confidence_scores(rows: Sequence[RoomRow]) -> ConfidenceScores | None:
    pairs = [(100 * row.confidence, row.iou_3d) for row in rows if row.confidence is not None]
    if not pairs:
        return None
    confidence, iou = np.array(pairs).T
    return ConfidenceScores(
        rooms=len(pairs),
        rank_correlation=rank_correlation(confidence, iou),
        mean_gap=(confidence - iou).mean(),
        mean_absolute_gap=np.abs(confidence - iou).mean(),
    )


def warning_counts(scenes: Sequence[Scene]) -> dict[str, WarningCounts]:
    """For each scene warning that is tagged or fired somewhere, and any other that fired."""
    result = {}
    for code in dict.fromkeys(
        [*SCENE_WARNINGS, *sorted({it for _, fired in scenes for it in fired})]
    ):
        tagged = [code in fired for tags, fired in scenes if code in tags]
        untagged = [code in fired for tags, fired in scenes if code not in tags]
        if tagged or any(untagged):
            result[code] = WarningCounts(
                tagged=len(tagged),
                fired_on_tagged=sum(tagged),
                untagged=len(untagged),
                fired_on_untagged=sum(untagged),
            )
    return result
