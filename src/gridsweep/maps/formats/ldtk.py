"""LDtk projects, and the level files that they may be split into."""

import json
from collections import defaultdict
from dataclasses import replace
from functools import cache, partial
from typing import Any, TypeAlias

import numpy as np

from gridsweep.errors import InputError
from gridsweep.maps.formats.properties import property_texts
from gridsweep.maps.layer import EMPTY, Cells, Layer, Level, Tile
from gridsweep.maps.limits import check_count, check_size
from gridsweep.maps.placement import Placement
from gridsweep.maps.source import Source

Json: TypeAlias = dict[str, Any]

UNPLACED_LEVEL = (-1, -1)  # The world position of every level in a linear layout.


def read_ldtk(source: Source) -> list[Level]:
    project = source.json
    if "layerInstances" in project:  # One level's file, without the project's definitions.
        project = {"levels": [project], "defs": {"layers": [], "tilesets": []}}
    for tileset in project["defs"]["tilesets"]:
        source.needs(tileset.get("relPath"))
    worlds = project.get("worlds") or [project]
    return [
        Level(
            cache(partial(_layers, source, project["defs"], level)),
            (f"{world['identifier']}/" if len(worlds) > 1 else "") + level["identifier"],
        )
        for world in worlds
        for level in world["levels"]
    ]


def _layers(source: Source, definitions: Json, level: Json) -> list[Layer]:
    instances = level["layerInstances"]
    if instances is None:
        with source.linked(level["externalRelPath"]) as file:
            instances = file.json["layerInstances"]
    return [
        Layer(
            partial(_cells, definitions, level, layer),
            str(layer["__identifier"]),
            hidden=not layer.get("visible", True),
            derived=layer["__type"] == "AutoLayer",
        )
        for layer in reversed(instances)
        if layer["__type"] != "Entities"
    ]


def _cells(definitions: Json, level: Json, layer: Json) -> Cells:
    check_size(layer["__cWid"], layer["__cHei"], "the layer")
    position = (level.get("worldX", -1), level.get("worldY", -1))
    x, y = (0, 0) if position == UNPLACED_LEVEL else position
    placement = Placement(
        cell_size=(layer["__gridSize"],) * 2,
        offset=(x + layer["__pxTotalOffsetX"], y + layer["__pxTotalOffsetY"]),
        unit="px",
        shared_world=True,
    )
    if layer["__type"] == "IntGrid":
        return _int_grid(layer, _with_uid(definitions["layers"], layer["layerDefUid"]), placement)
    return _tiles(layer, _with_uid(definitions["tilesets"], layer["__tilesetDefUid"]), placement)


def _with_uid(definitions: list[Json], uid: int | None) -> Json:
    return next((definition for definition in definitions if definition["uid"] == uid), {})


def _int_grid(layer: Json, definition: Json, placement: Placement) -> Cells:
    width, height = layer["__cWid"], layer["__cHei"]
    check_count(len(layer["intGridCsv"]), width, height)
    values = np.array(layer["intGridCsv"], np.uint32).reshape(height, width)
    groups = definition.get("intGridValuesGroups", [])
    known = {0: EMPTY}
    for value in definition.get("intGridValues", []):
        group = _with_uid(groups, value.get("groupUid")).get("identifier")
        name = str(value.get("identifier") or "")
        known[value["value"]] = Tile(value["value"], name, aliases=[str(group)] if group else [])
    return Cells.from_values(values, lambda value: known.get(value) or Tile(value), placement)


def _tiles(layer: Json, tileset: Json, placement: Placement) -> Cells:
    width, height, size = layer["__cWid"], layer["__cHei"], layer["__gridSize"]
    stacks: dict[tuple[int, int], dict[int, None]] = defaultdict(dict)
    for tile in reversed(layer["gridTiles"] or layer["autoLayerTiles"]):
        x, y = ((pixel + size // 2) // size for pixel in tile["px"])  # Rules may nudge a tile.
        if 0 <= x < width and 0 <= y < height:
            stacks[y, x][tile["t"]] = None
        elif layer["__type"] == "Tiles":
            raise InputError(f"the header says {width}x{height}, but cell {x},{y} has a tile")
    numbers: dict[tuple[int, ...], int] = {(): 0}
    values = np.zeros((height, width), np.min_scalar_type(len(stacks)))
    for cell, stack in stacks.items():
        values[cell] = numbers.setdefault(tuple(stack), len(numbers))
    distinct, properties = list(numbers), _tile_properties(tileset)

    def describe(number: int) -> Tile:
        top, *beneath = [Tile(id, properties=properties[id]) for id in distinct[number]] or [EMPTY]
        return replace(top, beneath=beneath) if beneath else top

    return Cells.from_values(values, describe, placement)


def _tile_properties(tileset: Json) -> dict[int, dict[str, str]]:
    """Each enum tag is a true property. Custom data gives its fields if it is a JSON object."""
    properties: dict[int, dict[str, str]] = defaultdict(dict)
    for tag in tileset.get("enumTags", []):
        for id in tag["tileIds"]:
            properties[id][tag["enumValueId"]] = "true"
    for custom in tileset.get("customData", []):
        try:
            properties[custom["tileId"]] |= property_texts(json.loads(custom["data"]))
        except (json.JSONDecodeError, AttributeError):
            properties[custom["tileId"]]["data"] = custom["data"].strip()
    return properties
