"""The options that every command which draws plans has."""

from pathlib import Path
from typing import Annotated, Any

import typer

from panoplan.drawing.sheet_settings import SETTINGS_VARIABLE, SheetSettings


def _option(help: str, *names: str) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="The plan's sheet")


SettingsFile = Annotated[
    Path | None,
    _option(f"A TOML file with any of the options below. {SETTINGS_VARIABLE} may name one too."),
]
Address = Annotated[str | None, _option("The heading of the plans.")]
Date = Annotated[str | None, _option("As it is to be printed, or today.")]
Agency = Annotated[str | None, _option("Your firm's name.")]
Logo = Annotated[Path | None, _option("A PNG or JPEG file.")]
Colour = Annotated[str | None, _option("Such as '#0a5c8f' or navy.", "--colour", "--color")]
Paper = Annotated[str | None, _option("A4 (the default) or Letter.")]


def sheet_of(
    settings: Path | None,
    address: str | None,
    date: str | None,
    agency: str | None,
    logo: Path | None,
    colour: str | None,
    paper: str | None,
) -> SheetSettings:
    """An option outranks the settings file."""
    sheet = SheetSettings.of(settings)
    return sheet.overridden(
        address=address, date=date, agency=agency, logo=logo, colour=colour, paper=paper
    )
