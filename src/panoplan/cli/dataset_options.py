"""The options that choose a dataset's labels, which `evaluate` and `convert` share."""

from pathlib import Path
from typing import Annotated

import typer

_PANEL = "Labels"

DatasetPath = Annotated[
    Path,
    typer.Argument(
        metavar="DATASET",
        help="Layout files, label_cor folders, ZInD, MatterportLayout or Structured3D.",
    ),
]
Split = Annotated[
    str | None,
    typer.Option(
        help="train, val, test, or a sum like val+test.", show_default="all", rich_help_panel=_PANEL
    ),
]
LayoutKind = Annotated[
    str | None,
    typer.Option(
        help="ZInD: raw (the default), visible or complete. "
        "Structured3D: full (the default), simple or empty.",
        rich_help_panel=_PANEL,
    ),
]
Subset = Annotated[
    str | None,
    typer.Option(
        help="inside or balanced. ZInD: also simple or horizonnet. Layouts: also checked, or "
        "all to include predictions that nobody corrected or checked.",
        rich_help_panel=_PANEL,
    ),
]
LabelWidth = Annotated[
    int | None,
    typer.Option(
        help="The width of label_cor's pixel grid, if it is neither 1024 nor the photo's.",
        rich_help_panel=_PANEL,
    ),
]
Seed = Annotated[
    int, typer.Option(help="For the balanced subset, and any tilts.", rich_help_panel=_PANEL)
]
