"""What `panoplan home` shows in the terminal."""

import itertools
from collections.abc import Iterator

from panoplan.cli.progress import progress_bar
from panoplan.cli.terminal import as_typed, say, unless_interrupted
from panoplan.drawing.captions import home_scale_note
from panoplan.geometry.units import format_area
from panoplan.joining.job import HomeJob
from panoplan.joining.keeping import is_taped
from panoplan.layout.home import LISTED_APART, Home, HomeRoom, Storey

_OF_THE_PICTURE = (
    *("cropped_view", "coverage_ignored", "coverage_corrected", "uncertain_coverage"),
    *("dark_photo", "few_lines", "turned_upright", "uncertain_up"),
)
"""Warnings that a better file would cure. Those about a room come with the home."""


def report(job: HomeJob) -> int:
    """Runs the job, and returns the exit status."""
    return unless_interrupted(lambda: _report(job))


def _report(job: HomeJob) -> int:
    failed = _predict(job)
    if failed and not job.batch.count:
        return 1
    say("Joining the photos…")
    with progress_bar("Joining") as progress:
        home = job.join(progress)
    saved = job.save(home)
    for line in _describe(home, job.options.export_options.units):
        say(line)
    if any(job.options.heights) and is_taped(home):
        say("The height that you gave is not used, since a length typed in the editor outranks it.")
    for remark in saved.remarks:
        say(remark)
    say("Files:" if saved.changed else "Up to date:")
    for path in saved.files:
        say(f"  {path}")
    say(f"To check and correct it: panoplan view {as_typed(job.path)}")
    return int(failed)


def _predict(job: HomeJob) -> bool:
    """Whether any photo failed."""
    steps, numbers, failed = itertools.count(1), itertools.count(1), False
    with progress_bar("Reading photos") as progress:
        for outcome in job.predict(lambda: progress(next(steps), job.batch.steps)):
            number = next(numbers) if outcome.name else None
            if outcome.status == "failed":
                failed = True
                say(f"error: {outcome.photo}: {outcome.message}", stderr=True)
            elif outcome.status == "passed_over" and outcome.code != "other_file":
                say(f"{outcome.photo}: passed over, {outcome.message}")
            elif outcome.status == "done":
                say(f"[{number}/{job.batch.count}] {outcome.photo}")
            if outcome.record and outcome.message:
                say(f"{outcome.photo}: {outcome.message}")
            for warning in outcome.record.warnings if outcome.record else ():
                if warning.code in _OF_THE_PICTURE:
                    say(f"Warning: {outcome.photo}: {warning.message}")
    return failed


def _describe(home: Home, units: str) -> Iterator[str]:
    precise = home.scale.source == "measured"

    def area(square_metres: float) -> str:
        return ("" if precise else "about ") + format_area(square_metres, units, precise)

    def room_line(room: HomeRoom) -> str:
        notes = {
            "not in the total": room.type in LISTED_APART,
            "probably shown above, so not in the total": room.may_repeat,
        }
        said = [area(room.area), *(note for note, holds in notes.items() if holds)]
        return f"  {room.name}: {', '.join(said[:2])}"

    for part in home.parts:
        yield ""
        size = f"{area(part.area)}, " if part.area else ""
        yield f"{part.name}: {size}from {_photos(part, named=part in home.loose)}"
        yield from map(room_line, part.rooms)
        if part.advice:
            yield f"  {part.advice}"
    yield ""
    loose = (
        f", which includes {area(home.loose_area)} that is not joined" if home.loose_area else ""
    )
    yield f"Total: {area(home.area)}{loose}."
    if home.rooms:
        hint = "" if precise else " For a measured plan, pass --camera-height."
        yield home_scale_note(home, units) + hint
    for warning in home.warnings:
        yield f"Warning: {warning.message}"
    for photo in home.left_out:
        yield f"Left out: {photo.name}: {photo.message or 'a person left it out'}"


def _photos(part: Storey, named: bool) -> str:
    count = len(part.photos)
    if named and 0 < count <= 6:
        return f"photo{'s' * (count > 1)} {', '.join(photo.name for photo in part.photos)}"
    return f"{count} photo{'s' * (count != 1)}"
