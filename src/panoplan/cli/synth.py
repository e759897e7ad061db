"""`panoplan synth`: rendered, labelled rooms."""

from pathlib import Path
from typing import Annotated

import typer

from panoplan.cli.extras import needs_extra
from panoplan.synthetic.settings import SynthSettings

_DEFAULT = SynthSettings()


def synth(
    out: Annotated[Path, typer.Option("--out", "-o", help="The folder for the rooms.")],
    count: Annotated[int, typer.Option(help="How many rooms the folder should hold.")] = 100,
    seed: Annotated[int, typer.Option(help="The same seed gives the same rooms.")] = 0,
    width: Annotated[int, typer.Option(help="Pixels, a multiple of 8.")] = _DEFAULT.width,
    workers: Annotated[
        int | None, typer.Option(help="Processes.", show_default="one per CPU")
    ] = None,
    box: Annotated[float, typer.Option(help="Weight of box-shaped rooms.")] = _DEFAULT.box,
    square: Annotated[
        float, typer.Option(help="Weight of other square-cornered rooms.")
    ] = _DEFAULT.square,
    slanted: Annotated[
        float, typer.Option(help="Weight of rooms with slanted walls.")
    ] = _DEFAULT.slanted,
    corners: Annotated[
        int | None, typer.Option(help="Give every room this many corners, 4 to 12.")
    ] = None,
    empty: Annotated[float, typer.Option(help="Share of unfurnished rooms.")] = _DEFAULT.empty,
    on_table: Annotated[
        float, typer.Option(help="Share of cameras standing low, on a table.")
    ] = _DEFAULT.on_table,
    outdoors: Annotated[
        float, typer.Option(help="Share of scenes that are no room.")
    ] = _DEFAULT.outdoors,
    supersample: Annotated[
        int, typer.Option(help="Render this many times wider, then reduce.")
    ] = _DEFAULT.supersample,
    flaws: Annotated[
        bool, typer.Option(help="Add a real camera's colour casts, noise and tripod.")
    ] = _DEFAULT.flaws,
) -> None:
    """Render labelled rooms from a seed. Run it again to resume, or to add more."""
    settings = SynthSettings(
        width=width,
        box=box,
        square=square,
        slanted=slanted,
        corners=corners,
        empty=empty,
        on_table=on_table,
        outdoors=outdoors,
        supersample=supersample,
        flaws=flaws,
    )
    from panoplan.cli.progress import progress_bar
    from panoplan.system.cpus import available_cpus

    with needs_extra("train"):
        from panoplan.synthetic.writing import write_rooms

    workers = available_cpus() if workers is None else workers
    with progress_bar("Rendering") as progress:
        new = write_rooms(out, count, seed, settings, workers, progress)
    kept = f"; {count - new} were already there" if new < count else ""
    print(f"Rendered {new} of {count} rooms in {out}{kept}")
