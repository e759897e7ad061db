"""Refusals and warnings. Each has a stable code and a sentence for a person."""

from dataclasses import dataclass


class PanoplanError(Exception):
    """A refusal. `source` names the file at fault, where there is one."""

    def __init__(self, code: str, message: str, source: object = None) -> None:
        self.code = code
        self.message = message
        self.source = None if source is None else str(source)
        super().__init__(code, message, self.source)

    def __str__(self) -> str:
        return f"{self.source}: {self.message}" if self.source else self.message


class PhotoError(PanoplanError):
    """The photo can't be read, or is no usable panorama."""


class LayoutError(PanoplanError, ValueError):
    """A room or a layout file is invalid."""


class LengthError(PanoplanError, ValueError):
    """A typed length is unreadable, ambiguous or absurd."""


class FitError(PanoplanError):
    """No room fits the evidence."""


class ModelError(PanoplanError):
    """The model is missing or unreadable."""


class ExportError(PanoplanError):
    """An output can't be made or written."""


class DatasetError(PanoplanError):
    """A dataset or one of its labels can't be used."""


class SettingsError(PanoplanError, ValueError):
    """An option or a settings file is invalid."""


@dataclass(frozen=True)
class LayoutWarning:
    """Something that a person should know before trusting a layout."""

    code: str
    message: str


def missing_extra_message(extra: str, module: str | None) -> str:
    return (
        f"this needs the '{extra}' extra ({module} is not installed); "
        f'in panoplan\'s folder, run: pip install ".[{extra}]"'
    )
