"""Tiled maps. TMX is first put in the shape of Tiled's JSON, so that one reader serves both."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from gridsweep.errors import InputError
from gridsweep.maps.formats.tiled.gids import layer_gids
from gridsweep.maps.formats.tiled.tilesets import Tilesets
from gridsweep.maps.formats.tiled.tmx import Json, map_as_json, parse_xml
from gridsweep.maps.layer import Cells, Layer, Level
from gridsweep.maps.limits import check_size
from gridsweep.maps.placement import Placement
from gridsweep.maps.source import Source


@dataclass(frozen=True)
class Nested:
    """A layer, with what it inherits from the groups around it."""

    layer: Json
    name: str = ""
    offset: tuple[float, float] = (0, 0)
    hidden: bool = False

    def descendants(self) -> Iterator["Nested"]:
        for layer in self.layer.get("layers", []):
            x, y = self.offset
            child = Nested(
                layer,
                (f"{self.name}/" if self.name else "") + (layer.get("name") or "unnamed"),
                (x + layer.get("offsetx", 0), y + layer.get("offsety", 0)),
                self.hidden or not layer.get("visible", True),
            )
            yield child
            yield from child.descendants()


def read_tmx(source: Source) -> list[Level]:
    return _read(map_as_json(parse_xml(source.content)), source)


def read_tmj(source: Source) -> list[Level]:
    if "layers" not in source.json:
        raise InputError("this JSON is neither a Tiled map nor an LDtk project")
    return _read(source.json, source)


def _read(document: Json, source: Source) -> list[Level]:
    orientation = document.get("orientation", "orthogonal")
    placement = Placement(
        cell_size=(document["tilewidth"], document["tileheight"]),
        unit="px",
        cells_only=None if orientation == "orthogonal" else str(orientation),
        infinite=bool(document.get("infinite")),
    )
    if not placement.infinite:
        check_size(document["width"], document["height"])
    tilesets = Tilesets(document.get("tilesets", []), source, placement)

    def load(nested: Nested) -> Cells:
        layer = nested.layer
        gids, origin = layer_gids(layer, None if placement.infinite else document)
        placed = replace(placement, origin=origin, offset=nested.offset)
        return Cells.from_values(gids, tilesets.tile, placed)

    layers = [
        Layer(partial(load, nested), nested.name, nested.hidden)
        for nested in Nested(document).descendants()
        if nested.layer["type"] == "tilelayer"
    ]
    return [Level(lambda: layers)]
