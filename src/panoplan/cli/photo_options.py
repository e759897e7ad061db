"""The options that every command which predicts from users' photos has."""

from typing import Annotated

import typer

SCALE, MACHINE = "Scale", "Machines"
"""Panels of the help."""

CameraHeight = Annotated[
    str | None,
    typer.Option(
        help="The lens's height above the floor, such as 1.45, 145cm or 4'9\".",
        rich_help_panel=SCALE,
    ),
]
RoomHeight = Annotated[
    str | None, typer.Option(help="From floor to ceiling.", rich_help_panel=SCALE)
]
NoPhoto = Annotated[
    bool,
    typer.Option(
        "--no-photo",
        help="For handing on: no picture of the room unless --format names png, and no "
        "folder names.",
    ),
]
Threads = Annotated[
    int | None,
    typer.Option(min=1, help="Cores to use.", show_default="all", rich_help_panel=MACHINE),
]
Model = Annotated[
    str | None,
    typer.Option(help="accurate (the default), fast, large, ibarle, ricoh, or a run's folder."),
]
Units = Annotated[str, typer.Option(help="metric, imperial, or both on the plans.")]
Coverage = Annotated[
    str | None,
    typer.Option(
        help="What an untagged photo that is not 2:1 covers: 360x120, or its top and bottom "
        "latitude as 70,-50."
    ),
]
