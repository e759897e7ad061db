"""Pages as PDF, and as pictures of that PDF, so that text in any script is set only once."""

import threading
import unicodedata
from collections.abc import Sequence
from contextlib import nullcontext
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from fpdf import FPDF, ViewerPreferences
from fpdf.fonts import TTFFont
from PIL import Image

from panoplan.drawing.page import Page
from panoplan.drawing.primitives import CAP_HEIGHT, Label, Line, Shape
from panoplan.drawing.styles import INK, TEXT_STYLES

_POINTS = 72 / 25.4  # In a millimetre.
_FIRST_SHAPED = "\u0300"  # From combining accents on, letters may join, stack or run backwards.
_UNSHAPED = set("≈…–")
# PDFium allows one caller at a time.
_PDFIUM = threading.Lock()


def pdf_bytes(pages: Sequence[Page], description: str = "", embeds_fonts: bool = False) -> bytes:
    """Western European text is set in Helvetica, which readers bring, unless `embeds_fonts`."""
    text = "".join(mark.text for page in pages for mark in page.marks if isinstance(mark, Label))
    document = _Document(pages[0].title, description)
    with TemporaryDirectory() as folder:
        if embeds_fonts or not _is_western(text):
            document.embed_fonts(text, Path(folder))
        for page in pages:
            document.draw_page(page)
        return bytes(document.output())


def page_picture(page: Page, longer_side: int) -> Image.Image:
    """RGB, with that many pixels along its longer side."""
    import pypdfium2

    data = pdf_bytes([page], embeds_fonts=True)
    scale = (longer_side - 0.5) / (max(page.width, page.height) * _POINTS)
    with _PDFIUM, pypdfium2.PdfDocument(data) as document:
        return document[0].render(scale=scale).to_pil().convert("RGB")


def _western(text: str) -> str:
    """Helvetica has no `≈`, and a small `~` passes for a minus."""
    return text.replace("≈ ", "c. ")


def _is_western(text: str) -> bool:
    return len(_western(text).encode("cp1252", "ignore")) == len(_western(text))


class _Document(FPDF):
    def __init__(self, title: str, description: str) -> None:
        super().__init__()
        self.core_fonts_encoding, self.c_margin = "cp1252", 0
        self._family = "helvetica"
        self._letters: set[int] = set()
        self._ideographs: set[int] = set()
        self.set_auto_page_break(False)
        self.set_title(title)
        self.set_subject(description)
        self.set_creator("panoplan")
        self.set_creation_date(datetime(2000, 1, 1, tzinfo=UTC))  # The same plan, the same bytes.
        # "Fit to page" would spoil the scale.
        self.viewer_preferences = ViewerPreferences(display_doc_title=True, print_scaling="None")

    def embed_fonts(self, text: str, folder: Path) -> None:
        from panoplan.exports.pdf_fonts import ideograph_font, text_font

        self._family, wanted = "firago", {*map(ord, text + " ")}
        for style in ("", "B"):
            self.add_font(self._family, style, text_font(wanted, bool(style), folder))
        self._letters = self._characters_of(self._family)
        if not self._letters >= wanted:
            self.add_font("cjk", "", ideograph_font(wanted, folder))
            self.set_fallback_fonts(["cjk"], exact_match=False)
            self._ideographs = self._characters_of("cjk") - self._letters

    def _characters_of(self, family: str) -> set[int]:
        return set(cast(TTFFont, self.fonts[family]).cmap)

    def draw_page(self, page: Page) -> None:
        self.add_page(format=(page.width, page.height))
        for mark in page.marks:
            if isinstance(mark, Label):
                self._draw_label(mark, page.height)
            else:
                self._draw_figure(mark, page)
        if logo := page.logo:
            self.image(logo.image, logo.left, page.height - logo.top, logo.width, logo.height)

    def _draw_figure(self, mark: Shape | Line, page: Page) -> None:
        style = page.style(mark.role)
        if style.fill:
            self.set_fill_color(style.fill)
        if style.stroke:
            self.set_draw_color(style.stroke)
        # Paths are written directly: a plan has thousands, and fpdf2's own copy their style deeply.
        dash = " ".join(f"{length * _POINTS:.2f}" for length in style.dash)
        steps = [f"q {style.width * _POINTS:.3f} w [{dash}] 0 d 2 M"]
        for ring in (mark.points,) if isinstance(mark, Line) else mark.rings:
            first, *rest = (f"{x:.3f} {y:.3f}" for x, y in (ring * _POINTS).tolist())
            steps += [f"{first} m", *(f"{point} l" for point in rest)]
            steps += ["h"] * isinstance(mark, Shape)
        steps.append(("B*" if style.stroke else "f*") if style.fill else "S")
        self._out(" ".join(steps) + " Q")

    def _draw_label(self, label: Label, page_height: float) -> None:
        style = TEXT_STYLES[label.role]
        family, text, is_shaped = self._setting(label.text)
        bold = "B" if style.bold and family != "cjk" else ""
        self.set_font(family, bold, label.size * _POINTS)
        self.set_text_color(style.fill or INK)
        self.set_text_shaping(is_shaped)
        width = self.get_string_width(text)
        x, y = label.position[0], page_height - label.position[1]
        left = x - {"start": 0, "middle": width / 2, "end": width}[label.anchor]
        baseline = y + CAP_HEIGHT * label.size / 2
        with self.rotation(label.angle, x, y) if label.angle else nullcontext():
            if is_shaped:
                # Only a cell is shaped. One of no height has its baseline 0.3 sizes down.
                self.x, self.y = left, baseline - 0.3 * label.size
                self.cell(h=0, text=text)
            else:
                self.text(left, baseline, text)

    def _setting(self, text: str) -> tuple[str, str, bool]:
        """The font, the characters that it has, and whether they need shaping or a second font."""
        if self._family == "helvetica":
            return self._family, _western(text), False
        kept = [
            letter
            for letter in text
            if ord(letter) in self._letters
            or ord(letter) in self._ideographs
            or unicodedata.category(letter) == "Cf"
        ]
        rare = {
            ord(letter) for letter in kept if letter >= _FIRST_SHAPED and letter not in _UNSHAPED
        }
        if rare and rare <= self._ideographs and all(ord(c) in rare or c.isascii() for c in kept):
            return "cjk", "".join(kept), False
        return self._family, "".join(kept).strip(), bool(rare)
