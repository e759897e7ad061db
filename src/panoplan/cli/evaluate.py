"""`panoplan evaluate`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from panoplan.cli.dataset_options import DatasetPath, LabelWidth, LayoutKind, Seed, Split, Subset
from panoplan.errors import SettingsError

if TYPE_CHECKING:
    from panoplan.evaluation.home_job import HomeJob
    from panoplan.evaluation.outputs import Outputs

_OUTPUTS = "Outputs"


def evaluate(
    dataset: DatasetPath,
    model: Annotated[
        str | None,
        typer.Option(help="accurate (the default), fast, large, ibarle, ricoh, or a run's folder."),
    ] = None,
    predictions: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="Score saved files instead: ours, HorizonNet's, LGT-Net's or AtlantaNet's.",
        ),
    ] = None,
    fitter: Annotated[
        list[str] | None,
        typer.Option(
            help="viterbi, adaptive, manhattan, polygon, cuboid, raw or file.py:function. Repeat "
            "it to fit one analysis in several ways.",
            show_default="the model's own",
        ),
    ] = None,
    protocol: Annotated[
        str | None,
        typer.Option(
            help="A paper's table: ibarle-table1 to ibarle-table5, ricoh-table1-atlanta, "
            "ricoh-table1-real, ricoh-table2 or ricoh-table3."
        ),
    ] = None,
    homes: Annotated[
        bool | None,
        typer.Option(
            "--homes/--rooms",
            help="Score whole homes, each joined from its photos, or each photo's room alone.",
            show_default="homes for a folder from synth --homes, else rooms",
        ),
    ] = None,
    tilt: Annotated[
        float | None,
        typer.Option(
            metavar="DEGREES",
            help="First turn each photo by any yaw, and pitch and roll it by up to this much.",
        ),
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Score only the first rooms.")] = None,
    threads: Annotated[
        int | None, typer.Option(min=1, help="Cores to use.", show_default="all")
    ] = None,
    split: Split = None,
    layout: LayoutKind = None,
    subset: Subset = None,
    label_width: LabelWidth = None,
    seed: Seed = 0,
    json: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Every score, room by room.", rich_help_panel=_OUTPUTS),
    ] = None,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="One page, with pictures.", rich_help_panel=_OUTPUTS),
    ] = None,
    sheet: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The worst rooms: .png or .jpg.", rich_help_panel=_OUTPUTS
        ),
    ] = None,
    label: Annotated[
        str | None, typer.Option(help="What tables call this run.", rich_help_panel=_OUTPUTS)
    ] = None,
    force: Annotated[
        bool,
        typer.Option(
            "--force",
            help="Replace files that are not ours, or were changed.",
            rich_help_panel=_OUTPUTS,
        ),
    ] = False,
) -> None:
    """Score a model, or saved predictions, on labelled rooms or homes."""
    # Each photo has one core to itself, so no library may start threads of its own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    import cv2

    from panoplan.cli import evaluate_report as terminal
    from panoplan.cli.progress import progress_bar
    from panoplan.datasets.homes import holds_our_homes
    from panoplan.evaluation.job import Job
    from panoplan.evaluation.outputs import Outputs

    cv2.setNumThreads(1)
    outputs = Outputs(json, html, sheet, force)
    asks_for_rooms = any([fitter, protocol, tilt, layout, subset, label_width, html, sheet, label])
    if homes and asks_for_rooms:
        message = "--homes takes only --model, --predictions, --split, --limit, --threads, --json"
        raise SettingsError("bad_option", message)
    if homes or (homes is None and not asks_for_rooms and holds_our_homes(dataset)):
        from panoplan.evaluation.home_job import HomeJob

        whole = HomeJob(
            dataset, model=model, predictions=predictions, split=split, limit=limit, threads=threads
        )
        raise typer.Exit(_score_homes(whole, outputs))
    job = Job(
        dataset,
        model=model,
        predictions=predictions,
        fitters=tuple(fitter or ()),
        protocol=protocol,
        split=split,
        layout=layout,
        subset=subset,
        label_width=label_width,
        tilt_degrees=tilt,
        seed=seed,
        limit=limit,
        threads=threads,
        label=label,
    )
    with progress_bar("Scoring") as progress:
        evaluation = job.run(progress)
    # A long run's scores must outlive either a closed pipe or a failed write.
    try:
        written = list(outputs.write(evaluation))
    finally:
        terminal.print_report(evaluation.report)
    for path in written:
        terminal.say(f"Wrote {path}")
    raise typer.Exit(1 if evaluation.report.dataset.skipped else 0)


def _score_homes(job: "HomeJob", outputs: "Outputs") -> int:
    from panoplan.cli import evaluate_report as terminal
    from panoplan.cli.progress import progress_bar
    from panoplan.exports.overwriting import write_files

    with progress_bar("Scoring") as progress:
        report = job.run(progress)
    try:
        if outputs.json:
            write_files({outputs.json: report.to_json().encode()}, force=outputs.force)
    finally:
        terminal.print_table(report.table())
        terminal.name_each("no answer for", report.failed)
        terminal.name_each("skipped", report.skipped)
    return 1 if report.skipped else 0
