"""An IFC4 file, and the few kinds of thing that we put in it."""

from typing import Any

import numpy as np
import shapely
from ifcopenshell.api import (
    aggregate,
    context,
    geometry,
    project,
    pset,
    root,
    unit,
)
from ifcopenshell.util.shape_builder import ShapeBuilder
from shapely.geometry.polygon import orient

from panoplan.geometry.frame import plan_points

Entity = Any


class IfcModel:
    """A project in metres, with one site and building. Products go on the latest storey's floor."""

    def __init__(self, name: str) -> None:
        self.file = file = project.create_file("IFC4")
        file.header.file_name.name = "model.ifc"
        file.header.file_name.originating_system = "panoplan"
        parent = root.create_entity(file, "IfcProject", name=name)
        kinds = ("LENGTHUNIT", "AREAUNIT", "VOLUMEUNIT")
        unit.assign_unit(file, [unit.add_si_unit(file, kind) for kind in kinds])
        self._whole = context.add_context(file, "Model")
        self._body = context.add_context(file, "Model", "Body", "MODEL_VIEW", parent=self._whole)
        self._builder = ShapeBuilder(file)
        self._placement = np.eye(4)
        site, self.building = (
            self._add_product("IfcSite", "Site"),
            self._add_product("IfcBuilding", name),
        )
        aggregate.assign_object(file, [site], parent)
        aggregate.assign_object(file, [self.building], site)

    def set_north(self, degrees: float) -> None:
        self._whole.TrueNorth = self.file.createIfcDirection(
            plan_points(np.radians(degrees)).tolist()
        )

    def add_storey(self, name: str, elevation: float) -> Entity:
        self._placement[2, 3] = elevation
        storey = self._add_product("IfcBuildingStorey", name)
        storey.Elevation = float(elevation)
        aggregate.assign_object(self.file, [storey], self.building)
        return storey

    def add_solid(
        self, kind: str, name: str, plan: shapely.Geometry, bottom: float, top: float
    ) -> Entity:
        """A product whose body is a shape in plan, raised from `bottom` to `top`."""
        product, bodies = self._add_product(kind, name), []
        # Readers fail on corners that are all but the same.
        for polygon in shapely.get_parts(shapely.set_precision(plan, 1e-5).simplify(1e-5)):
            if polygon.area > 0:
                outer, *holes = map(self._curve, shapely.get_rings(orient(polygon)))
                profile = self._builder.profile(outer, inner_curves=holes)
                start = np.array([0.0, 0.0, bottom])
                bodies.append(self._builder.extrude(profile, float(top - bottom), start))
        shape = self._builder.get_representation(self._body, bodies)
        geometry.assign_representation(self.file, product, shape)
        return product

    def add_boundary(self, space: Entity, element: Entity, is_internal: bool) -> None:
        boundary = root.create_entity(self.file, "IfcRelSpaceBoundary")
        boundary.RelatingSpace, boundary.RelatedBuildingElement = space, element
        boundary.PhysicalOrVirtualBoundary = (
            "VIRTUAL" if element.is_a("IfcOpeningElement") else "PHYSICAL"
        )
        boundary.InternalOrExternalBoundary = "INTERNAL" if is_internal else "NOTDEFINED"

    def add_quantities(self, product: Entity, name: str, **values: Any) -> None:
        pset.edit_qto(self.file, pset.add_qto(self.file, product, name), properties=values)

    def add_properties(self, product: Entity, **values: str | float | None) -> None:
        if given := {key: value for key, value in values.items() if value not in (None, "")}:
            properties = pset.add_pset(self.file, product, "panoplan")
            pset.edit_pset(self.file, properties, properties=given)

    def _curve(self, ring: shapely.LinearRing) -> Entity:
        return self._builder.polyline(shapely.get_coordinates(ring)[:-1].tolist(), closed=True)

    def _add_product(self, kind: str, name: str) -> Entity:
        product = root.create_entity(self.file, kind, name=name)
        geometry.edit_object_placement(self.file, product, self._placement.copy())
        return product
