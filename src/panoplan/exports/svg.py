"""A page as SVG. It is plain shapes, text and a logo's pixels, with no script or outside link."""

import base64
from xml.etree import ElementTree

from panoplan.drawing.page import Page
from panoplan.drawing.primitives import CAP_HEIGHT, Label, Line, Shape
from panoplan.drawing.styles import TEXT_STYLES
from panoplan.exports.images import png_bytes
from panoplan.geometry.frame import Array


def svg_bytes(page: Page, description: str) -> bytes:
    width, height = f"{page.width:.6g}", f"{page.height:.6g}"
    attributes = {
        "xmlns": "http://www.w3.org/2000/svg",
        "width": f"{width}mm",
        "height": f"{height}mm",
        "viewBox": f"0 0 {width} {height}",
        "font-family": "Helvetica, Arial, 'Liberation Sans', sans-serif",
        "text-rendering": "geometricPrecision",
        "stroke-miterlimit": "2",
        "role": "img",
    }
    root = ElementTree.Element("svg", attributes)
    ElementTree.SubElement(root, "title").text = page.title
    ElementTree.SubElement(root, "desc").text = description
    ElementTree.SubElement(root, "rect", width=width, height=height, fill="#ffffff")
    root.extend(
        _text(mark, page) if isinstance(mark, Label) else _figure(mark, page) for mark in page.marks
    )
    if logo := page.logo:
        box = {
            "x": logo.left,
            "y": page.height - logo.top,
            "width": logo.width,
            "height": logo.height,
        }
        source = "data:image/png;base64," + base64.b64encode(png_bytes(logo.image)).decode()
        ElementTree.SubElement(root, "image", {k: f"{v:.2f}" for k, v in box.items()}, href=source)
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="utf-8", xml_declaration=True) + b"\n"


def _points(points: Array, page: Page) -> str:
    return " ".join(f"{x:.2f},{page.height - y:.2f}" for x, y in points.tolist())


def _figure(mark: Shape | Line, page: Page) -> ElementTree.Element:
    style = page.style(mark.role)
    attributes = {"class": mark.role, "fill": style.fill or "none"}
    if style.stroke:
        attributes |= {"stroke": style.stroke, "stroke-width": f"{style.width:g}"}
    if style.dash:
        attributes["stroke-dasharray"] = " ".join(map(str, style.dash))
    if isinstance(mark, Shape) and mark.room is not None:
        attributes["data-room"] = str(mark.room)
    if isinstance(mark, Line):
        return ElementTree.Element("polyline", attributes, points=_points(mark.points, page))
    if len(mark.rings) == 1:
        return ElementTree.Element("polygon", attributes, points=_points(mark.rings[0], page))
    path = " ".join(f"M {_points(ring, page)} Z" for ring in mark.rings)
    return ElementTree.Element("path", attributes | {"fill-rule": "evenodd"}, d=path)


def _text(label: Label, page: Page) -> ElementTree.Element:
    style, x, y = TEXT_STYLES[label.role], label.position[0], page.height - label.position[1]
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
