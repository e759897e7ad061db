"""What `panoplan predict` shows in the terminal."""

import itertools
import sys
from collections import Counter
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING

from panoplan.cli.terminal import as_typed, shown, unless_interrupted
from panoplan.inference.batch.outcome import Outcome
from panoplan.layout import quantities
from panoplan.layout.clarity import describe_confidence
from panoplan.layout.layout import Layout
from panoplan.layout.quantities import printable
from panoplan.layout.room_types import is_room

if TYPE_CHECKING:
    from panoplan.inference.batch import Batch
    from panoplan.inference.ray_batch import RayBatch

_KEPT = "A person's layout is kept, and the other files follow it; --force replaces it."
_SUMMARY_ROWS = {
    "done": "Done",
    "unchanged": "Already done",
    "corrected": "Corrected by a person, and kept",
    "failed": "Failed",
    "passed_over": "Passed over",
}


def report(batch: "Batch | RayBatch") -> int:
    """Runs the batch, and returns the exit status."""
    for stream in (sys.stdout, sys.stderr):
        # A name in any script must not stop a batch whose output is redirected on Windows.
        stream.reconfigure(errors="backslashreplace", line_buffering=True)  # type: ignore[union-attr]
    status = unless_interrupted(lambda: _report_one(batch) if batch.single else _report_many(batch))
    if not batch.linked and batch.out.parent != Path():
        out = shown(as_typed(batch.out))
        print(f"The photos' folder is read-only, so give `panoplan view` -o {out} too.")
    return status


def _report_one(batch: "Batch | RayBatch") -> int:
    (outcome,) = batch.run()
    record, units = outcome.record, batch.options.export_options.units
    if record is None:
        _print_failure(outcome)
        return 1
    lengths = (quantities.length_text(record, wall, units) for wall in record.room.wall_lengths)
    scale = quantities.scale_note(record, units)
    if not quantities.is_precise(record) and outcome.status != "corrected":
        scale += " For a measured plan, pass --camera-height or --room-height."
    print(f"{shown(outcome.photo)}: {_size(record, units)}")
    if is_room(record):
        print(f"  Walls: {', '.join(lengths)}\n  {scale}")
        if record.room.doubtful_walls and (clarity := describe_confidence(record, units)):
            print(f"  {clarity.advice}")
    _print_notes(outcome, record)
    print("Up to date:" if outcome.status == "unchanged" else "Files:")
    for name in outcome.files:
        print(f"  {shown(batch.out / name)}")
    return 0


def _report_many(batch: "Batch | RayBatch") -> int:
    from panoplan.cli.progress import progress_bar

    started, steps = perf_counter(), itertools.count(1)
    counts: Counter[str] = Counter()
    others: Counter[str] = Counter()
    # Where there is no bar, the numbered lines show the progress.
    with progress_bar("Predicting") as progress:
        progress(0, batch.steps)
        for outcome in batch.run(lambda: progress(next(steps), batch.steps)):
            counts[outcome.status] += 1
            counts["photos"] += outcome.name is not None
            if outcome.code == "other_file":
                others[printable(outcome.photo.suffix.lower()) or "no extension"] += 1
            elif outcome.status == "passed_over":
                print(f"{shown(outcome.photo)}: passed over, {outcome.message}")
            elif (record := outcome.record) is None:
                _print_failure(outcome)
            else:
                counts[f"scale {record.scale.source}"] += 1
                counts["warned"] += bool(record.warnings)
                size = _size(record, batch.options.export_options.units)
                place = f"[{counts['photos']}/{batch.count}] {shown(outcome.photo)}"
                print(f"{place}: {size}" + f", scale {record.scale.source}" * is_room(record))
                _print_notes(outcome, record)
    if others:
        kinds = ", ".join(f"{count} {suffix}" for suffix, count in others.most_common())
        print(f"Passed over, as no type of photo that panoplan reads: {kinds}")
    _print_summary(batch, counts, perf_counter() - started)
    return int(counts["failed"] > 0)


def _print_summary(batch: "Batch | RayBatch", counts: Counter[str], seconds: float) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    table = Table("Summary", Column("Files", justify="right"), box=box.SIMPLE_HEAD)
    for status, label in _SUMMARY_ROWS.items():
        if counts[status] or status in ("done", "failed"):
            table.add_row(label, f"{counts[status]:,}")
    table.add_section()
    for source in ("measured", "estimated", "assumed"):
        if count := counts[f"scale {source}"]:
            table.add_row(f"Scale {source}", f"{count:,}")
    if counts["warned"]:
        table.add_row("With warnings", f"{counts['warned']:,}")
    Console().print(table)
    print(f"Took {seconds:.1f} s. The files are in {shown(batch.out)}")
    if batch.table:
        print(f"A row for each input is in {shown(batch.table)}")


def _size(record: Layout, units: str) -> str:
    if not is_room(record):
        return "not a room, so no area"
    room = record.room
    facts = [
        *([record.type] if record.type else []),
        f"{'' if quantities.is_precise(record) else 'about '}"
        f"{quantities.area_text(record, room.area, units)}",
        f"{quantities.length_text(record, room.room_height, units)} high",
        f"{len(room.floor_polygon)} walls",
    ]
    for kind, count in Counter(each.kind for each in room.openings).items():
        facts.append(f"{count} {kind}{'s' if count > 1 else ''}")
    if clarity := describe_confidence(record):
        facts.append(f"walls {clarity.level}")
    return ", ".join(facts)


def _print_notes(outcome: Outcome, record: Layout) -> None:
    for caution in quantities.cautions(record):
        print(f"  Warning: {caution}")
    if outcome.status == "corrected":
        print(f"  {_KEPT}")
    if outcome.message:
        print(f"  {shown(outcome.message)}")


def _print_failure(outcome: Outcome) -> None:
    print(f"error: {shown(outcome.photo)}: {shown(outcome.message)}", file=sys.stderr)
