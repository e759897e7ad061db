"""A home as an IFC4 model: storeys, spaces, slabs, and shared walls with their openings."""

import shapely
from ifcopenshell.api import (
    aggregate,
    feature,
    spatial,
)

from panoplan.drawing.captions import (
    description,
    home_cautions,
    home_name,
    home_scale_note,
    numbered_name,
    opening_name,
    part_name,
    room_name,
    wall_name,
    wall_note,
    walls_as_seen,
    warning_codes,
)
from panoplan.drawing.walls import (
    Gap,
    area_within_outer_walls,
    build_walls,
    outer_thickness,
    wall_pieces,
    wall_strip,
)
from panoplan.exports.ifc_model import Entity, IfcModel
from panoplan.exports.options import ExportOptions
from panoplan.geometry.room import Leaf
from panoplan.layout.home import Home, HomeRoom, Storey
from panoplan.layout.quantities import cautions, printable, volume_caveat, wall_quantities
from panoplan.layout.spreading import is_lone_room, squared, with_loose_beside

_SLAB_THICKNESS = 0.2
_LEAF_THICKNESS = 0.04
_FILLINGS = {"door": "IfcDoor", "window": "IfcWindow"}
_FIXTURES = {  # The class, its predefined type, and a nominal height in metres.
    "wc": ("IfcSanitaryTerminal", "TOILETPAN", 0.42),
    "basin": ("IfcSanitaryTerminal", "WASHHANDBASIN", 0.85),
    "bath": ("IfcSanitaryTerminal", "BATH", 0.55),
    "shower": ("IfcSanitaryTerminal", "SHOWER", 0.08),
    "kitchen_units": ("IfcFurniture", "NOTDEFINED", 0.9),
    "stairs": ("IfcStair", "NOTDEFINED", 0.18),
}


def write_ifc(home: Home, options: ExportOptions) -> bytes:
    """In metres whatever the units, as IFC readers show lengths in their user's own."""
    home = with_loose_beside(squared(home))
    model = IfcModel(home_name(home) or ("Room" if is_lone_room(home) else "Home"))
    model.building.Description = description(home, options.units)
    model.add_properties(
        model.building,
        Address=printable(options.sheet.address),
        Warnings=" ".join(home_cautions(home)),
        WarningCodes=" ".join(warning_codes(home)),
    )
    if home.north is not None:
        model.set_north(home.north)
    for part in home.parts:
        storey = model.add_storey(
            "Storey" if is_lone_room(home) else part_name(home, part), part.elevation
        )
        model.add_quantities(
            storey, "Qto_BuildingStoreyBaseQuantities", NetFloorArea=float(part.area)
        )
        outer_area = float(area_within_outer_walls(part))
        model.add_properties(storey, Joined=part not in home.loose, AreaWithinOuterWalls=outer_area)
        if part.rooms:
            _StoreyBuilder(model, home, part, home_scale_note(home, options.units)).build(storey)
    return model.file.to_string().encode()


