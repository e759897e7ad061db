"""The built-in models' settings and presets."""

from typing import Any, ClassVar

from pydantic import Field, field_validator, model_validator

from panoplan.inference.backbone import STAGES, WIDTH, WIDTHS
from panoplan.training.rooms import RoomSettings

TAPS = tuple(tap for taps in STAGES.values() for tap in taps)


class ShippedSettings(RoomSettings):
    free_on_resume: ClassVar[frozenset[str]] = RoomSettings.free_on_resume | {
        "cache",
        "name",
        "floor_shift",
    }

    name: str | None = Field(None, pattern=r"^[\w.-]{1,40}$")
    """What layouts call the model. By default its preset, with `-tuned` after fine-tuning."""
    rows: int = Field(22, gt=1, le=64)
    """The backbone's input, in 14-pixel patches."""
    columns: int = Field(48, gt=0, le=128, multiple_of=4)
    taps: tuple[int, ...] = Field(TAPS, min_length=1)
    """The backbone's blocks that the head reads. It stops after the last."""
    tiles: int = Field(1, gt=0)
    """The backbone sees the view in this many parts, side by side, which is quicker."""
    components: int = Field(160, gt=0, le=WIDTH)
    """Principal components kept of each tap."""
    base_components: int = Field(0, ge=0, le=WIDTHS["base"])
    """The same of the base backbone, which the head reads too unless this is 0."""
    channels: int = Field(96, gt=0)
    details: bool = False
    """Whether the head also gives the room's type, door leaves and fixtures."""
    mirrored_pass: bool = False
    """Whether predicting averages a second, mirrored pass."""
    stretched_pass: bool = False
    """Whether predicting also averages the lines of a pass in which the room is stretched."""
    floor_shift: float = Field(0.3, ge=0, lt=1)
    """In output rows. On photographs, a head taught by renders puts the floor line too high."""
    views: int = Field(1, gt=0, le=8)
    """Turned and mirrored views of each room."""
    dropout: float = Field(0.1, ge=0, lt=1)
    """The share of each example's channels that is hidden from the head."""
    cache: str | None = None
    """Where features are kept; by default in the run's folder."""

    @field_validator("taps")
    @classmethod
    def _known(cls, taps: tuple[int, ...]) -> tuple[int, ...]:
        if not set(taps) <= set(TAPS):
            raise ValueError(f"the backbone gives only blocks {TAPS}")
        return taps

    @model_validator(mode="after")
    def _whole_tiles(self) -> "ShippedSettings":
        if self.columns % self.tiles:
            raise ValueError(f"{self.columns} columns can't be split into {self.tiles} tiles")
        return self


COMMON: dict[str, Any] = {
    "optimiser": "muon",
    "learning_rate": 3e-3,
    "weight_decay": 0.05,
    "schedule": "one_cycle",
    "batch_size": 16,
    "clip_norm": 2.0,
    "details": True,
}
PRESETS: dict[str, dict[str, Any]] = {
    "accurate": {"rooms": 12_000, "homes": 1_100, "epochs": 7, "tiles": 3, "mirrored_pass": True},
    "fast": {"rooms": 8_000, "homes": 700, "epochs": 7, "tiles": 3},
}
PRESETS["large"] = PRESETS["accurate"] | {"base_components": 256, "stretched_pass": True}
SMALL: dict[str, Any] = {"rooms": 1_000, "homes": 100, "epochs": 6}
FINE_TUNING: dict[str, Any] = {
    "views": 4,
    "floor_shift": 0.0,
    "steps": 150,
    "learning_rate": 5e-4,
    "validate_every": 25,
}
