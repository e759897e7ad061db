"""`panoplan synth`: rendered, labelled rooms and homes."""

from pathlib import Path
from typing import Annotated, Any

import typer

from panoplan.cli.extras import needs_extra
from panoplan.cli.terminal import say
from panoplan.errors import SettingsError
from panoplan.synthetic.settings import HomeSettings, SynthSettings

_ROOMS, _HOMES = "Lone rooms", "Whole homes"
_COUNTS = {"rooms": 100, "homes": 10}


def _option(panel: str, text: str, default: object = None) -> Any:
    """One for rooms or for homes alone. It is None unless given, so that it can be refused."""
    return typer.Option(
        help=text, rich_help_panel=panel, show_default=str(default) if default else False
    )


def synth(
    out: Annotated[Path, typer.Option("--out", "-o", help="The folder for the renders.")],
    count: Annotated[
        int | None,
        typer.Option(help="How many the folder should hold.", show_default="100 rooms or 10 homes"),
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same renders.")] = 0,
    width: Annotated[int, typer.Option(help="Pixels, a multiple of 8.")] = SynthSettings.width,
    workers: Annotated[
        int | None, typer.Option(help="Processes.", show_default="one per CPU")
    ] = None,
    empty: Annotated[
        float | None,
        typer.Option(
            help="Share that are unfurnished.",
            show_default=f"{SynthSettings.empty} of rooms, {HomeSettings.empty} of homes",
        ),
    ] = None,
    supersample: Annotated[
        int, typer.Option(help="Render this many times wider, then reduce.")
    ] = SynthSettings.supersample,
    flaws: Annotated[
        bool, typer.Option(help="Add a real camera's colour casts, noise and tripod.")
    ] = SynthSettings.flaws,
    box: Annotated[
        float | None, _option(_ROOMS, "Weight of box-shaped rooms.", SynthSettings.box)
    ] = None,
    square: Annotated[
        float | None,
        _option(_ROOMS, "Weight of other square-cornered rooms.", SynthSettings.square),
    ] = None,
    slanted: Annotated[
        float | None, _option(_ROOMS, "Weight of rooms with slanted walls.", SynthSettings.slanted)
    ] = None,
    corners: Annotated[
        int | None, _option(_ROOMS, "Give every room this many corners, 4 to 12.")
    ] = None,
    on_table: Annotated[
        float | None, _option(_ROOMS, "Share of cameras standing low, on a table.")
    ] = None,
    outdoors: Annotated[
        float | None, _option(_ROOMS, "Share of gardens, streets and landscapes.")
    ] = None,
    balconies: Annotated[float | None, _option(_ROOMS, "Share of balconies and decks.")] = None,
    homes: Annotated[
        bool,
        typer.Option(
            "--homes", help="Render whole homes, each in a folder.", rich_help_panel=_HOMES
        ),
    ] = False,
    shoot: Annotated[
        str | None,
        _option(
            _HOMES,
            "guide, sparse, dense, a mix of those (mixed), or scattered.",
            HomeSettings.shoot,
        ),
    ] = None,
    storeys: Annotated[int | None, _option(_HOMES, "Give every home this many, 1 to 3.")] = None,
    photos: Annotated[
        int | None, _option(_HOMES, "Take this many in each home, which grows to suit.")
    ] = None,
) -> None:
    """Render labelled rooms or homes from a seed. Run it again to resume, or to add more."""
    shared = _given(width=width, empty=empty, supersample=supersample, flaws=flaws)
    for_rooms = _given(
        box=box, square=square, slanted=slanted, corners=corners, on_table=on_table,
        outdoors=outdoors, balconies=balconies,
    )  # fmt: skip
    for_homes = _given(shoot=shoot, storeys=storeys, photos=photos)
    for name in for_rooms if homes else for_homes:
        problem = "is for lone rooms, and can't go with" if homes else "needs"
        raise SettingsError("bad_synth_setting", f"--{name.replace('_', '-')} {problem} --homes")
    settings = (
        HomeSettings(**shared, **for_homes) if homes else SynthSettings(**shared, **for_rooms)
    )
    from panoplan.cli.progress import progress_bar
    from panoplan.system.cpus import available_cpus

    with needs_extra("synth"):
        from panoplan.synthetic.writing import write_homes, write_rooms

    things = "homes" if homes else "rooms"
    count = _COUNTS[things] if count is None else count
    workers = available_cpus() if workers is None else workers
    with progress_bar("Rendering") as progress:
        if isinstance(settings, HomeSettings):
            new = write_homes(out, count, seed, settings, workers, progress)
        else:
            new = write_rooms(out, count, seed, settings, workers, progress)
    kept = f"; {count - new} were already there" if new < count else ""
    say(f"Rendered {new} of {count} {things} in {out}{kept}")


def _given(**options: object) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