class _StoreyBuilder:
    def __init__(self, model: IfcModel, home: Home, part: Storey, scale_note: str) -> None:
        self._model, self._home, self._part, self._scale_note = model, home, part, scale_note
        self._walls = build_walls(part.rooms, outer_thickness(home, part))
        self._spaces: dict[int, Entity] = {}
        self._pieces: list[tuple[Entity, shapely.Geometry]] = []

    def build(self, storey: Entity) -> None:
        model, rooms = self._model, self._part.rooms
        self._spaces = {room.id: self._add_space(room) for room in rooms}
        aggregate.assign_object(model.file, list(self._spaces.values()), storey)
        slab = model.add_solid("IfcSlab", "Floor", self._walls.envelope, -_SLAB_THICKNESS, 0)
        slab.PredefinedType = "FLOOR"
        elements = [slab, *self._add_walls(), *self._add_fixtures()]
        for gap in self._walls.gaps:
            elements += self._cut(gap)
        spatial.assign_container(model.file, elements, storey)

    def _add_space(self, room: HomeRoom) -> Entity:
        model = self._model
        name = numbered_name(self._home, room) or "Room"
        space = model.add_solid("IfcSpace", name, room.room.shape, 0, room.room_height)
        space.LongName, space.Description = room_name(room) or name, self._scale_note
        space.PredefinedType = "EXTERNAL" if room.type == "balcony" else "INTERNAL"
        model.add_quantities(
            space,
            "Qto_SpaceBaseQuantities",
            Height=room.room_height,
            GrossPerimeter=room.perimeter,
            NetPerimeter=float(room.skirting_length),
            NetFloorArea=room.area,
            NetCeilingArea=room.area,
            GrossWallArea=float(sum(wall.gross_area for wall in wall_quantities(room.room))),
            NetWallArea=float(room.net_wall_area),
            NetVolume=room.volume,
        )
        model.add_properties(
            space,
            ScaleSource=room.scale.source,
            CameraHeight=room.camera_height,
            Confidence=room.confidence,
            VolumeUnreliable=volume_caveat(room),
            Warnings=" ".join(cautions(room)),
            RoomType=room.type,
            Joined=self._part not in self._home.loose,
            InTotals=room.is_counted,
        )
        return space

    def _add_walls(self) -> list[Entity]:
        """A wall between rooms is one wall, which bounds them all."""
        model, rooms = self._model, self._part.rooms
        pieces = wall_pieces(rooms, self._walls)
        tree = shapely.STRtree(list(pieces.values()))
        faces: list[list[tuple[HomeRoom, int]]] = [[] for _ in pieces]
        for room in rooms:
            for wall in room.walls:
                inset = min(0.1, wall.length / 3)
                band = wall_strip(room.room, wall.index, inset, wall.length - inset, 0.005, 0.03)
                for index in () if wall.open else tree.query(shapely.Polygon(band), "intersects"):
                    faces[index].append((room, wall.index))
        notes = {
            room.id: [wall_note(room, w) for w in walls_as_seen(self._part, room)] for room in rooms
        }
        amounts = {room.id: wall_quantities(room.room) for room in rooms}
        by_id = {room.id: room for room in rooms}
        for ((number, index), piece), sides in zip(pieces.items(), faces, strict=True):
            room, own = by_id[number], amounts[number][index]
            bounded = dict.fromkeys([room, *(other for other, _ in sides)])
            height = max(other.room_height for other in bounded)
            element = model.add_solid("IfcWall", self._wall_name(room, index), piece, 0, height)
            model.add_quantities(
                element,
                "Qto_WallBaseQuantities",
                Length=own.wall.length,
                Height=room.room_height,
                GrossSideArea=float(own.gross_area),
                NetSideArea=float(own.net_area),
            )
            names = ", ".join(self._wall_name(*side) for side in sides)
            model.add_properties(element, Status=notes[number][index], Faces=names)
            for other in bounded:
                model.add_boundary(self._spaces[other.id], element, len(bounded) > 1)
            self._pieces.append((element, piece))
        return [element for element, _ in self._pieces]

    def _wall_name(self, room: HomeRoom, index: int) -> str:
        return ("" if is_lone_room(self._home) else f"R{room.id} ") + wall_name(room.walls[index])

    def _cut(self, gap: Gap) -> list[Entity]:
        """Returns the door or window that fills it, if any."""
        model, opening = self._model, gap.opening
        name = f"{opening.kind.capitalize()} in {self._wall_name(gap.room, opening.wall)}"
        cut = gap.cut
        crossed = [
            (wall, (piece & cut).area) for wall, piece in self._pieces if piece.intersects(cut)
        ]
        holes = []
        # An opening element voids one wall, so one that spans two needs two.
        for wall, area in sorted(crossed, key=lambda pair: -pair[1]):
            if area > 1e-3:
                holes.append(
                    model.add_solid("IfcOpeningElement", name, cut, opening.bottom, opening.top)
                )
                holes[-1].PredefinedType, holes[-1].Tag = "OPENING", opening_name(opening)
                feature.add_feature(model.file, holes[-1], wall)
        fillings = []
        if opening.kind in _FILLINGS:
            leaf = gap.strip((gap.depth - _LEAF_THICKNESS) / 2, (gap.depth + _LEAF_THICKNESS) / 2)
            kind = _FILLINGS[opening.kind]
            filling = model.add_solid(
                kind, name, shapely.Polygon(leaf), opening.bottom, opening.top
            )
            filling.OverallWidth, filling.OverallHeight = (
                float(opening.width),
                float(opening.height),
            )
            filling.Tag = opening_name(opening)
            self._describe_leaf(filling, opening.leaf)
            for hole in holes[:1]:
                feature.add_filling(model.file, hole, filling)
            fillings.append(filling)
        for element in (fillings or holes)[:1]:
            for room in filter(None, (gap.room, gap.beyond)):
                model.add_boundary(self._spaces[room.id], element, gap.beyond is not None)
        return fillings

    def _describe_leaf(self, door: Entity, leaf: Leaf | None) -> None:
        if leaf:
            self._model.add_properties(door, Leaf=leaf.kind, Hinge=leaf.hinge, Opens=leaf.opens)

    def _add_fixtures(self) -> list[Entity]:
        elements = []
        for fixture in (fixture for room in self._part.rooms for fixture in room.room.fixtures):
            kind, predefined, height = _FIXTURES[fixture.kind]
            name = fixture.kind.replace("_", " ").capitalize().replace("Wc", "WC")
            element = self._model.add_solid(kind, name, shapely.Polygon(fixture.corners), 0, height)
            element.PredefinedType = predefined
            elements.append(element)
        return elements
