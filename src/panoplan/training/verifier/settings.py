"""The settings of the `verifier` preset."""

from typing import ClassVar, Literal

from pydantic import Field

from panoplan.training.settings import RunSettings


class VerifierSettings(RunSettings):
    free_on_resume: ClassVar[frozenset[str]] = frozenset({"threads", "homes"})

    preset: Literal["verifier"] = "verifier"
    seed: int = Field(7001, ge=0)
    """Far from the small seeds that people render their test homes from."""
    homes: int = Field(120, gt=0)
    most_photos: int = Field(24, gt=1)
    """Of each home, from the start of its walk. Every pair of them is scored."""
    widths: tuple[int, ...] = Field((1536, 1024, 2048), min_length=1)
    """Of the renders, in turn."""
    model: str = "accurate"
    """Whose layouts the verifier learns to read."""
    threads: int | None = Field(None, gt=0)
