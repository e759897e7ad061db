"""The options that every command which predicts from users' photos has."""

from typing import Annotated

import typer

Model = Annotated[
    str | None, typer.Option(help="accurate (the default), fast, or a training run's folder.")
]
Units = Annotated[str, typer.Option(help="metric, imperial, or both on the plans.")]
Coverage = Annotated[
    str | None,
    typer.Option(
        help="What an untagged photo that is not 2:1 covers: 360x120, or its top and bottom "
        "latitude as 70,-50."
    ),
]
