"""Ricoh's claim: adaptive post-processing against its two variants, on square and slanted rooms."""

from dataclasses import replace
from pathlib import Path

from workspace import Workspace

from panoplan.datasets.reading import open_dataset
from panoplan.errors import FitError
from panoplan.layout.layout import Layout
from panoplan.layout.layout_file import write_layout
from panoplan.walls.fitters import resolve_fitter
from panoplan.walls.targets import room_evidence

FITTERS = ("adaptive", "manhattan", "polygon")
TABLE = ("--by", "manhattan", "--metric", "iou_3d,junction,wireframe,plane")


def fit_true_signals(rooms: Path, fitter: str, folder: Path) -> None:
    """What the fitter would make of a perfect network. A room that it refuses scores 0."""
    for sample in open_dataset(rooms).samples:
        evidence = replace(room_evidence(sample.room, 1024), direction=sample.room.direction)
        try:
            room = resolve_fitter(fitter)(evidence)
        except FitError:
            continue
        write_layout(Layout(room, frame=sample.layout.frame), folder / f"{sample.name}.json")


def main() -> None:
    space = Workspace.of(Workspace.options(__doc__).parse_args())
    rooms = space.test_set()
    flags = [word for fitter in FITTERS for word in ("--fitter", fitter)]
    report = space.evaluate("fitters", rooms, "--model", "ricoh", *flags)
    space.compare("post-processing", report, *TABLE)

    rows = []
    for fitter in FITTERS:
        name = f"true-signals-{fitter}"
        folder = space.work / "predictions" / name
        if not space.report(name).exists():
            fit_true_signals(rooms, fitter, folder)
        rows.append(f"{fitter}={space.evaluate(name, rooms, '--predictions', folder)}")
    space.compare("post-processing-true-signals", *rows, *TABLE)


if __name__ == "__main__":
    main()
