"""The report as one HTML page that needs no other file, no script and no network."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources

import jinja2
import numpy as np

from panoplan.evaluation import report_tables
from panoplan.evaluation.figure import FIGURE_SIZE, draw_example, scores_line
from panoplan.evaluation.report import AVERAGE, METRICS, Report
from panoplan.evaluation.run import Evaluation, Example
from panoplan.exports.images import jpeg_bytes

_SHOWN_ROOMS = 6
_SHOWN_PROBLEMS = 200
_GROUP_METRICS = [
    key for key in METRICS if key not in ("visible_iou_2d", "reprojected_iou_3d", "fallback_fits")
]


@dataclass(frozen=True)
class Bar:
    name: str
    rooms: int
    share: float
    """Of its chart's longest bar, in percent."""
    iou_3d: float | None = None


@dataclass(frozen=True)
class Figure:
    name: str
    caption: str
    jpeg: str


def _figures(examples: Sequence[Example]) -> list[Figure]:
    return [
        Figure(
            each.sample.name,
            scores_line(each),
            base64.b64encode(jpeg_bytes(np.asarray(draw_example(each)))).decode(),
        )
        for each in examples
    ]


def _balance(report: Report) -> dict[str, list[Bar]]:
    charts = {}
    for division, title in report_tables.DIVISION_TITLES.items():
        groups = {
            name: it for name, it in report.groups.get(division, {}).items() if name != AVERAGE
        }
        if groups and division != "manhattan":
            most = max(it.rooms for it in groups.values())
            charts[title] = [
                Bar(name, it.rooms, 100 * it.rooms / most, it.iou_3d) for name, it in groups.items()
            ]
    return charts


def _histogram(report: Report) -> list[Bar]:
    counts, edges = np.histogram([min(it.iou_3d or 0, 100) for it in report.rooms], 20, (0, 100))
    return [
        Bar(f"{edge:.0f}", count, 100 * count / counts.max())
        for edge, count in zip(edges.tolist(), counts.tolist(), strict=False)
    ]


def page_bytes(evaluation: Evaluation) -> bytes:
    report = evaluation.report
    source = resources.files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    worst = evaluation.worst[: min(_SHOWN_ROOMS, (len(report.rooms) + 1) // 2)]
    best = [each for each in evaluation.best[:_SHOWN_ROOMS] if each not in worst]
    problems = {
        "Bad labels, skipped": report.dataset.skipped,
        "Rooms with no answer, which score 0": [it.error for it in report.rooms if it.error],
        "Dropped": report.dataset.dropped,
        "Notes on labels": report.dataset.notes,
    }
    text = environment.from_string(source).render(
        report=report,
        overall=report_tables.overall_table(report),
        protocol=report_tables.protocol_tables(report),
        checks=report_tables.check_tables(report),
        groups=[
            report_tables.group_table(report, division, _GROUP_METRICS)
            for division in report_tables.telling_divisions(report)
        ],
        balance=_balance(report),
        histogram=_histogram(report),
        galleries={"Worst rooms": _figures(worst), "Best rooms": _figures(best)},
        figure_size=FIGURE_SIZE,
        problems=problems,
        shown_problems=_SHOWN_PROBLEMS,
    )
    return text.encode(errors="backslashreplace")
