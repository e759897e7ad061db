"""Lengths as people type and read them, metric and imperial. Everything else is in metres."""

import math
import re
import unicodedata
from typing import Literal, get_args

from panoplan.errors import LengthError, SettingsError

Length = str | float
"""Metres, or text such as `250cm` or `8'2"`."""

Units = Literal["metric", "imperial"]
UNITS: tuple[Units, ...] = get_args(Units)
LengthRole = Literal["camera_height", "room_height", "wall", "opening"]

INCH = 0.0254
FOOT = 0.3048

PLAUSIBLE_METRES: dict[str, tuple[float, float]] = {
    "camera_height": (0.2, 4.0),
    "room_height": (1.2, 30.0),
    "wall": (0.02, 100.0),
    "opening": (0.0, 30.0),  # A width, a height, or a sill, which may be at the floor.
}
_ROLE_NAMES = {
    "camera_height": "a camera height",
    "room_height": "a room height",
    "wall": "a wall",
    "opening": "an opening",
}
_EXAMPLES = {
    "metric": "2.5, 2,5 m, 250cm, 8'2\" or 8 ft 2 in",
    "imperial": "8 2, 8-2, 8'2\", 8 ft 2 in or 98 in",
}
_MAX_TYPED = 60

_NUMBER = r"(?:\d+[.,]?\d*|[.,]\d+)"
_METRES = r"(?:m|met(?:re|er)s?)"
_CENTIMETRES = r"(?:cm|centimet(?:re|er)s?)"
_MILLIMETRES = r"(?:mm|millimet(?:re|er)s?)"
_FEET = r"(?:'|ft\.?|foot|feet)"
_INCHES = r"(?:\"|in\.?|inch|inches)"
_INCH_COUNT = rf"(?:\d+[ -])?\d+/[1-9]\d*|{_NUMBER}"
_UNIT_METRES = {_METRES: 1.0, _CENTIMETRES: 0.01, _MILLIMETRES: 0.001, _FEET: FOOT, _INCHES: INCH}
_TYPOGRAPHIC = str.maketrans({**dict.fromkeys("′’‘´`", "'"), **dict.fromkeys("″”“", '"')})


def check_units(units: str) -> Units:
    for known in UNITS:
        if units == known:
            return known
    raise SettingsError("unknown_units", f"units are 'metric' or 'imperial', not {units!r}")


def parse_length(value: str | float, role: LengthRole = "wall", units: str = "metric") -> float:
    """Metres, from a number of metres or from text such as `2,5 m`, `250cm` or `8'2"`.

    Text with no unit is in metres. If `units` is imperial it is in feet, and `11 4` and `11-4`
    are feet and inches.
    """
    check_units(units)
    low, high = PLAUSIBLE_METRES[role]
    typed = str(value).strip()
    readings = _readings(typed, role, units) if isinstance(value, str) else [float(value)]
    plausible = [metres for metres in readings if low <= metres <= high]
    if len(plausible) == 1:
        return plausible[0]
    if plausible:
        options = " or ".join(_as_read(metres, units) for metres in plausible)
        raise LengthError(
            "ambiguous_length", f"{typed} could be {options}; write it as one of those"
        )
    limits = f"{format_length(low, units)} to {format_length(high, units)}"
    message = f"{typed} is read as {_as_read(readings[0], units)}, but {_ROLE_NAMES[role]} is"
    raise LengthError("absurd_length", f"{message} {limits}{suggest_unit(typed, low, high, units)}")


def _as_read(metres: float, units: str) -> str:
    usual = units == "imperial" and 0 < metres < 1e6
    return format_length(metres, units) if usual else f"{metres:.4g} m"


