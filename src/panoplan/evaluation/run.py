"""Scoring a source of answers on a dataset."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from panoplan.datasets.sample import NOT_A_ROOM, Dataset, Sample, Skipped, dropped
from panoplan.errors import DatasetError, ModelError, PanoplanError, PhotoError, SettingsError
from panoplan.evaluation import summary
from panoplan.evaluation.answers import Answerer
from panoplan.evaluation.frames import Placed
from panoplan.evaluation.report import RAW, DatasetFacts, Problem, Report, RoomRow
from panoplan.evaluation.scoring import RoomScorer
from panoplan.system.in_order import map_in_order

KEPT_EXAMPLES = 12
"""How many of the worst rooms, and of the best, are kept for drawing."""


@dataclass(frozen=True, eq=False)
class Example:
    sample: Sample
    row: RoomRow
    placed: Placed | None


@dataclass(frozen=True, eq=False)
class Evaluation:
    report: Report
    worst: list[Example]
    """The worst first."""
    best: list[Example]
    """The best first. A small dataset's rooms may be in both lists."""


@dataclass(frozen=True)
class RunSettings:
    threads: int = 1
    limit: int | None = None
    """Score only so many rooms, from the first."""
    depth_width: int = 1024
    label: str | None = None
    protocol: str | None = None
    tilt_degrees: float | None = None
    """For the record: the answerer does the tilting."""


def evaluate_dataset(
    dataset: Dataset,
    answerer: Answerer,
    settings: RunSettings | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Evaluation:
    """`progress` is told how many rooms are done, and of how many."""
    settings = settings or RunSettings()
    if settings.threads < 1 or (settings.limit is not None and settings.limit < 1):
        raise SettingsError("bad_option", "threads and limit must be 1 or more")
    usable = [it for it in dataset.samples if it.image is not None or not answerer.needs_photos]
    samples = usable[: settings.limit]
    if not samples:
        raise DatasetError("no_rooms", _why_empty(dataset), dataset.path)
    fitted = answerer.facts.fitters[:1] != [RAW]

    def score(sample: Sample) -> Example:
        scorer = RoomScorer(sample, settings.depth_width)
        try:
            return Example(sample, *scorer.answered(answerer.answer(sample), fitted))
        except (ModelError, SettingsError):
            raise  # The run is at fault, not this room.
        except PanoplanError as error:
            return Example(sample, scorer.unanswered(error, answerer.other_fitters, fitted), None)

    rows: list[RoomRow] = []
    ranked: list[Example] = []
    for example in map_in_order(score, samples, settings.threads):
        rows.append(example.row)
        ranked = sorted([*ranked, example], key=lambda each: each.row.iou_3d or 0)
        del ranked[KEPT_EXAMPLES:-KEPT_EXAMPLES]
        if progress:
            progress(len(rows), len(samples))
    scenes: list[summary.Scene] = [(row.tags, row.warnings) for row in rows if row.error is None]
    others = [it for it in dataset.non_rooms if it.image is not None or not answerer.needs_photos]
    others = others[: len(others) * len(samples) // len(usable)]
    scenes += filter(None, map_in_order(lambda it: _scene(answerer, it), others, settings.threads))
    report = Report(
        label=settings.label or answerer.facts.name,
        overall=summary.row_means(rows),
        model=answerer.facts,
        dataset=_facts(dataset, usable),
        protocol=settings.protocol,
        tilt_degrees=settings.tilt_degrees,
        seed=dataset.selection.seed,
        fitters={name: summary.row_means(rows, name) for name in answerer.other_fitters},
        groups=summary.group_means(rows),
        openings=summary.opening_scores(rows),
        scale=summary.scale_scores(rows),
        confidence=summary.confidence_scores(rows),
        warnings=summary.warning_counts(scenes),
        rooms=rows,
    )
    return Evaluation(report, ranked[:KEPT_EXAMPLES], ranked[::-1][:KEPT_EXAMPLES])


def _scene(answerer: Answerer, sample: Sample) -> summary.Scene | None:
    """For a scene that is no room, to refuse the photo is as good as to warn."""
    try:
        return sample.tags, [warning.code for warning in answerer.answer(sample).record.warnings]
    except PhotoError:
        return sample.tags, [NOT_A_ROOM]
    except PanoplanError:
        return None


def _why_empty(dataset: Dataset) -> str:
    if dataset.samples:
        return "none of its labels has a photo, so only --predictions can be scored"
    left_out = dataset.skipped + dataset.dropped
    example = f"; {len(left_out)} were left out, such as {left_out[0]}" if left_out else ""
    return f"it holds no room to score{example}"


def _facts(dataset: Dataset, usable: Sequence[Sample]) -> DatasetFacts:
    def problems(entries: Iterable[Skipped]) -> list[Problem]:
        return [Problem(name=it.name, code=it.code, message=it.message) for it in entries]

    scored = set(usable)
    unscored = [
        *(dropped(it.name, NOT_A_ROOM, "it is tagged as no room") for it in dataset.non_rooms),
        *(
            dropped(it.name, "no_photo", "its photo is absent")
            for it in dataset.samples
            if it not in scored
        ),
    ]
    return DatasetFacts(
        name=dataset.path.name,
        format=dataset.format,
        split="+".join(dataset.selection.splits) or None,
        layout=dataset.selection.layout,
        subset=dataset.selection.subset,
        kept=len(usable),
        skipped=problems(dataset.skipped),
        dropped=problems([*dataset.dropped, *unscored]),
        notes=problems(dataset.notes),
    )
