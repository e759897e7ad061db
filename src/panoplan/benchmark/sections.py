"""The benchmark's sections by name. Light to import: each is loaded when it is run."""

from collections.abc import Iterable
from dataclasses import dataclass

from panoplan.errors import SettingsError


@dataclass(frozen=True)
class Section:
    title: str
    rows: str
    """`module:function` within this package. It takes a Bench and yields Rows."""
    by_default: bool = True
    extra: str | None = None


SECTIONS = {
    "photo": Section("One photo, from Python", "predicting:photo_rows"),
    "folder": Section("A folder, from Python", "predicting:folder_rows"),
    "start": Section("From a cold start, default outputs", "predicting:start_rows"),
    "memory": Section("Peak memory", "predicting:memory_rows"),
    "exports": Section("Exports", "exporting:export_rows"),
    "datasets": Section("Datasets", "research:dataset_rows"),
    "viewer": Section("The viewer", "viewer:viewer_rows"),
    "home": Section("A home", "homes:home_rows", by_default=False, extra="synth"),
    "home-exports": Section("A home's exports", "exporting:home_export_rows", by_default=False),
    "home-outputs": Section(
        "A home's outputs against joining it",
        "homes:home_output_rows",
        by_default=False,
        extra="synth",
    ),
    "tour": Section("A home's tour", "tour:tour_rows", by_default=False),
    "large-home": Section(
        "From a home of 25 photos to one of 250",
        "homes:large_home_rows",
        by_default=False,
        extra="synth",
    ),
    "long": Section("From 100 photos to 1,000", "predicting:long_rows", by_default=False),
    "ray": Section("Ray", "predicting:ray_rows", by_default=False, extra="ray"),
    "synth": Section("Rendering", "research:synth_rows", by_default=False, extra="synth"),
}


def choose_sections(only: Iterable[str]) -> list[Section]:
    """From names that commas may join. `all` is every section, and none the default ones."""
    names = ",".join(only).lower().replace(",", " ").split()
    for name in names:
        if name not in (*SECTIONS, "all"):
            message = f"{name!r} is not a section; choose from {', '.join(SECTIONS)} or all"
            raise SettingsError("unknown_section", message)
    return [
        section
        for name, section in SECTIONS.items()
        if (name in names or "all" in names if names else section.by_default)
    ]