def _readings(typed: str, role: LengthRole, units: str) -> list[float]:
    """Every length that the text could mean."""
    text = _normalised(typed[:_MAX_TYPED]) if len(typed) <= _MAX_TYPED else ""
    if re.fullmatch(_NUMBER, text):
        # Someone who asked for imperial drawings may still know their tripod in metres.
        imperial = [FOOT, 1.0] if role == "camera_height" else [FOOT]
        sizes = imperial if units == "imperial" else [1.0]
        return [number * size for size in sizes for number in _numbers(text)]
    for unit, size in _UNIT_METRES.items():
        if match := re.fullmatch(rf"({_NUMBER}) ?{unit}", text):
            return [round(number * size, 9) for number in _numbers(match[1])]
    if match := re.fullmatch(rf"(\d+) ?{_METRES} ?(?:(\d\d)|(\d\d?) ?{_CENTIMETRES})", text):
        return [int(match[1]) + int(match[2] or match[3]) / 100]
    if match := re.fullmatch(rf"({_INCH_COUNT}) ?{_INCHES}", text):
        return [_inch_count(match[1]) * INCH]
    match = re.fullmatch(rf"(\d+) ?{_FEET}[ ,-]*({_INCH_COUNT}) ?{_INCHES}?", text)
    # `8 1/2` alone could be eight and a half feet.
    if units == "imperial" and not re.fullmatch(r"\d+[ -]\d+/\d+", text):
        match = match or re.fullmatch(rf"(\d+)(?: ?- ?| )({_INCH_COUNT}) ?{_INCHES}?", text)
    if match and _inch_count(match[2]) < 12:
        return [int(match[1]) * FOOT + _inch_count(match[2]) * INCH]
    if re.match(r"[-−] ?[\d.,]", text):
        raise LengthError("absurd_length", f"{typed} is negative, which no length is")
    examples = _EXAMPLES[units]
    raise LengthError("unreadable_length", f"{typed[:_MAX_TYPED]!r} is no length; try {examples}")


def _normalised(typed: str) -> str:
    spaced = re.sub("([¼½¾⅛⅜⅝⅞])", r" \1", typed.translate(_TYPOGRAPHIC))
    text = unicodedata.normalize("NFKC", spaced).replace("⁄", "/").replace("''", '"')
    return " ".join(text.lower().split())


def _numbers(text: str) -> list[float]:
    """`2,500` is two and a half in much of the world, and so is `2.500` in the rest."""
    decimal = float(text.replace(",", "."))
    grouped = re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text)
    return [decimal, round(decimal * 1000)] if grouped else [decimal]


def _inch_count(text: str) -> float:
    if match := re.fullmatch(r"(?:(\d+)[ -])?(\d+)/(\d+)", text):
        return int(match[1] or 0) + int(match[2]) / int(match[3])
    return _numbers(text)[0]


def suggest_unit(typed: str, low: float, high: float, units: str = "metric") -> str:
    """For a bare number, a clause with the units that would put it between two lengths."""
    if not re.fullmatch(_NUMBER, typed):
        return ""
    number = _numbers(typed)[0]
    sizes = {"m": 1.0, "cm": 0.01, "mm": 0.001, "ft": FOOT, "in": INCH}
    names = sorted(sizes, key=lambda name: (name in ("ft", "in")) != (units == "imperial"))
    fitting = [f"{number:g} {name}" for name in names if low < number * sizes[name] <= high]
    return f"; if you meant {' or '.join(fitting[:2])}, add the unit" if fitting else ""


def format_length(metres: float, units: str = "metric", precise: bool = True) -> str:
    """To 1 cm or 1 in; if not `precise`, to 10 cm or 3 in, and from 10 m up to 1 m or 1 ft."""
    if not precise and metres >= 10:
        return f"{metres:.0f} m" if check_units(units) == "metric" else f"{metres / FOOT:.0f}'"
    if check_units(units) == "metric":
        return f"{metres:.{2 if precise or 0 < metres < 0.1 else 1}f} m"
    step = 1 if precise or metres < 3 * INCH else 3
    feet, inches = divmod(round(metres / INCH / step) * step, 12)
    return f"{feet}' {inches}\"" if feet else f'{inches}"'


def format_area(square_metres: float, units: str = "metric", precise: bool = True) -> str:
    """To 0.1 m² or 1 ft²; if not `precise`, to two significant digits."""
    return _format_power(square_metres, "²", FOOT**2, units, precise)


def format_volume(cubic_metres: float, units: str = "metric", precise: bool = True) -> str:
    return _format_power(cubic_metres, "³", FOOT**3, units, precise)


def _format_power(value: float, sign: str, per_foot: float, units: str, precise: bool) -> str:
    metric = check_units(units) == "metric"
    number, decimals = (value, 1) if metric else (value / per_foot, 0)
    if not precise and number > 0:
        decimals = min(decimals, 1 - math.floor(math.log10(number)))
    return f"{round(number, decimals):,.{max(decimals, 0)}f} {'m' if metric else 'ft'}{sign}"
