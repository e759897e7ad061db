"""What `panoplan view` was told, besides what to open."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from panoplan.drawing.sheet_settings import SheetSettings


@dataclass(frozen=True)
class Launch:
    units: str | None = None
    """None leaves the choice to the page."""
    model: str | None = None
    coverage: str | None = None
    sheet: SheetSettings = field(default_factory=SheetSettings)
    arguments: Sequence[str] = ()
    """Those that make `panoplan view` open the same rooms again."""
