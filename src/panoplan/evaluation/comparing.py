"""Several runs in one table, each compared with the first, room by room."""

import csv
import io
from collections.abc import Sequence
from dataclasses import astuple, dataclass, fields
from itertools import compress

import numpy as np

from panoplan.errors import DatasetError, SettingsError
from panoplan.evaluation.intervals import Difference, paired_difference
from panoplan.evaluation.report import AVERAGE, METRICS, ModelFacts, Report, RoomRow, Scores
from panoplan.evaluation.summary import DIVISIONS, TAGS, members
from panoplan.evaluation.tables import UNDEFINED, Table, metric_text, number
from panoplan.exports.table import inert
from panoplan.geometry.frame import Array

ALL = "all"


@dataclass(frozen=True, eq=False)
class Variant:
    name: str
    model: ModelFacts
    seeds: list[dict[str, Scores]]
    """For each run, its rooms' scores by name."""

    def values(self, metric: str, rooms: Sequence[RoomRow]) -> Array:
        """(seeds, rooms), with NaN where the metric is undefined."""
        return np.array(
            [[it[room.name].value(metric) for room in rooms] for it in self.seeds], float
        )


@dataclass(frozen=True)
class Cell:
    variant: str
    seeds: int
    parameters: int | None
    budget: str | None
    group: str
    rooms: int
    metric: str
    mean: float | None
    seed_deviation: float | None
    difference: float | None
    """From the first variant."""
    low: float | None
    """The difference's 95% interval."""
    high: float | None


@dataclass(frozen=True)
class Comparison:
    title: str
    cells: list[Cell]
    unshared: int
    """Rooms that some of the reports lack, and that are left out of all."""


def _variants(runs: Sequence[tuple[str, Report]]) -> list[Variant]:
    """Runs of one name are seeds of one variant. Each fitter that was asked for is a variant."""
    found: dict[tuple[str, str | None], Variant] = {}
    first_runs: dict[str, Report] = {}
    for name, report in runs:
        fitters = report.model.fitters
        first = first_runs.setdefault(name, report)
        if (fitters, report.tilt_degrees) != (first.model.fitters, first.tilt_degrees):
            message = f"the runs named {name!r} differ in fitter or tilt, so they are no seeds"
            raise SettingsError("not_comparable", message)
        for fitter in [None, *fitters[1:]]:
            title = f"{name} ({fitter or fitters[0]})" if len(fitters) > 1 else name
            variant = found.setdefault((name, fitter), Variant(title, report.model, []))
            variant.seeds.append(
                {it.name: it.fitters.get(fitter, Scores()) if fitter else it for it in report.rooms}
            )
    return list(found.values())


def _shared_rooms(runs: Sequence[tuple[str, Report]]) -> tuple[list[RoomRow], int]:
    tables = [{room.name: room for room in report.rooms} for _, report in runs]
    rooms = [room for room in tables[0].values() if all(room.name in it for it in tables)]
    if not rooms:
        raise DatasetError("not_comparable", "the reports share no room")
    for (name, _), table in zip(runs, tables, strict=True):
        for room in rooms:
            if abs(table[room.name].true_area - room.true_area) > 1e-3 * room.true_area:
                message = f"{name} and {runs[0][0]} have different labels for the room {room.name}"
                raise DatasetError("not_comparable", message)
    return rooms, len(set().union(*tables)) - len(rooms)


