"""Runs sections of the benchmark, and lays out what they measured."""

import json
import platform
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

import onnxruntime

from panoplan.benchmark.inputs import SAMPLE
from panoplan.benchmark.measuring import Bench, Row, yardstick_seconds
from panoplan.benchmark.sections import Section
from panoplan.errors import PanoplanError, missing_extra_message
from panoplan.evaluation.tables import Table, to_markdown
from panoplan.inference.predictor import Predictor
from panoplan.system.cpus import available_cpus

DEFAULT_MODELS = ("fast", "accurate")
_BUSY = 1.25  # A yardstick that moves by more than this during a run means a busy machine.


@dataclass(frozen=True)
class Results:
    machine: str
    models: list[str]
    yardstick_seconds: float
    yardstick_seconds_after: float
    sections: dict[str, list[Row]]

    def to_json(self) -> str:
        sections = {
            title: [asdict(row) | {"met": row.met} for row in rows]
            for title, rows in self.sections.items()
        }
        return json.dumps(asdict(self) | {"sections": sections}, indent=2, ensure_ascii=False)

    def to_markdown(self) -> str:
        return (
            "".join(f"### {it.title}\n\n{to_markdown(it)}\n" for it in self.tables())
            + self.caption()
            + "\n"
        )

    def caption(self) -> str:
        before, after = self.yardstick_seconds, self.yardstick_seconds_after
        text = f"{self.machine}. Models: {', '.join(self.models)}. "
        text += f"One yardstick took {before * 1000:.0f} ms"
        if max(before / after, after / before) > _BUSY:
            text += f", but {after * 1000:.0f} ms afterwards: the machine was busy, so run it again"
        return f"{text}."

    def tables(self) -> Iterator[Table]:
        """One for each section, without the empty columns."""
        for title, rows in self.sections.items():
            heading = [
                "Measure",
                "Result",
                "Time",
                "Times the speed of HorizonNet's network",
                "Target",
            ]
            cells = [_cells(row) for row in rows]
            used = [index for index in range(len(heading)) if any(row[index] for row in cells)]
            heading, *cells = ([row[index] for index in used] for row in (heading, *cells))
            yield Table(title, heading, cells)


def run_benchmark(
    sections: Sequence[Section],
    models: Sequence[str] = DEFAULT_MODELS,
    photo: Path = SAMPLE,
    on_section: Callable[[Section], object] = lambda _: None,
) -> Results:
    """Sections that need only one model take the first."""
    ids = [Predictor(model).model_id for model in models]
    with TemporaryDirectory(prefix="panoplan-benchmark-") as scratch:
        bench = Bench(Path(scratch), models, photo)
        bench.photo()  # A photo that is refused stops the run here, and not in every section.
        yardstick, measured = bench.yardstick, {}
        for section in sections:
            on_section(section)
            measured[section.title] = list(_rows(section, bench))
    machine = (
        f"{available_cpus()} {platform.machine()} cores, {platform.system()}, "
        f"Python {platform.python_version()}, ONNX Runtime {onnxruntime.__version__} "
        f"({onnxruntime.get_device()})"
    )
    return Results(machine, ids, yardstick, yardstick_seconds(), measured)


def _rows(section: Section, bench: Bench) -> Iterator[Row]:
    """A section that can't run here says why, and the others go on."""
    try:
        yield from resolve_name(f"{__package__}.{section.rows}")(bench)
    except PanoplanError as error:
        yield Row(section.title, None, note=error.message)
    except ModuleNotFoundError as error:
        if section.extra is None:
            raise
        yield Row(section.title, None, note=missing_extra_message(section.extra, error.name))


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.{1 if value >= 10 else 2}f}"


def _cells(row: Row) -> list[str]:
    if row.value is None:
        return [row.measure, f"not measured: {row.note}", "", "", ""]
    unit = {"×": "×"}.get(row.unit, f" {row.unit}")
    seconds = row.seconds or 0
    return [
        row.measure,
        _figure(row.value) + unit,
        f"{_figure(seconds)} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms" if seconds else "",
        f"{row.times_horizonnet:.1f}" if row.times_horizonnet else "",
        "" if row.limit is None else f"≤ {row.limit:g}, {'met' if row.met else 'missed'}",
    ]
