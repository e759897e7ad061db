"""The floor plan as an A4 SVG. It is plain shapes and text, with no script, link or style sheet."""

from xml.etree import ElementTree

from panoplan.drawing.primitives import CAP_HEIGHT, Label, Line, Shape
from panoplan.drawing.sheet import PAGE_HEIGHT, PAGE_WIDTH, STYLES, TEXT_STYLES, compose_sheet
from panoplan.exports.options import ExportOptions
from panoplan.geometry.frame import Array
from panoplan.layout.layout import Layout
from panoplan.layout.quantities import scale_note


def write_svg(layout: Layout, options: ExportOptions) -> bytes:
    sheet = compose_sheet(layout, options.units)
    width, height = f"{PAGE_WIDTH:g}", f"{PAGE_HEIGHT:g}"
    page = {
        "xmlns": "http://www.w3.org/2000/svg",
        "width": f"{width}mm",
        "height": f"{height}mm",
        "viewBox": f"0 0 {width} {height}",
        "font-family": "Helvetica, Arial, 'Liberation Sans', sans-serif",
        "text-rendering": "geometricPrecision",
        "role": "img",
    }
    root = ElementTree.Element("svg", page)
    ElementTree.SubElement(root, "title").text = sheet.title
    ElementTree.SubElement(root, "desc").text = scale_note(layout, options.units)
    ElementTree.SubElement(root, "rect", width=width, height=height, fill="#ffffff")
    root.extend(_text(mark) if isinstance(mark, Label) else _figure(mark) for mark in sheet.marks)
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="utf-8", xml_declaration=True) + b"\n"


def _points(points: Array) -> str:
    return " ".join(f"{x:.2f},{PAGE_HEIGHT - y:.2f}" for x, y in points.tolist())


def _figure(mark: Shape | Line) -> ElementTree.Element:
    style = STYLES[mark.role]
    attributes = {"class": mark.role, "fill": style.fill or "none"}
    if style.stroke:
        attributes |= {"stroke": style.stroke, "stroke-width": f"{style.width:g}"}
    if style.dash:
        attributes["stroke-dasharray"] = " ".join(map(str, style.dash))
    if isinstance(mark, Line):
        return ElementTree.Element("polyline", attributes, points=_points(mark.points))
    if len(mark.rings) == 1:
        return ElementTree.Element("polygon", attributes, points=_points(mark.rings[0]))
    path = " ".join(f"M {_points(ring)} Z" for ring in mark.rings)
    return ElementTree.Element("path", attributes | {"fill-rule": "evenodd"}, d=path)


def _text(label: Label) -> ElementTree.Element:
    style, x, y = TEXT_STYLES[label.role], label.position[0], PAGE_HEIGHT - label.position[1]
    attributes = {
        "class": label.role,
        "x": f"{x:.2f}",
        "y": f"{y + CAP_HEIGHT * label.size / 2:.2f}",
        "font-size": f"{label.size:.2f}",
        "text-anchor": label.anchor,
        "fill": style.fill or "none",
    }
    if style.bold:
        attributes["font-weight"] = "bold"
    if abs(label.angle) > 0.01:
        attributes["transform"] = f"rotate({-label.angle:.2f} {x:.2f} {y:.2f})"
    element = ElementTree.Element("text", attributes)
    element.text = label.text
    return element