def compare_reports(
    runs: Sequence[tuple[str, Report]], metrics: Sequence[str], division: str | None = None
) -> Comparison:
    """`runs` are (name, report) pairs. `division` adds a row for each of its groups."""
    for value, choices in [*((it, tuple(METRICS)) for it in metrics), (division, DIVISIONS)]:
        if value is not None and value not in choices:
            raise SettingsError("bad_option", f"{value!r} is not one of {', '.join(choices)}")
    rooms, unshared = _shared_rooms(runs)
    variants = _variants(runs)
    groups = members(rooms, division) if division else {}
    # A row is the unweighted mean of its strata, of which all but the group average have one.
    rows = [(ALL, [list(range(len(rooms)))]), *((name, [it]) for name, it in groups.items())]
    if groups and division != TAGS:
        rows.append((AVERAGE, list(groups.values())))
    values = {(it, key): it.values(key, rooms) for it in variants for key in metrics}
    cells = []
    for group, strata in rows:
        for variant in variants:
            for metric in metrics:
                own, base = values[variant, metric], values[variants[0], metric]
                gain = None if variant is variants[0] else paired_difference(own, base, strata)
                cells.append(_cell(variant, group, metric, own, strata, gain))
    return Comparison(f"{len(rooms):,} rooms of {runs[0][1].dataset.name}", cells, unshared)


def _cell(
    variant: Variant,
    group: str,
    metric: str,
    values: Array,
    strata: list[list[int]],
    gain: Difference | None,
) -> Cell:
    masked = np.ma.masked_invalid(values)
    seeds = np.ma.stack([masked[:, it].mean(axis=1) for it in strata]).mean(axis=0).compressed()
    return Cell(
        variant.name,
        len(variant.seeds),
        variant.model.parameters,
        variant.model.budget,
        group,
        sum(map(len, strata)),
        metric,
        mean=float(seeds.mean()) if len(seeds) else None,
        seed_deviation=float(seeds.std(ddof=1)) if len(seeds) > 1 else None,
        difference=gain.mean if gain else None,
        low=gain.low if gain else None,
        high=gain.high if gain else None,
    )


def to_csv(comparison: Comparison) -> str:
    """A line for each variant, group and metric, with each number in a column of its own."""
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(field.name for field in fields(Cell))
    for cell in comparison.cells:
        values = (round(it, 6) if isinstance(it, float) else it for it in astuple(cell))
        writer.writerow(inert(it) if isinstance(it, str) else it for it in values)
    return stream.getvalue()


def _texts(cell: Cell) -> list[str]:
    digits = METRICS[cell.metric].digits
    mean = metric_text(cell.metric, cell.mean)
    if cell.seed_deviation is not None:
        mean += f" ± {number(cell.seed_deviation, digits)}"
    gain = number(cell.difference, digits, "+")
    if cell.low is not None:
        gain += f" ({number(cell.low, digits, '+')}, {number(cell.high, digits, '+')})"
    return [mean, gain]


def to_table(comparison: Comparison) -> Table:
    cells = comparison.cells
    metrics = list(dict.fromkeys(cell.metric for cell in cells))
    rows = []
    for start in range(0, len(cells), len(metrics)):
        cell = cells[start]
        size = f"{cell.parameters / 1e6:.3g} M" if cell.parameters else UNDEFINED
        facts = [cell.budget or UNDEFINED, size] if cell.group == ALL else ["", ""]
        scores = [text for each in cells[start : start + len(metrics)] for text in _texts(each)]
        rows.append([cell.group, cell.variant, *facts, str(cell.seeds), f"{cell.rooms:,}", *scores])
    header = ["Group", "Variant", "Training", "Parameters", "Seeds", "Rooms"]
    header += [text for key in metrics for text in (METRICS[key].title, "Δ")]
    grouped, pooled = any(it.group != ALL for it in cells), any(it.seeds > 1 for it in cells)
    trained = any(it.budget for it in cells)
    shown = [grouped, True, trained, any(it.parameters for it in cells), pooled, grouped]
    shown += [True, len({it.variant for it in cells}) > 1] * len(metrics)
    header, *rows = (list(compress(row, shown)) for row in [header, *rows])
    notes = ["Δ: the paired difference from the first variant, with its 95% interval."]
    if pooled:
        notes.append("±: the standard deviation over seeds, which the intervals include.")
    if comparison.unshared:
        notes.append(f"Left out, as not in every report: {comparison.unshared:,} rooms.")
    return Table(comparison.title, header, rows, " ".join(notes), sum(shown[:3]))
