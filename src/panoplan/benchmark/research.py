"""The researcher's commands: scoring, converting and rendering."""

from collections.abc import Iterator
from functools import partial

from panoplan.benchmark.measuring import SMALL, Bench, Row, run_command, warm_seconds
from panoplan.datasets.reading import open_dataset
from panoplan.datasets.sample import Sample
from panoplan.evaluation.answers import Answer
from panoplan.evaluation.scoring import RoomScorer
from panoplan.inference.predictor import Predictor

_PHOTOS = 8


def _score(sample: Sample, answer: Answer) -> None:
    RoomScorer(sample).answered(answer)


def dataset_rows(bench: Bench) -> Iterator[Row]:
    """A model's answers for the turned photos serve as labels, and as predictions too."""
    predictor, small, large = Predictor(bench.models[0]), bench.out(), bench.out()
    photos = [bench.photo(SMALL, variant) for variant in range(_PHOTOS)]
    layouts = [predictor.predict(photo) for photo in photos]
    for folder, rooms in {small: 10, large: 200}.items():
        for index in range(rooms):
            layouts[index % _PHOTOS].save(folder / f"{index:04}.json")

    predicting = warm_seconds(partial(predictor.predict, photo) for photo in photos)
    # Each label meets another photo's answer, so that no metric has it easy.
    answers = [Answer(layout, layout.frame.levelling) for layout in layouts[1:]]
    pairs = zip(open_dataset(small).samples, answers, strict=False)
    scoring = warm_seconds(partial(_score, sample, answer) for sample, answer in pairs)
    yield bench.row("Scoring one room with every metric, warm", scoring)
    yield Row(
        f"Scoring against predicting with {predictor.spec.name}", scoring / predicting, "×", 1
    )

    for rooms, folder in {10: small, 200: large}.items():
        report = bench.out() / "report.json"
        commands = {
            "evaluate --predictions": (
                "evaluate",
                folder,
                "--predictions",
                folder,
                "--json",
                report,
            ),
            "compare": ("compare", f"a={report}", f"b={report}"),
            "convert": ("convert", folder, "-o", bench.out()),
        }
        for name, arguments in commands.items():
            yield bench.row(f"panoplan {name}, {rooms} rooms", run_command(*arguments).seconds)


def synth_rows(bench: Bench) -> Iterator[Row]:
    run_command("synth", "--count", 1, "-o", bench.out())  # Compiles the renderer, if need be.
    for rooms in (10, 100):
        seconds = bench.cold_seconds("synth", "--count", rooms, repeats=1)
        yield bench.row(f"panoplan synth, {rooms} rooms, each", seconds / rooms)
