"""Small map files of each format, written by tests."""

import base64
import gzip
import json
import zlib
from pathlib import Path

import numpy as np
import pytest
import zstandard

from gridsweep.errors import InputError
from gridsweep.maps import read_map

INPUTS = Path(__file__).parent / "inputs"
COMPRESSORS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}


def saved(path, content):
    path.parent.mkdir(exist_ok=True)
    content = json.dumps(content) if isinstance(content, dict) else content
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def picture(path, **choices):
    """The grid that a file reads as, in the form ``#./.#``."""
    return "/".join("".join(".#"[int(c)] for c in row) for row in read_map(path, **choices).grid)


def merged_quietly(cli, arguments):
    """The rectangles that `merge` gives, with no warning."""
    outcome = cli("merge", *arguments.split(), "--json")
    assert (outcome.status, outcome.err) == (0, "")
    return [tuple(rectangle.values()) for rectangle in json.loads(outcome.out)["rectangles"]]


def refusal(path, **choices):
    with pytest.raises(InputError) as error:
        read_map(path, **choices)
    assert str(error.value).isprintable()
    return str(error.value)


def packed(gids, compression=""):
    return base64.b64encode(COMPRESSORS[compression](np.array(gids, "<u4").tobytes())).decode()


def attributes(**values):
    return " ".join(f'{name}="{value}"' for name, value in values.items())


def tmx(*children, width=2, height=2, **extra):
    fields = {"version": "1.8", "orientation": "orthogonal", "tilewidth": 16, "tileheight": 16}
    fields |= {"width": width, "height": height, "nextlayerid": 9, "nextobjectid": 9} | extra
    body = "".join(f" {child}\n" for child in children)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<map {attributes(**fields)}>\n{body}</map>\n'


def layer(name, gids, **extra):
    height, width = np.shape(gids)
    data = ",\n".join(",".join(map(str, row)) for row in gids)
    head = attributes(name=name, width=width, height=height, **extra)
    return f'<layer {head}><data encoding="csv">\n{data}\n</data></layer>'


def chunked_layer(name, chunks):
    """``chunks`` maps each chunk's top left cell to its gids."""
    body = "".join(
        f'<chunk x="{x}" y="{y}" width="{len(gids[0])}" height="{len(gids)}">{packed(gids)}</chunk>'
        for (x, y), gids in chunks.items()
    )
    return f'<layer name="{name}"><data encoding="base64">{body}</data></layer>'


def tileset(*tiles, **extra):
    fields = {"firstgid": 1, "name": "set", "tilewidth": 16, "tileheight": 16} | extra
    return f"<tileset {attributes(**fields)}>{''.join(tiles)}</tileset>"


def tile(id, type="", **properties):
    entries = "".join(f'<property name="{k}" value="{v}"/>' for k, v in properties.items())
    return f'<tile id="{id}" type="{type}"><properties>{entries}</properties></tile>'


def tmj(*layers, width=2, height=2, **extra):
    fields = {"type": "map", "orientation": "orthogonal", "tilewidth": 16, "tileheight": 16}
    layers = [{"type": "tilelayer", "name": "walls"} | layer for layer in layers]
    return fields | {"width": width, "height": height, "tilesets": [], "layers": layers} | extra


def ldtk_layer(name, type, width=2, height=2, **extra):
    fields = {"__identifier": name, "__type": type, "__cWid": width, "__cHei": height}
    fields |= {"__gridSize": 8, "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0, "layerDefUid": 1}
    return fields | {"__tilesetDefUid": 2, "gridTiles": [], "autoLayerTiles": []} | extra


def ldtk_level(name, *layers, **extra):
    return {"identifier": name, "worldX": -1, "worldY": -1, "layerInstances": layers} | extra


def ldtk(*levels, tilesets=(), **extra):
    return {"defs": {"layers": [], "tilesets": tilesets}, "levels": levels} | extra


def ros(folder, image, /, **settings):
    image.save(folder / "map.png")
    fields = {"image": "map.png", "resolution": 0.5, "origin": [0, 0, 0], "negate": 0}
    fields |= {"occupied_thresh": 0.65, "free_thresh": 0.196} | settings
    return saved(folder / "map.yaml", "".join(f"{k}: {v}\n" for k, v in fields.items()))
