"""The settings that every preset shares, and how a file and flags combine into them."""

import difflib
import json
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, ClassVar, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, field_validator

from panoplan.errors import SettingsError
from panoplan.system.files import read_text

_MAX_FILE_BYTES = 1 << 20
_LENGTH_KEYS = frozenset({"steps", "epochs"})


class RunSettings(BaseModel):
    """Of anything that `panoplan train` can make."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    free_on_resume: ClassVar[frozenset[str]] = frozenset(
        {"threads", "workers", "device", "checkpoint_seconds", "log_every"}
    )
    """Keys that say how the machine is used, and so may change when a run resumes."""

    @field_validator("*", mode="before")
    @classmethod
    def _switches_only(cls, value: object, info: ValidationInfo) -> object:
        """Python would take `steps = true` for 1."""
        default = cls.model_fields[str(info.field_name)].default
        if isinstance(value, bool) and not isinstance(default, bool):
            raise ValueError("this setting is not a switch")
        return value


class LoopSettings(RunSettings):
    """A recipe adds its own keys by subclassing."""

    preset: str = "fast"
    size: Literal["full", "small", "built-in"] = "full"
    init: str | None = None
    """A run folder or a built-in model to fine-tune."""
    seed: int = Field(0, ge=0)
    steps: int | None = Field(None, gt=0)
    epochs: float = Field(1.0, gt=0)
    """Used when `steps` is not given."""
    batch_size: int = Field(8, gt=0)
    """Over all processes together."""
    optimiser: Literal["adam", "adamw", "muon"] = "adam"
    learning_rate: float = Field(1e-4, gt=0)
    weight_decay: float = Field(0.0, ge=0)
    """Spares biases and norms."""
    schedule: Literal["constant", "poly", "one_cycle"] = "constant"
    clip_norm: float | None = Field(None, gt=0)
    precision: Literal["fp32", "bf16"] = "fp32"
    validate_every: int | None = Field(None, gt=0)
    """Steps; by default once an epoch."""
    validate_start: bool = True
    """Whether the weights that `init` names compete for the best."""
    device: Literal["auto", "cpu"] = "auto"
    threads: int | None = Field(None, gt=0)
    workers: int = Field(0, ge=0)
    """Processes that load batches; 0 loads them in the training process."""
    checkpoint_seconds: float = Field(60.0, ge=0)
    log_every: int = Field(10, gt=0)


Settings = TypeVar("Settings", bound=LoopSettings)
Built = TypeVar("Built", bound=RunSettings)


def read_settings_file(path: Path) -> dict[str, Any]:
    try:
        values = tomllib.loads(read_text(path, _MAX_FILE_BYTES, error=SettingsError))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SettingsError("bad_settings_file", f"not valid TOML: {error}", path) from error
    if not values:
        raise SettingsError("bad_settings_file", "it holds no settings", path)
    return values


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """`key=value` flags. A value is TOML if it reads as TOML, and plain text otherwise."""
    values = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not (key and equals):
            raise SettingsError("bad_setting", f"--set needs key=value, not {assignment!r}")
        try:
            values[key] = tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            values[key] = text
    return values


def merge_layers(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Later layers win. A layer that gives the run's length replaces it in either unit.

    TOML has no null, so the text "none" clears a key.
    """
    merged: dict[str, Any] = {}
    for layer in layers:
        if layer.keys() & _LENGTH_KEYS:
            merged = {key: value for key, value in merged.items() if key not in _LENGTH_KEYS}
        merged |= {key: None if value == "none" else value for key, value in layer.items()}
    return merged


def build_settings(kind: type[Built], values: Mapping[str, Any]) -> Built:
    for key in sorted(values.keys() - kind.model_fields.keys()):
        close = difflib.get_close_matches(key, kind.model_fields, n=1)
        hint = f"did you mean {close[0]}?" if close else "--show-settings lists the known ones"
        raise SettingsError("unknown_setting", f"unknown setting {key!r}; {hint}")
    try:
        return kind(**values)
    except ValidationError as error:
        first = error.errors()[0]
        reason = first["msg"].removeprefix("Value error, ")
        where = f"{first['loc'][0]} = {first['input']!r}: " if first["loc"] else ""
        raise SettingsError("bad_setting", where + reason) from error


def to_toml(settings: RunSettings) -> str:
    """A settings file that reads back as `settings`."""
    # For numbers, text and lists of them, JSON is also TOML.
    return "\n".join(
        f"{key} = {json.dumps('none' if value is None else value, ensure_ascii=False)}"
        for key, value in settings.model_dump(mode="json").items()
    )
