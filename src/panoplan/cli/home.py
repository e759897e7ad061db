"""`panoplan home`."""

import os
from typing import Annotated

import typer

from panoplan.cli import sheet_options
from panoplan.cli.photo_options import (
    CameraHeight,
    Coverage,
    Model,
    NoPhoto,
    RoomHeight,
    Threads,
    Units,
)
from panoplan.exports.exporters import FORMATS

_DEFAULT_FORMATS = "json,svg"


def home(
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="PATH...", help="A folder of one home's 360° photos, or the photos."
        ),
    ],
    out: Annotated[str, typer.Option("--out", "-o", help="The folder to write to.")] = "out",
    format: Annotated[
        list[str] | None,
        typer.Option(
            help=f"Any of {', '.join(FORMATS)}, joined by commas.", show_default=_DEFAULT_FORMATS
        ),
    ] = None,
    camera_height: CameraHeight = None,
    room_height: RoomHeight = None,
    model: Model = None,
    units: Units = "metric",
    coverage: Coverage = None,
    no_photo: NoPhoto = False,
    force: Annotated[
        bool,
        typer.Option(
            "--force", help="Join afresh, and replace a corrected home and changed outputs."
        ),
    ] = False,
    threads: Threads = None,
    settings: sheet_options.SettingsFile = None,
    address: sheet_options.Address = None,
    date: sheet_options.Date = None,
    agency: sheet_options.Agency = None,
    logo: sheet_options.Logo = None,
    colour: sheet_options.Colour = None,
    paper: sheet_options.Paper = None,
) -> None:
    """Join a home's photos into one plan for each storey."""
    # Our matrices are small, and a pool of BLAS threads would only take cores from the network.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    import cv2

    from panoplan.cli.home_report import report
    from panoplan.inference.batch_options import BatchOptions
    from panoplan.joining.job import HomeJob

    options = BatchOptions(
        format or _DEFAULT_FORMATS,
        camera_height=camera_height,
        room_height=room_height,
        coverage=coverage,
        units=units,
        with_photo=not no_photo,
        force=force,
        sheet=sheet_options.sheet_of(settings, address, date, agency, logo, colour, paper),
    )
    job = HomeJob(paths, out, options, model=model, threads=threads)
    cv2.setNumThreads(job.batch.threads_per_photo)
    raise typer.Exit(report(job))
