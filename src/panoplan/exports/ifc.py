"""The room as an IFC4 model: a space, a slab, and walls with their openings cut and filled."""

from typing import Any

import numpy as np
import shapely
from ifcopenshell.api import (
    aggregate,
    context,
    feature,
    geometry,
    project,
    pset,
    root,
    spatial,
    unit,
)
from ifcopenshell.util.shape_builder import ShapeBuilder

from panoplan.drawing.footprints import WALL_THICKNESS, wall_footprints, wall_strip
from panoplan.drawing.plan import squared
from panoplan.exports.options import ExportOptions
from panoplan.geometry.frame import Array
from panoplan.geometry.room import Opening, Room
from panoplan.layout.layout import Layout
from panoplan.layout.quantities import (
    printable,
    scale_note,
    volume_caveat,
    wall_quantities,
    wall_status,
)

_SLAB_THICKNESS = 0.2
_FILLINGS = {"door": "IfcDoor", "window": "IfcWindow"}

Entity = Any


def write_ifc(layout: Layout, options: ExportOptions) -> bytes:
    """In metres whatever the units, as IFC readers show lengths in their user's own."""
    room, name = squared(layout.room), printable(layout.name) or "Room"
    model = _Model(name)
    footprints = wall_footprints(room)

    space = model.add_solid("IfcSpace", name, room.floor_polygon, 0, room.room_height)
    space.LongName, space.Description = name, scale_note(layout, options.units)
    aggregate.assign_object(model.file, [space], model.storey)
    model.add_quantities(
        space,
        "Qto_SpaceBaseQuantities",
        Height=room.room_height,
        NetPerimeter=room.perimeter,
        NetFloorArea=room.area,
        NetVolume=room.volume,
    )
    model.add_properties(
        space,
        ScaleSource=layout.scale.source,
        CameraHeight=room.camera_height,
        Confidence=layout.confidence,
        VolumeUnreliable=volume_caveat(layout),
    )
    under = room.shape.buffer(WALL_THICKNESS, join_style="mitre", mitre_limit=3.2)
    slab = model.add_solid("IfcSlab", "Floor", _outline(under), -_SLAB_THICKNESS, 0)
    slab.PredefinedType = "FLOOR"
    elements = [slab]
    for each in wall_quantities(room):
        if each.wall.open:
            continue
        index = each.wall.index
        outline = _outline(footprints[index])
        wall = model.add_solid("IfcWall", f"W{index + 1}", outline, 0, room.room_height)
        model.add_quantities(
            wall,
            "Qto_WallBaseQuantities",
            Length=each.wall.length,
            Height=room.room_height,
            GrossSideArea=each.gross_area,
            NetSideArea=each.net_area,
        )
        model.add_properties(wall, Status=wall_status(each.wall))
        elements.append(wall)
        for opening in room.openings:
            if opening.wall == index:
                elements += _cut_opening(model, room, wall, opening)
    spatial.assign_container(model.file, elements, model.storey)
    return model.file.to_string().encode()


def _outline(polygon: shapely.Polygon) -> Array:
    return shapely.get_coordinates(polygon.exterior)[:-1]


def _cut_opening(model: "_Model", room: Room, wall: Entity, opening: Opening) -> list[Entity]:
    """Returns the door or window that fills it, if any."""

    def solid(kind: str, near: float, far: float) -> Entity:
        strip = wall_strip(room, opening.wall, opening.start, opening.end, near, far)
        name = f"{opening.kind.capitalize()} in {wall.Name}"
        return model.add_solid(kind, name, strip, opening.bottom, opening.top)

    hole = solid("IfcOpeningElement", -0.01, WALL_THICKNESS + 0.01)
    hole.PredefinedType = "OPENING"
    feature.add_feature(model.file, hole, wall)
    if opening.kind not in _FILLINGS:
        return []
    filling = solid(_FILLINGS[opening.kind], WALL_THICKNESS / 3, WALL_THICKNESS * 2 / 3)
    filling.OverallWidth, filling.OverallHeight = float(opening.width), float(opening.height)
    feature.add_filling(model.file, hole, filling)
    return [filling]


class _Model:
    """A project in metres, with one site, building and storey."""

    def __init__(self, name: str) -> None:
        self.file = file = project.create_file("IFC4")
        file.header.file_name.name = "room.ifc"
        file.header.file_name.originating_system = "panoplan"
        parent = root.create_entity(file, "IfcProject", name=name)
        kinds = ("LENGTHUNIT", "AREAUNIT", "VOLUMEUNIT")
        unit.assign_unit(file, [unit.add_si_unit(file, kind) for kind in kinds])
        whole = context.add_context(file, "Model")
        self._body = context.add_context(file, "Model", "Body", "MODEL_VIEW", parent=whole)
        self._builder = ShapeBuilder(file)
        for kind, label in (
            ("IfcSite", "Site"),
            ("IfcBuilding", "Building"),
            ("IfcBuildingStorey", "Storey"),
        ):
            child = self._add_product(kind, label)
            aggregate.assign_object(file, [child], parent)
            parent = child
        self.storey = parent

    def add_solid(self, kind: str, name: str, outline: Array, bottom: float, top: float) -> Entity:
        """A product whose body is a plan outline, raised from `bottom` to `top`."""
        product = self._add_product(kind, name)
        ring = outline if shapely.LinearRing(outline).is_ccw else outline[::-1]
        profile = self._builder.profile(self._builder.polyline(ring.tolist(), closed=True))
        body = self._builder.extrude(profile, float(top - bottom), np.array([0.0, 0.0, bottom]))
        shape = self._builder.get_representation(self._body, [body])
        geometry.assign_representation(self.file, product, shape)
        return product

    def add_quantities(self, product: Entity, name: str, **values: Any) -> None:
        pset.edit_qto(self.file, pset.add_qto(self.file, product, name), properties=values)

    def add_properties(self, product: Entity, **values: str | float | None) -> None:
        given = {key: value for key, value in values.items() if value is not None}
        properties = pset.add_pset(self.file, product, "panoplan")
        pset.edit_pset(self.file, properties, properties=given)

    def _add_product(self, kind: str, name: str) -> Entity:
        product = root.create_entity(self.file, kind, name=name)
        geometry.edit_object_placement(self.file, product)
        return product
