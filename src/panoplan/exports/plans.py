"""The listing plan and the technical drawing, as SVG, PDF and pictures."""

from collections.abc import Callable

from PIL import Image

from panoplan.drawing.captions import description
from panoplan.drawing.page import Page
from panoplan.drawing.plan import Look
from panoplan.drawing.sheet import Sheets, listing_sheets, technical_sheets
from panoplan.drawing.sheet_settings import SheetSettings
from panoplan.drawing.technical import technical_pages
from panoplan.exports.images import jpeg_bytes, png_bytes
from panoplan.exports.options import ExportOptions
from panoplan.exports.svg import svg_bytes
from panoplan.layout.home import Home

PICTURE_SIDE = 3000
"""Pixels along the longer side of `plan.png` and `plan.jpg`."""


def write_svg(home: Home, options: ExportOptions) -> bytes:
    return svg_bytes(_one_page(listing_sheets, home, options), description(home, options.units))


def write_technical_svg(home: Home, options: ExportOptions) -> bytes:
    return svg_bytes(_one_page(technical_sheets, home, options), description(home, options.units))


def write_pdf(home: Home, options: ExportOptions) -> bytes:
    from panoplan.exports.pdf import pdf_bytes

    pages = listing_sheets(home, _look(options), options.sheet).for_print()
    return pdf_bytes(pages, description(home, options.units))


def write_technical_pdf(home: Home, options: ExportOptions) -> bytes:
    from panoplan.exports.pdf import pdf_bytes

    pages = technical_pages(home, _look(options), options.sheet)
    return pdf_bytes(pages, description(home, options.units))


def write_plan_png(home: Home, options: ExportOptions) -> bytes:
    return png_bytes(_picture(home, options), description(home, options.units))


def write_plan_jpg(home: Home, options: ExportOptions) -> bytes:
    return jpeg_bytes(_picture(home, options), is_drawing=True)


def _look(options: ExportOptions) -> Look:
    return Look(options.units, options.both_units)


def _one_page(
    make: Callable[[Home, Look, SheetSettings], Sheets], home: Home, options: ExportOptions
) -> Page:
    if options.storey is None:
        return make(home, _look(options), options.sheet).on_one_sheet()
    # The storeys share a scale, so they are composed together.
    pages = options.shared(
        make.__name__, lambda: make(home, _look(options), options.sheet).by_storey()
    )
    return pages[options.storey - 1]


def _picture(home: Home, options: ExportOptions) -> Image.Image:
    from panoplan.exports.pdf import page_picture

    def draw() -> Image.Image:
        sheets = listing_sheets(home, _look(options), options.sheet)
        sheets.states_scale = False
        return page_picture(sheets.on_one_sheet(), PICTURE_SIDE)

    return options.shared("plan picture", draw)
