"""Parse TMX and TSX, and put the parts that matter here in the shape of Tiled's JSON."""

from typing import Any, TypeAlias
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from gridsweep.errors import InputError
from gridsweep.maps.limits import check_size

Json: TypeAlias = dict[str, Any]

LAYER_TYPES = {"layer": "tilelayer"} | {tag: tag for tag in ("objectgroup", "imagelayer", "group")}
WHOLE = (
    "id firstgid width height tilewidth tileheight x y infinite visible nextlayerid nextobjectid"
)
NUMBERS = dict.fromkeys(WHOLE.split(), int) | {"offsetx": float, "offsety": float}
OBJECT_NUMBERS = dict.fromkeys(("x", "y", "width", "height", "rotation"), float) | {"id": int}


def parse_xml(content: bytes, offsets: dict[Element, list[int]] | None = None) -> Element:
    """Fill ``offsets`` with where the parser was as each element opened and closed."""
    builder = TreeBuilder()
    parser = expat.ParserCreate()
    parser.buffer_text = True

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag == "map" and attributes.get("infinite") != "1":  # Before the rest is parsed.
            check_size(int(attributes["width"]), int(attributes["height"]))
        element = builder.start(tag, attributes)
        if offsets is not None:
            offsets[element] = [parser.CurrentByteIndex]

    def end(tag: str) -> None:
        element = builder.end(tag)
        if offsets is not None:
            offsets[element].append(parser.CurrentByteIndex)

    def doctype(name: str, system: str | None, public: str | None, declarations: bool) -> None:
        if declarations:  # Entities can swell without bound, and Tiled writes none.
            raise InputError("the file declares XML entities or a DTD of its own, which is refused")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = builder.data, doctype
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        where = f"line {error.lineno}, column {error.offset + 1}"
        raise InputError(f"{where}: not valid XML ({expat.ErrorString(error.code)})") from None
    except LookupError as error:  # An encoding that Python does not know.
        raise InputError(str(error)) from None
    return builder.close()


def map_as_json(root: Element) -> Json:
    if root.tag != "map":
        raise InputError(f"not a Tiled map: it holds <{root.tag}>, not <map>")
    tilesets = [tileset_as_json(tileset) for tileset in root.findall("tileset")]
    return _attributes(root) | {"tilesets": tilesets, "layers": _layers(root)}


def tileset_as_json(tileset: Element) -> Json:
    tiles = [
        _attributes(tile)
        | {"properties": _properties(tile), "objectgroup": {"objects": _objects(tile, "*/object")}}
        | {f"image{side}": size for side, size in _attributes(tile.find("image")).items()}
        for tile in tileset.findall("tile")
    ]
    offset = _attributes(tileset.find("tileoffset"))
    image = _attributes(tileset.find("image")).get("source")
    return _attributes(tileset) | {"tiles": tiles, "tileoffset": offset, "image": image}


def _layers(parent: Element) -> list[Json]:
    return [
        _attributes(layer, OBJECT_NUMBERS | {"offsetx": float, "offsety": float})
        | _layer_contents(layer)
        | {"type": LAYER_TYPES[layer.tag], "element": layer}
        | {"visible": layer.get("visible") != "0", "properties": _properties(layer)}
        for layer in parent
        if layer.tag in LAYER_TYPES
    ]


def _layer_contents(layer: Element) -> Json:
    data = layer.find("data")
    if layer.tag != "layer" or data is None:
        return {"layers": _layers(layer), "objects": _objects(layer, "object")}

    def gids(holder: Element) -> str | list[int]:
        if data.get("encoding"):
            return holder.text or ""
        return [int(tile.get("gid", 0)) for tile in holder.findall("tile")]

    chunks = [_attributes(chunk) | {"data": gids(chunk)} for chunk in data.findall("chunk")]
    return _attributes(layer) | data.attrib | {"data": gids(data), "chunks": chunks}


def _objects(parent: Element, path: str) -> list[Json]:
    """A child such as ``<ellipse/>`` becomes a true field, as in JSON."""
    return [
        _attributes(shape, OBJECT_NUMBERS) | {child.tag: True for child in shape}
        for shape in parent.findall(path)
    ]


def _properties(owner: Element) -> Json:
    return {
        entry.get("name", ""): _properties(entry) or entry.get("value", entry.text or "")
        for entry in owner.findall("properties/property")
    }


def _attributes(element: Element | None, numbers: dict[str, Any] = NUMBERS) -> Json:
    if element is None:
        return {}
    return {name: numbers.get(name, str)(text) for name, text in element.attrib.items()}
