"""How each role looks on paper. Widths and dashes are in millimetres."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Style:
    fill: str | None = None
    stroke: str | None = None
    width: float = 0.18
    dash: tuple[float, ...] = ()
    bold: bool = False


INK, GREY, RULE = "#232a33", "#5f6975", "#c9ced4"
_BLUE, _AMBER, _FLOOR, _WHITE = "#1f6fb2", "#9a5200", "#f6f2ea", "#ffffff"

STYLES = {
    "floor": Style(fill=_FLOOR),
    "wet-floor": Style(fill="#e6eff4"),
    "apart-floor": Style(fill="#eceeea"),
    "void": Style(fill="#e3e5e8"),
    "threshold": Style(_FLOOR, _FLOOR, 0.1),
    "wall": Style(fill=INK),
    "rail": Style(_WHITE, INK),
    "inferred": Style("#d5d9de", INK, dash=(0.9, 0.6)),
    "doubtful": Style("#f3b562", _AMBER),
    "window": Style("#f4f9fd", INK),
    "glass": Style(stroke=INK, width=0.13),
    "door": Style(stroke=INK, width=0.35),
    "swing": Style(stroke=GREY, width=0.13),
    "passage": Style(stroke=GREY, width=0.13, dash=(1.0, 0.8)),
    "open": Style(stroke=GREY, dash=(2.4, 0.9, 0.4, 0.9)),
    "fixture": Style(_WHITE, GREY),
    "fitting": Style(stroke=GREY, width=0.13),
    "arrow": Style(fill=INK),
    "accent": Style(fill=INK),
    "camera": Style(fill=_BLUE),
    "view": Style(stroke=_BLUE, width=0.25),
    "dimension": Style(stroke=GREY),
    "extension": Style(stroke=GREY, width=0.13),
    "leader": Style(stroke=GREY, width=0.15),
    "tick": Style(stroke=INK, width=0.35),
    "rule": Style(stroke=RULE, width=0.25),
    "bar": Style(INK, INK),
    "bar-gap": Style(_WHITE, INK),
    "face": Style(_FLOOR, INK, 0.35),
    "hole": Style(_WHITE, INK),
}
TEXT_STYLES = {
    "title": Style(INK, bold=True),
    "name": Style(INK, bold=True),
    "figure": Style(INK, bold=True),
    "size": Style(INK),
    "area": Style(INK),
    "dimension": Style(INK),
    "number": Style(INK),
    "scale": Style(INK),
    "caution": Style(_AMBER),
    "camera": Style(_BLUE),
    "width": Style(GREY),
    "entrance": Style(GREY),
    "note": Style(GREY),
}
