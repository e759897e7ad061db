"""`panoplan predict`."""

import os
from typing import Annotated

import typer

from panoplan.cli import sheet_options
from panoplan.cli.extras import needs_extra
from panoplan.cli.photo_options import (
    MACHINE,
    SCALE,
    CameraHeight,
    Coverage,
    Model,
    NoPhoto,
    RoomHeight,
    Threads,
    Units,
)
from panoplan.errors import SettingsError
from panoplan.exports.exporters import DEFAULT_FORMATS, FORMATS


def predict(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="360° photos, or folders of them.")
    ],
    out: Annotated[
        str, typer.Option("--out", "-o", help="The folder to write to. Subfolders are mirrored.")
    ] = "out",
    format: Annotated[
        list[str] | None,
        typer.Option(
            help=f"Any of {', '.join(FORMATS)}, joined by commas.",
            show_default=",".join(DEFAULT_FORMATS),
        ),
    ] = None,
    camera_height: CameraHeight = None,
    room_height: RoomHeight = None,
    same_tripod: Annotated[
        bool,
        typer.Option(
            "--same-tripod",
            help="All the photos were shot from one height: estimate it from them together.",
            rich_help_panel=SCALE,
        ),
    ] = False,
    model: Model = None,
    units: Units = "metric",
    coverage: Coverage = None,
    no_photo: NoPhoto = False,
    force: Annotated[
        bool,
        typer.Option(
            "--force",
            help="Do every photo afresh, and replace corrected layouts and changed outputs.",
        ),
    ] = False,
    threads: Threads = None,
    ray: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            help="Run on the Ray cluster at this address; auto finds a running one, and local "
            "starts one. Paths may then be s3:// or gs:// too. Needs the ray extra.",
            rich_help_panel=MACHINE,
        ),
    ] = None,
    settings: sheet_options.SettingsFile = None,
    address: sheet_options.Address = None,
    date: sheet_options.Date = None,
    agency: sheet_options.Agency = None,
    logo: sheet_options.Logo = None,
    colour: sheet_options.Colour = None,
    paper: sheet_options.Paper = None,
) -> None:
    """Turn 360° photos of rooms into layouts, floor plans and 3D models."""
    # Our matrices are small, and a pool of BLAS threads would only take cores from the network.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from panoplan.cli.predict_report import report
    from panoplan.inference.batch_options import BatchOptions

    options = BatchOptions(
        format or None,
        camera_height=camera_height,
        room_height=room_height,
        coverage=coverage,
        units=units,
        with_photo=not no_photo,
        same_tripod=same_tripod,
        force=force,
        sheet=sheet_options.sheet_of(settings, address, date, agency, logo, colour, paper),
    )
    if ray is not None:
        from panoplan.inference.ray_session import ray_session

        with needs_extra("ray"), ray_session(ray, threads):
            from panoplan.inference.ray_batch import RayBatch

            raise typer.Exit(report(RayBatch(paths, out, options, model=model)))
    for path in (*paths, out):
        if "://" in path:
            raise SettingsError("needs_ray", "an object store is reached only with --ray", path)

    import cv2

    from panoplan.inference.batch import Batch

    batch = Batch(paths, out, options, model=model, threads=threads)
    cv2.setNumThreads(batch.threads_per_photo)
    raise typer.Exit(report(batch))
