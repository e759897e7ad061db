"""The `panoplan` command."""

import sys
import warnings

import typer

from panoplan.cli.benchmark import benchmark
from panoplan.cli.compare import compare
from panoplan.cli.convert import convert
from panoplan.cli.evaluate import evaluate
from panoplan.cli.export import export
from panoplan.cli.home import home
from panoplan.cli.predict import predict
from panoplan.cli.synth import synth
from panoplan.cli.terminal import say
from panoplan.cli.train import train
from panoplan.cli.view import view
from panoplan.errors import PanoplanError

app = typer.Typer(
    help="360° photos to measured floor plans and 3D models.",
    no_args_is_help=True,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
)
for command in (home, predict, view, export, evaluate, compare, convert, synth, train, benchmark):
    app.command()(command)


def main() -> None:
    # Pillow remarks on damaged EXIF, which no result depends on.
    warnings.filterwarnings("ignore", module=r"PIL\.")
    try:
        app()
    except PanoplanError as error:
        say(f"error: {error}", stderr=True)
        sys.exit(1)
