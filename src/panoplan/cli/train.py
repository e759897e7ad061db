"""`panoplan train`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option, echo

from panoplan.cli.extras import needs_extra


def train(
    dataset: Annotated[
        Path | None, Argument(help="Labelled rooms. Without it, rooms are rendered from a seed.")
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="The run's folder, which then works as a --model."),
    ] = None,
    preset: Annotated[
        str | None,
        Option(
            help="fast (the default), accurate, large, ibarle, ricoh, horizonnet, led2net or "
            "lgtnet; verifier, for the part that joins photos; or upright, which finds up."
        ),
    ] = None,
    size: Annotated[
        str | None,
        Option(help="full (the default), or small for a CPU; built-in for a paper's shipped size."),
    ] = None,
    init: Annotated[str | None, Option(help="Fine-tune this run or built-in model.")] = None,
    config: Annotated[Path | None, Option(help="A TOML file of settings; flags win.")] = None,
    assignments: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Any setting; repeatable.")
    ] = None,
    steps: Annotated[int | None, Option(help="The run's length in steps.")] = None,
    epochs: Annotated[float | None, Option(help="The run's length in epochs.")] = None,
    batch_size: Annotated[int | None, Option(help="Rooms per step, over all processes.")] = None,
    learning_rate: Annotated[float | None, Option(help="The schedule's highest rate.")] = None,
    seed: Annotated[int | None, Option(help="Fixes weights, order and augmentation.")] = None,
    precision: Annotated[str | None, Option(help="fp32, or bf16 for mixed precision.")] = None,
    threads: Annotated[int | None, Option(help="CPU threads per process.")] = None,
    show_settings: Annotated[
        bool, Option("--show-settings", help="Print every setting as TOML, and stop.")
    ] = False,
) -> None:
    """Train or fine-tune a model. Repeat the command to resume."""
    if output is None and not show_settings:
        raise BadParameter("name the run's folder", param_hint="-o")
    flags = {
        "preset": preset,
        "size": size,
        "init": init,
        "steps": steps,
        "epochs": epochs,
        "batch_size": batch_size,
        "learning_rate": learning_rate,
        "seed": seed,
        "precision": precision,
        "threads": threads,
    }
    with needs_extra("train"):
        from panoplan.training import settings
        from panoplan.training.presets import choose_recipe

        given = settings.merge_layers(
            settings.read_settings_file(config) if config else {},
            settings.parse_assignments(assignments or []),
            {key: value for key, value in flags.items() if value is not None},
        )
        if given.get("preset") == "verifier":
            _train_verifier(given, dataset, None if show_settings else output)
            return
        if given.get("preset") == "upright":
            _train_upright(given, dataset, None if show_settings else output)
            return
        recipe = choose_recipe(given, output)
        if output is None or show_settings:
            echo(settings.to_toml(recipe.settings))
            return

        from panoplan.cli.train_progress import terminal_reporter
        from panoplan.training import loop

        with terminal_reporter() as reporter:
            loop.train(recipe, output, dataset, reporter)


def _train_verifier(given: dict[str, Any], dataset: Path | None, output: Path | None) -> None:
    from panoplan.training.settings import build_settings, to_toml
    from panoplan.training.verifier.settings import VerifierSettings

    if dataset is not None:
        raise BadParameter("the verifier renders its own homes; leave the dataset out")
    settings = build_settings(VerifierSettings, given)
    if output is None:
        echo(to_toml(settings))
        return

    from panoplan.cli.train_progress import terminal_reporter
    from panoplan.training.verifier.rebuilding import rebuild

    with terminal_reporter() as reporter:
        reporter.note(f"Wrote {rebuild(settings, output, reporter.progress)}")


def _train_upright(given: dict[str, Any], dataset: Path | None, output: Path | None) -> None:
    from panoplan.cli.train_progress import terminal_reporter
    from panoplan.training import settings, upright

    chosen = settings.build_settings(upright.UprightSettings, given)
    if output is None:
        echo(settings.to_toml(chosen))
        return
    with terminal_reporter() as reporter:
        reporter.note(f"Wrote {upright.rebuild(chosen, output, dataset, reporter)}")
