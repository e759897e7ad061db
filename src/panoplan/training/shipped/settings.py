"""The built-in models' settings, and the values that made the shipped weights."""

from typing import Any, ClassVar

from pydantic import Field, field_validator

from panoplan.inference.backbone import STAGES, WIDTH
from panoplan.training.rooms import RoomSettings

TAPS = tuple(tap for taps in STAGES.values() for tap in taps)


class ShippedSettings(RoomSettings):
    free_on_resume: ClassVar[frozenset[str]] = RoomSettings.free_on_resume | {"cache"}

    rows: int = Field(22, gt=1, le=64)
    """The backbone's input, in 14-pixel patches."""
    columns: int = Field(48, gt=0, le=128, multiple_of=4)
    taps: tuple[int, ...] = Field(TAPS, min_length=1)
    """The backbone's blocks that the head reads. It stops after the last."""
    components: int = Field(128, gt=0, le=WIDTH)
    """Principal components kept of each tap."""
    channels: int = Field(96, gt=0)
    mirrored_pass: bool = False
    """Whether predicting averages a second, mirrored pass."""
    views: int = Field(1, gt=0, le=8)
    """Turned and mirrored views of each room."""
    dropout: float = Field(0.1, ge=0, lt=1)
    style_noise: float = Field(0.0, ge=0)
    """How far each example's channel means and spreads are shifted at random."""
    cache: str | None = None
    """Where features are kept; by default in the run's folder."""

    @field_validator("taps")
    @classmethod
    def _known(cls, taps: tuple[int, ...]) -> tuple[int, ...]:
        if not set(taps) <= set(TAPS):
            raise ValueError(f"the backbone gives only blocks {TAPS}")
        return taps


COMMON: dict[str, Any] = {
    "optimiser": "adamw",
    "learning_rate": 2e-3,
    "weight_decay": 0.05,
    "schedule": "one_cycle",
    "batch_size": 16,
    "clip_norm": 2.0,
}
PRESETS: dict[str, dict[str, Any]] = {
    "accurate": {"rooms": 20_000, "epochs": 5, "mirrored_pass": True},
    "fast": {"rooms": 20_000, "epochs": 5, "taps": (3, 5, 7)},
}
SMALL: dict[str, Any] = {"rooms": 1_000, "epochs": 8}
FINE_TUNING: dict[str, Any] = {
    "views": 4,
    "steps": 200,
    "learning_rate": 3e-4,
    "validate_every": 25,
}
