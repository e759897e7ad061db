"""What the experiments share: their options, their rooms, and `panoplan` commands that run once."""

import argparse
import shlex
from dataclasses import dataclass
from pathlib import Path

from panoplan.cli.main import app
from panoplan.inference.model_spec import MODEL_FILE

TRAINING_ROOMS = "--count 3100 --seed 1 --width 896 --on-table 0.04 --outdoors 0.02"
TEST_ROOMS = "--count 500 --seed 2027"


def panoplan(*arguments: object) -> None:
    """Show a command and run it in this process, which spares importing torch again."""
    words = [str(each) for each in arguments]
    print("$ panoplan", shlex.join(words), flush=True)
    if status := app(words, standalone_mode=False):
        raise SystemExit(status)


@dataclass(frozen=True)
class Workspace:
    work: Path
    train_rooms: Path | None
    test_rooms: Path | None
    precision: str
    threads: int | None

    @staticmethod
    def options(description: str | None) -> argparse.ArgumentParser:
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("work", type=Path, help="a folder for rooms, runs, reports and tables")
        parser.add_argument("--train-rooms", type=Path, help="instead of rendering them")
        parser.add_argument("--test-rooms", type=Path, help="instead of rendering them")
        parser.add_argument("--precision", default="fp32", help="bf16 is faster on some CPUs")
        parser.add_argument("--threads", type=int)
        return parser

    @classmethod
    def of(cls, given: argparse.Namespace) -> "Workspace":
        return cls(given.work, given.train_rooms, given.test_rooms, given.precision, given.threads)

    @property
    def _threads(self) -> list[object]:
        return ["--threads", self.threads] if self.threads else []

    def rendered(self, name: str, flags: str) -> Path:
        panoplan("synth", "-o", self.work / name, *flags.split())
        return self.work / name

    def test_set(self) -> Path:
        return self.test_rooms or self.rendered("test-rooms", TEST_ROOMS)

    def train(self, name: str, *flags: object) -> Path:
        run = self.work / "runs" / name
        if not (run / MODEL_FILE).exists():
            rooms = self.train_rooms or self.rendered("train-rooms", TRAINING_ROOMS)
            panoplan(
                "train", rooms, "-o", run, "--precision", self.precision, *flags, *self._threads
            )
        return run

    def small_preset(self, preset: str) -> Path:
        return self.train(preset, "--preset", preset, "--size", "small")

    def report(self, name: str) -> Path:
        return self.work / "reports" / f"{name}.json"

    def evaluate(self, name: str, rooms: Path, *flags: object) -> Path:
        if not self.report(name).exists():
            panoplan("evaluate", rooms, "--json", self.report(name), *flags, *self._threads)
        return self.report(name)

    def compare(self, name: str, *arguments: object) -> None:
        table = self.work / f"{name}.md"
        panoplan("compare", *arguments, "-o", table)
        print(table.read_text(encoding="utf-8"))
