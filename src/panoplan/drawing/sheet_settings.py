"""What an agency puts on its plans: given as options, or written once in a TOML file."""

import datetime
import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING

from panoplan.errors import SettingsError
from panoplan.system.files import StrPath, is_file

if TYPE_CHECKING:
    from PIL import Image

PAPERS = {"A4": (210.0, 297.0), "Letter": (215.9, 279.4)}
"""Width and height in millimetres."""

SETTINGS_VARIABLE = "PANOPLAN_SETTINGS"

_LONGEST_TEXT = 300
_LARGEST_FILE = 65_536
_LARGEST_LOGO = 40_000_000


@dataclass(frozen=True)
class SheetSettings:
    """The paper and the heading of the `pdf`, `svg`, `plan.png`, `plan.jpg` and technical sheets.

    Raises a `SettingsError` for an unknown paper or colour, or a logo that is no picture.
    """

    address: str | None = None
    date: str | None = None
    """Printed as it is written, except that `today` becomes today's date."""
    agency: str | None = None
    logo: StrPath | None = None
    """A PNG, JPEG or WebP file."""
    colour: str | None = None
    """As `#0a5c8f` or `navy`."""
    paper: str = "A4"
    """`A4` or `Letter`."""

    def __post_init__(self) -> None:
        for key in ("address", "date", "agency"):
            if len(getattr(self, key) or "") > _LONGEST_TEXT:
                raise SettingsError("bad_option", f"the {key} is over {_LONGEST_TEXT} characters")
        paper = self.paper.strip().capitalize()
        if paper not in PAPERS:
            raise SettingsError("bad_option", f"the paper is A4 or Letter, not {self.paper!r}")
        object.__setattr__(self, "paper", paper)
        if self.colour:
            object.__setattr__(self, "colour", _hex_colour(self.colour))
        if self.logo:
            object.__setattr__(self, "logo", str(Path(self.logo).absolute()))
            _check_logo(self.logo)

    @classmethod
    def of(cls, given: "SheetSettings | StrPath | None") -> "SheetSettings":
        """Settings, or their file; by default the file that `PANOPLAN_SETTINGS` names, if any."""
        if isinstance(given, SheetSettings):
            return given
        path = given or os.environ.get(SETTINGS_VARIABLE)
        return cls.load(path) if path else cls()

    @classmethod
    def load(cls, path: StrPath) -> "SheetSettings":
        """Read a TOML file with these keys. The logo's path counts from the file's folder."""
        names = [entry.name for entry in fields(cls)]
        try:
            with Path(path).open("rb") as file:
                data = file.read(_LARGEST_FILE + 1)
            if len(data) > _LARGEST_FILE:
                raise SettingsError("bad_settings", "is too large for a settings file", path)
            given = tomllib.loads(data.decode("utf-8-sig"))
        except OSError as cause:
            raise SettingsError("bad_settings", f"can't be read: {cause.strerror}", path) from cause
        except UnicodeDecodeError as cause:
            raise SettingsError("bad_settings", "is not UTF-8; save it so", path) from cause
        except tomllib.TOMLDecodeError as cause:
            message = f"{cause}; write each line as key = 'text'"
            raise SettingsError("bad_settings", message, path) from cause
        values = {}
        for key, value in given.items():
            name = key.lower().replace("color", "colour")
            if name not in names:
                message = f"{key!r} is no setting; choose from {', '.join(names)}"
                raise SettingsError("bad_settings", message, path)
            if not isinstance(value, str | datetime.date):
                raise SettingsError("bad_settings", f"put the {key} in quotes", path)
            values[name] = str(value)
        if values.get("logo"):
            values["logo"] = str(Path(path).absolute().parent / Path(values["logo"]).expanduser())
        try:
            return cls(**values)
        except SettingsError as cause:
            raise SettingsError(cause.code, str(cause), path) from cause

    def overridden(self, **given: StrPath | None) -> "SheetSettings":
        """With each value that is not None in place of its own."""
        kept = {key: str(value) for key, value in given.items() if value is not None}
        return replace(self, **kept)

    @property
    def date_text(self) -> str | None:
        is_today = (self.date or "").strip().lower() == "today"
        return datetime.date.today().isoformat() if is_today else self.date


def _check_logo(path: StrPath) -> None:
    """Before a batch starts, and not once for each of its plans."""
    if not is_file(Path(path)):
        raise SettingsError("bad_logo", "the logo is not there", path)
    with open_logo(path):
        pass


@contextmanager
def open_logo(path: StrPath) -> "Iterator[Image.Image]":
    from PIL import Image

    try:
        with Image.open(path, formats=("PNG", "JPEG", "WEBP", "GIF", "BMP")) as file:
            if file.width * file.height > _LARGEST_LOGO:
                raise Image.DecompressionBombError
            yield file
    except (OSError, ValueError, Image.DecompressionBombError) as cause:
        message = "the logo must be a PNG or JPEG picture of at most 40 megapixels"
        raise SettingsError("bad_logo", message, path) from cause


def _hex_colour(colour: str) -> str:
    from PIL import ImageColor

    try:
        return "#{:02x}{:02x}{:02x}".format(*ImageColor.getrgb(colour.strip()))
    except ValueError as cause:
        message = f"{colour!r} is no colour; write one as '#0a5c8f' or 'navy'"
        raise SettingsError("bad_option", message) from cause
