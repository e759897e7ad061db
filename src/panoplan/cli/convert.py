"""`panoplan convert`."""

from pathlib import Path
from typing import Annotated

import typer

from panoplan.cli.dataset_options import DatasetPath, LabelWidth, LayoutKind, Seed, Split, Subset


def convert(
    dataset: DatasetPath,
    out: Annotated[Path, typer.Option("--out", "-o", help="The folder to write to.")],
    to: Annotated[
        str,
        typer.Option("--to", "--format", help="layout, or label_cor with level 1024×512 photos."),
    ] = "layout",
    force: Annotated[
        bool, typer.Option("--force", help="Replace files that are not ours, or were changed.")
    ] = False,
    split: Split = None,
    layout: LayoutKind = None,
    subset: Subset = None,
    label_width: LabelWidth = None,
    seed: Seed = 0,
) -> None:
    """Turn any known labels into layout files, or into label_cor folders."""
    from panoplan.cli import evaluate_report as terminal
    from panoplan.cli.progress import progress_bar
    from panoplan.datasets.converting import convert_dataset
    from panoplan.datasets.reading import open_dataset

    labels = open_dataset(
        dataset, split, layout=layout, subset=subset, label_width=label_width, seed=seed
    )
    with progress_bar("Converting") as progress:
        written, failed = convert_dataset(labels, out, to, force, progress)
    terminal.count_by_cause("dropped", labels.dropped)
    terminal.count_by_cause("noted", labels.notes)
    terminal.name_each("skipped", bad := [*labels.skipped, *failed])
    counts = f"{len(labels.dropped):,} dropped, {len(bad):,} skipped"
    terminal.say(f"{written:,} converted from {labels.format}, in {out}; {counts}.")
    raise typer.Exit(1 if bad or not written else 0)
