"""`panoplan benchmark`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from panoplan.benchmark.sections import SECTIONS, choose_sections

_OPT_IN = [name for name, section in SECTIONS.items() if not section.by_default]


def benchmark(
    only: Annotated[
        list[str] | None,
        typer.Option(
            help=f"Any of {', '.join(SECTIONS)}, joined by commas; or all.",
            show_default=f"all but {', '.join(_OPT_IN)}",
        ),
    ] = None,
    model: Annotated[
        list[str] | None,
        typer.Option(
            help="A built-in model or a training run. Repeat it for several.",
            show_default="fast and accurate",
        ),
    ] = None,
    photo: Annotated[
        Path | None, typer.Option(help="Derive the inputs from this 360° photo of yours.")
    ] = None,
    json: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the results as JSON.")
    ] = None,
    markdown: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the tables as Markdown.")
    ] = None,
) -> None:
    """Time panoplan on this machine, in yardsticks: one 2048×2048 matrix product."""
    sections = choose_sections(only or ())
    from panoplan.benchmark.inputs import SAMPLE
    from panoplan.benchmark.running import DEFAULT_MODELS, run_benchmark
    from panoplan.cli.evaluate_report import print_table, say
    from panoplan.system.files import write_atomic

    results = run_benchmark(
        sections,
        model or DEFAULT_MODELS,
        photo or SAMPLE,
        lambda section: print(f"Measuring: {section.title}", file=sys.stderr),
    )
    for table in results.tables():
        print_table(table)
    say(results.caption())
    if json:
        write_atomic(json, results.to_json().encode())
    if markdown:
        write_atomic(markdown, results.to_markdown().encode())
