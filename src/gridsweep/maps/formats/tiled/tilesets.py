"""What a map's tilesets say of each tile: its class, its properties and its shape."""

import warnings
from bisect import bisect_right
from typing import Any

from gridsweep.maps.formats.properties import property_texts
from gridsweep.maps.formats.tiled.tmx import Json, parse_xml, tileset_as_json
from gridsweep.maps.layer import EMPTY, Tile
from gridsweep.maps.placement import Placement
from gridsweep.maps.source import Source

NOT_BOXES = ("ellipse", "capsule", "point", "polygon", "polyline", "rotation")


def properties_of(owner: Json) -> dict[str, str]:
    """Tiled wrote properties as an object before version 1.2, and as a list since."""
    properties: Any = owner.get("properties", {})
    if isinstance(properties, list):
        properties = {entry["name"]: entry["value"] for entry in properties}
    return property_texts(properties)


class Tilesets:
    """An external tileset is opened only if the layer uses one of its tiles."""

    def __init__(self, references: list[Json], source: Source, placement: Placement) -> None:
        self._references = sorted(references, key=lambda tileset: tileset["firstgid"])
        self._source = source
        self._placement = placement
        self._opened: dict[int, Json] = {}
        for tileset in references:
            source.needs(tileset.get("source") or tileset.get("image"))

    def tile(self, gid: int) -> Tile:
        index = bisect_right(self._references, gid, key=lambda tileset: tileset["firstgid"]) - 1
        if gid == 0 or index < 0:
            return Tile(gid) if gid else EMPTY
        if index not in self._opened:
            self._opened[index] = _indexed(self._open(self._references[index]))
        tileset, local = self._opened[index], gid - self._references[index]["firstgid"]
        tile = tileset["tiles"].get(local, {})
        return Tile(
            gid,
            str(tile.get("type") or tile.get("class") or ""),  # Only Tiled 1.9 wrote "class".
            aliases=[f"{tileset['name']}:{local}"] if tileset.get("name") else [],
            properties=properties_of(tile),
            caveat=self._caveat(tileset, tile),
        )

    def _open(self, reference: Json) -> Json:
        name = reference.get("source")
        if name is None:
            return reference
        if not self._source.beside(name).exists():
            warnings.warn(
                f"the tileset {name!r} is missing, so its tiles have no classes, properties or "
                "collision shapes",
                stacklevel=1,
            )
            return {}
        with self._source.linked(name) as file:
            is_json = name.lower().endswith((".json", ".tsj"))
            tileset = file.json if is_json else tileset_as_json(parse_xml(file.content))
            file.needs(tileset.get("image"))
            return tileset

    def _caveat(self, tileset: Json, tile: Json) -> str:
        width, height = cell = self._placement.cell_size
        shapes = tile.get("objectgroup", {}).get("objects", [])
        boxes = [[shape.get(key, 0) for key in ("x", "y", "width", "height")] for shape in shapes]
        odd = any(shape.get(key) for shape in shapes for key in NOT_BOXES)
        if shapes and (odd or [0, 0, width, height] not in boxes):
            return "a collision shape of its own"
        size = tuple(
            tile.get(side, tile.get(f"image{side}", tileset.get(f"tile{side}", usual)))
            for side, usual in zip(("width", "height"), cell, strict=True)
        )
        shifted = any(tileset.get("tileoffset", {}).values())
        if (size != cell or shifted) and not self._placement.cells_only:
            return "another size or position than its cell"
        return ""


def _indexed(tileset: Json) -> Json:
    """The tileset with its tiles keyed by id. Before Tiled 1.2, JSON kept them in two objects."""
    listed = tileset.get("tiles", [])
    if isinstance(listed, dict):
        tiles = {int(id): tile for id, tile in listed.items()}
    else:
        tiles = {tile["id"]: tile for tile in listed}
    for id, properties in tileset.get("tileproperties", {}).items():
        tiles[int(id)] = tiles.get(int(id), {}) | {"properties": properties}
    return tileset | {"tiles": tiles}
