"""A report as tables, for the terminal and the HTML page alike."""

from collections import Counter
from collections.abc import Sequence

from panoplan.evaluation.protocols import PROTOCOLS, Protocol
from panoplan.evaluation.report import AVERAGE, MAIN_METRICS, METRICS, RAW, Report
from panoplan.evaluation.tables import UNDEFINED, Table, metric_text, number

DIVISION_TITLES = {
    "corners": "Corners",
    "room_type": "Room type",
    "pose": "Camera pose",
    "manhattan": "Wall angles",
    "tags": "Tag",
}


def _fitted(report: Report) -> str:
    return report.model.fitters[0] if report.model.fitters else "Score"


def overall_table(report: Report) -> Table:
    overall = report.overall
    columns = {_fitted(report): overall, **report.fitters}
    telling = {
        "reprojected_iou_3d": overall.reprojected_iou_3d != overall.iou_3d,
        "fallback_fits": any(it.fallback_fits for it in columns.values()),
    }
    rows = [
        [metric.title + metric.unit, *(metric_text(key, it.value(key)) for it in columns.values())]
        for key, metric in METRICS.items()
        if any(it.value(key) is not None for it in columns.values()) and telling.get(key, True)
    ]
    notes = [f"{overall.answered:,} of {overall.rooms:,} rooms answered."]
    if overall.iou_3d_standard_error is not None:
        notes.append(f"Standard error of 3D IoU: {overall.iou_3d_standard_error:.2f}.")
    if 0 < overall.boxes < overall.rooms:
        notes.append(f"CE is of {overall.boxes:,} boxes.")
    header = ["Metric", *("before fitting" if name == RAW else name for name in columns)]
    return Table(f"{report.label} on {report.dataset.name}", header, rows, " ".join(notes))


def group_table(report: Report, division: str, metrics: Sequence[str] = MAIN_METRICS) -> Table:
    rows = [
        [name, f"{it.rooms:,}", *(metric_text(key, it.value(key)) for key in metrics)]
        for name, it in report.groups.get(division, {}).items()
    ]
    title = DIVISION_TITLES[division]
    header = [title, "Rooms", *(METRICS[key].title for key in metrics)]
    return Table(f"By {title.lower()}", header, rows)


def telling_divisions(report: Report) -> list[str]:
    """Those that divide the rooms. Ricoh's only merges room types, so it is not among them."""
    return [
        division
        for division, groups in report.groups.items()
        if division != "manhattan"
        and any(it.rooms < report.overall.rooms for it in groups.values())
    ]


def check_tables(report: Report) -> list[Table]:
    """Openings, scale, confidence and warnings, as far as the labels and the answers allow."""
    tables = []
    if report.openings:
        rows = [
            [
                kind.replace("_", " "),
                *(f"{count:,}" for count in (it.true, it.predicted, it.matched)),
                *(number(share, 3) for share in (it.precision, it.recall, it.f1)),
            ]
            for kind, it in report.openings.items()
        ]
        header = ["Kind", "True", "Found", "Matched", "Precision", "Recall", "F1"]
        tables.append(Table("Openings, at half overlap", header, rows))
    if scale := report.scale:
        errors = scale.median_error, scale.mean_error, scale.interval_coverage
        flat = scale.flat_median_error, scale.flat_mean_error, None
        rows = [
            [name, *(number(value, 1) for value in values)]
            for name, values in (("estimated", errors), ("flat 1.6 m", flat))
        ]
        header = ["Camera height", "Median error %", "Mean error %", "In 90% interval %"]
        tables.append(Table(f"Scale, in {scale.rooms:,} rooms", header, rows))
    if sure := report.confidence:
        rows = [
            ["Rank correlation", number(sure.rank_correlation, 3)],
            ["Mean gap, points", number(sure.mean_gap, 1, "+")],
            ["Mean absolute gap, points", number(sure.mean_absolute_gap, 1)],
        ]
        tables.append(Table("Confidence", ["Against 3D IoU", "Value"], rows))
    if report.warnings:
        rows = [
            [code, _share(it.fired_on_tagged, it.tagged), _share(it.fired_on_untagged, it.untagged)]
            for code, it in report.warnings.items()
        ]
        tables.append(Table("Warnings", ["Code", "Fired, with its tag", "Fired, without"], rows))
    return tables


def _share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,} ({part / whole:.0%})" if whole else UNDEFINED


def protocol_tables(report: Report) -> list[Table]:
    """The counts and the scores, each beside the published ones."""
    protocol = PROTOCOLS.get(report.protocol or "")
    return [_counts_table(report, protocol), _paper_table(report, protocol)] if protocol else []


def _counts_table(report: Report, protocol: Protocol) -> Table:
    facts, published = report.dataset, protocol.published_rooms
    rows = [["kept", f"{facts.kept:,}", f"{published:,}" if published else "not stated"]]
    corners = report.groups["corners"]
    for group, count in protocol.published_groups.items():
        here = corners[group].rooms if group in corners else 0
        rows.append([f"scored, {group} corners", f"{here:,}", f"{count:,}"])
    rows.append(["dropped", f"{len(facts.dropped):,}", UNDEFINED])
    for code, count in Counter(each.code for each in facts.dropped).items():
        rows.append([f"dropped: {code}", f"{count:,}", UNDEFINED])
    rows.append(["skipped as bad", f"{len(facts.skipped):,}", UNDEFINED])
    return Table("Rooms in the protocol", ["Rooms", "Here", "Published"], rows, protocol.caveat)


def _paper_table(report: Report, protocol: Protocol) -> Table:
    metrics = protocol.metrics
    lines = dict(report.groups.get(protocol.division or "", {}))
    # iBARLE's grouped tables end in the group average, and all others in the overall mean.
    if protocol.division in (None, "manhattan"):
        lines.pop(AVERAGE, None)
        lines["overall"] = report.overall
    lines |= {f"overall, {name}": report.fitters[name] for name in report.model.fitters[1:]}
    rows = [
        [name, f"{it.rooms:,}", *(metric_text(key, it.value(key)) for key in metrics)]
        for name, it in lines.items()
    ]
    rows.append(["published", UNDEFINED, *map(str, protocol.published_scores)])
    header = ["Group", "Rooms", *(METRICS[key].title for key in metrics)]
    return Table(protocol.title, header, rows, "Published: the paper's own method, as printed.")


def all_tables(report: Report) -> list[Table]:
    groups = [group_table(report, division) for division in telling_divisions(report)]
    return [overall_table(report), *(protocol_tables(report) or groups), *check_tables(report)]
