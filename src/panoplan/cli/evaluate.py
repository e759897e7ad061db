"""`panoplan evaluate`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from panoplan.cli.dataset_options import DatasetPath, LabelWidth, LayoutKind, Seed, Split, Subset

_OUTPUTS = "Outputs"


def evaluate(
    dataset: DatasetPath,
    model: Annotated[
        str | None, typer.Option(help="accurate (the default), fast, or a training run's folder.")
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
) -> None:
    """Score a model, or saved predictions, on labelled rooms."""
    # Each photo has one core to itself, so no library may start threads of its own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    import cv2

    from panoplan.cli import evaluate_report as terminal
    from panoplan.cli.progress import progress_bar
    from panoplan.evaluation.job import Job
    from panoplan.evaluation.outputs import Outputs
    from panoplan.evaluation.report_tables import all_tables

    cv2.setNumThreads(1)
    outputs = Outputs(json, html, sheet)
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
    report, facts = evaluation.report, evaluation.report.dataset
    for table in all_tables(report):
        terminal.print_table(table)
    terminal.count_by_cause("dropped", facts.dropped)
    terminal.count_by_cause("noted", facts.notes)
    errors = [row.error for row in report.rooms if row.error]
    terminal.count_by_cause("no answer for", [it for it in errors if it.code == "no_prediction"])
    terminal.name_each("no answer for", [it for it in errors if it.code != "no_prediction"])
    terminal.name_each("skipped", facts.skipped)
    counts = f"{len(facts.dropped):,} dropped, {len(facts.skipped):,} skipped as bad"
    terminal.say(f"{report.overall.rooms:,} scored of {facts.kept:,} kept; {counts}.")
    for path in outputs.write(evaluation):
        terminal.say(f"Wrote {path}")
    raise typer.Exit(1 if facts.skipped else 0)
