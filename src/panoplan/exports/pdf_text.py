"""Text on a PDF page, each character in a font that has it.

Helvetica covers Western Europe, the bundled DejaVu Sans the rest of Latin, Greek, Cyrillic and
more, and PDF readers bring the standard Chinese, Japanese and Korean fonts.
"""

import unicodedata
from functools import cache
from importlib import resources
from itertools import groupby

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from panoplan.drawing.primitives import CAP_HEIGHT, Label
from panoplan.drawing.sheet import TEXT_STYLES

_DEJAVU = TTFont(
    "DejaVuSans", str(resources.files("panoplan.drawing") / "fonts" / "DejaVuSans.ttf")
)
pdfmetrics.registerFont(_DEJAVU)


def can_set(text: str) -> bool:
    """False for scripts that must be shaped or run right to left, such as Arabic or Thai."""
    return all(_font_of(each, text, False) for each in text if each.isalpha())


def draw_label(canvas: Canvas, label: Label) -> None:
    style = TEXT_STYLES[label.role]
    by_font = groupby(label.text, lambda each: _font_of(each, label.text, style.bold))
    runs = [(font, "".join(run)) for font, run in by_font if font]
    width = sum(pdfmetrics.stringWidth(text, font, label.size) for font, text in runs)
    canvas.saveState()
    canvas.translate(*label.position)
    canvas.rotate(label.angle)
    canvas.setFillColor(style.fill)
    left = {"start": 0, "middle": -width / 2, "end": -width}[label.anchor]
    line = canvas.beginText(left, -CAP_HEIGHT * label.size / 2)
    for font, text in runs:
        line.setFont(font, label.size)
        line.textOut(text)
    canvas.drawText(line)
    canvas.restoreState()


def _font_of(character: str, text: str, bold: bool) -> str | None:
    # One typeface for all of a word's letters, even where Helvetica has some of them.
    if _is_western(character) and _is_western("".join(filter(str.isalpha, text))):
        return "Helvetica-Bold" if bold else "Helvetica"
    if unicodedata.east_asian_width(character) in "WFH" and "\u3000" <= character <= "\uffef":
        names = " ".join(unicodedata.name(each, "") for each in text)
        if "HANGUL" in names:
            return _standard_font("HYGothic-Medium")
        japanese = "HIRAGANA" in names or "KATAKANA" in names
        return _standard_font("HeiseiKakuGo-W5" if japanese else "STSong-Light")
    right_to_left = unicodedata.bidirectional(character) in ("R", "AL")
    drawn = character <= "\uffff" and ord(character) in _DEJAVU.face.charToGlyph
    return _DEJAVU.fontName if drawn and not right_to_left else None


def _is_western(text: str) -> bool:
    return len(text.encode("cp1252", "ignore")) == len(text)


@cache
def _standard_font(name: str) -> str:
    pdfmetrics.registerFont(UnicodeCIDFont(name))
    return name
