"""`panoplan view`."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from panoplan.cli.photo_options import Coverage, Model
from panoplan.cli.terminal import say

if TYPE_CHECKING:
    from panoplan.inference.predictor import Predictor


def view(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            help="Photos, folders, layouts or a home. With none, drop photos on the page."
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out",
            "-o",
            help="Folder for new layouts and dropped photos. By default, layouts lie where "
            "predict last put the folder's, or else beside their photos.",
        ),
    ] = None,
    model: Model = None,
    units: Annotated[
        str | None, typer.Option(help="metric or imperial. By default, as the page last had it.")
    ] = None,
    coverage: Coverage = None,
    settings: Annotated[
        Path | None, typer.Option(help="A TOML file with the address, logo and so on for plans.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Look at rooms and homes, measure and correct them in a browser."""
    import threading
    import webbrowser

    from panoplan.drawing.sheet_settings import SheetSettings
    from panoplan.geometry.units import check_units
    from panoplan.inference.models import BUILT_IN
    from panoplan.panorama.coverage import parse_coverage
    from panoplan.viewer.finding import find_rooms
    from panoplan.viewer.launch import Launch
    from panoplan.viewer.server import Server
    from panoplan.viewer.workspace import Workspace

    def load_model() -> "Predictor":
        from panoplan.inference.predictor import Predictor

        return Predictor(model)

    if units is not None:
        check_units(units)
    if coverage is not None:
        parse_coverage(coverage)
    sheet = SheetSettings.of(settings)
    opened = find_rooms(paths or [], out)
    for problem in opened.problems:
        say(f"warning: {problem}", stderr=True)
    workspace = Workspace(opened, load_model, coverage)
    if model not in (None, *BUILT_IN):
        workspace.model.result()  # A mistyped name is better refused here than on the page.
    places = [str(path.absolute()) for path in paths or [opened.drop_folder]]
    options = {"-o": out and out.absolute(), "--model": model, "--coverage": coverage}
    options["--settings"] = settings and settings.absolute()
    given = [str(word) for option in options.items() if option[1] for word in option]
    server = Server(workspace, port, Launch(units, model, coverage, sheet, [*places, *given]))
    typer.echo(f"panoplan is at {server.url}")
    typer.echo("Edits are saved as you make them. Press Ctrl+C to stop.")
    if browser:  # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.run()
