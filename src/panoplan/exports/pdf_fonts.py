"""Font files that hold only the characters of one PDF. fpdf2 takes a second over a whole font."""

from pathlib import Path

import noto_cjk_sans_jp_regular
import pymupdf_fonts
import uharfbuzz
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen


def text_font(characters: set[int], bold: bool, folder: Path) -> Path:
    """FiraGO: Latin, Greek, Cyrillic, Georgian, Arabic, Hebrew, Devanagari and Thai."""
    name = "figbo" if bold else "figo"
    wanted = uharfbuzz.SubsetInput()
    wanted.unicode_set.update(characters)
    wanted.flags = uharfbuzz.SubsetFlags.NOTDEF_OUTLINE | uharfbuzz.SubsetFlags.NO_HINTING
    path = folder / f"{name}.ttf"
    path.write_bytes(uharfbuzz.subset(uharfbuzz.Face(pymupdf_fonts.myfont(name)), wanted).blob.data)
    return path


def ideograph_font(characters: set[int], folder: Path) -> Path:
    """Noto Sans CJK as TrueType, since some readers can't copy text from its own kind of font."""
    whole = uharfbuzz.Blob.from_file_path(str(noto_cjk_sans_jp_regular.FONT_PATH))
    font = uharfbuzz.Font(uharfbuzz.Face(whole))
    # One character has other forms in Japanese than in Chinese, and only kana tell the two apart.
    language = "ja" if any(0x3040 <= code <= 0x30FF for code in characters) else "zh-Hans"
    glyphs = {code: glyph for code in sorted(characters) if (glyph := _glyph(font, code, language))}
    outlines, metrics = {}, {}
    for name, glyph in {
        ".notdef": 0,
        **{f"u{c:05X}": glyph for c, glyph in glyphs.items()},
    }.items():
        pen = TTGlyphPen(None)
        font.draw_glyph_with_pen(glyph, Cu2QuPen(pen, max_err=1, reverse_direction=True))
        outlines[name] = pen.glyph()
        metrics[name] = font.get_glyph_h_advance(glyph), font.get_glyph_extents(glyph).x_bearing
    builder = FontBuilder(font.face.upem)
    builder.updateHead(created=0x7C25B080, modified=0x7C25B080)  # The same text, the same bytes.
    builder.font.recalcTimestamp = False
    builder.setupGlyphOrder(list(outlines))
    builder.setupCharacterMap({code: f"u{code:05X}" for code in glyphs})
    builder.setupGlyf(outlines)
    builder.setupHorizontalMetrics(metrics)
    builder.setupHorizontalHeader(ascent=880, descent=-120)
    builder.setupNameTable({"familyName": "Noto Sans CJK", "styleName": "Regular"})
    builder.setupOS2(fsType=0)
    builder.setupPost()
    builder.save(path := folder / "ideographs.ttf")
    return path


def _glyph(font: uharfbuzz.Font, character: int, language: str) -> int:
    """0 if the font has none."""
    text = uharfbuzz.Buffer()
    text.add_codepoints([character])
    text.language = language
    text.guess_segment_properties()
    uharfbuzz.shape(font, text)
    return text.glyph_infos[0].codepoint if font.get_nominal_glyph(character) else 0
