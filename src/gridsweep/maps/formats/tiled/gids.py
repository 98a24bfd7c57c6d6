"""Decode a tile layer's global tile ids."""

import base64
import binascii
import zlib
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from gridsweep.errors import InputError
from gridsweep.maps.formats.tiled.tmx import Json
from gridsweep.maps.limits import CELL_LIMIT, MAX_CELLS, MAX_COORDINATE, check_count, check_size

GID_BITS = np.uint32(0x0FFF_FFFF)  # The four above are flips and the hexagonal rotation.
GID_BYTES = 4
BLOCK_BYTES = 2**20


def layer_gids(layer: Json, finite_map: Json | None) -> tuple[NDArray[np.uint32], tuple[int, int]]:
    """The ids without their flags, and the map cell that the first belongs to."""
    if finite_map is None:
        return _assemble(layer)
    width, height = finite_map["width"], finite_map["height"]
    own = layer.get("width", width), layer.get("height", height)
    if own != (width, height):
        raise InputError(f"the map says {width}x{height}, but the layer says {own[0]}x{own[1]}")
    return _decode(layer["data"], layer, width, height), (0, 0)


def _assemble(layer: Json) -> tuple[NDArray[np.uint32], tuple[int, int]]:
    """An infinite map's chunks, cropped to the box around their tiles."""
    chunks = layer.get("chunks") or []
    if not chunks and layer.get("data") and str(layer["data"]).strip():  # Saved without chunks.
        chunks = [layer | {"x": layer.get("startx", 0), "y": layer.get("starty", 0)}]
    for chunk in chunks:
        check_size(chunk["width"], chunk["height"], "a chunk")
        if max(abs(chunk["x"]), abs(chunk["y"])) > MAX_COORDINATE:
            raise InputError(f"a chunk lies more than {MAX_COORDINATE:,} cells from the origin")
    if sum(chunk["width"] * chunk["height"] for chunk in chunks) > MAX_CELLS:
        raise InputError(f"the chunks are too large together; {CELL_LIMIT}")
    left = min((chunk["x"] for chunk in chunks), default=0)
    top = min((chunk["y"] for chunk in chunks), default=0)
    right = max((chunk["x"] + chunk["width"] for chunk in chunks), default=1)
    bottom = max((chunk["y"] + chunk["height"] for chunk in chunks), default=1)
    check_size(right - left, bottom - top, "the box around the chunks")

    gids = np.zeros((bottom - top, right - left), np.uint32)
    for chunk in chunks:
        x, y, width, height = chunk["x"] - left, chunk["y"] - top, chunk["width"], chunk["height"]
        gids[y : y + height, x : x + width] = _decode(chunk["data"], layer, width, height)
    rows, columns = np.flatnonzero(gids.any(axis=1)), np.flatnonzero(gids.any(axis=0))
    if not rows.size:
        return np.zeros((1, 1), np.uint32), (0, 0)
    cropped = gids[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    return cropped, (left + int(columns[0]), top + int(rows[0]))


def _decode(data: str | list[int], layer: Json, width: int, height: int) -> NDArray[np.uint32]:
    encoding = layer.get("encoding")
    if isinstance(data, list):
        gids = np.array(data, np.uint32)
    elif encoding == "base64":
        gids = np.frombuffer(_unpack(data, layer.get("compression"), width, height), "<u4")
    elif encoding == "csv":
        fields = data.strip().removesuffix(",").replace("\n", " ")
        check_count(fields.count(",") + bool(fields), width, height)
        gids = np.loadtxt([fields], np.uint32, delimiter=",", comments=None, ndmin=1)
    else:
        raise InputError(f"unknown encoding {encoding!r}; Tiled has csv and base64")
    check_count(gids.size, width, height)
    return gids.reshape(height, width) & GID_BITS


def _unpack(text: str, compression: str | None, width: int, height: int) -> bytes:
    try:
        packed = base64.b64decode("".join(text.split()), validate=True)
    except binascii.Error as error:
        raise InputError(f"the data is not valid base64 ({error})") from None
    # Measure first and keep nothing, so that a bomb is refused in one block of memory.
    size = 0
    for block in _blocks(packed, compression):
        size += len(block)
        if size > width * height * GID_BYTES:
            raise InputError(f"the header says {width}x{height}, but the data swells past that")
    check_count(size // GID_BYTES, width, height)
    return b"".join(_blocks(packed, compression))


def _blocks(packed: bytes, compression: str | None) -> Iterator[bytes]:
    import zstandard

    try:
        if not compression:
            yield packed
        elif compression == "zstd":
            reader = zstandard.ZstdDecompressor().stream_reader(packed)
            yield from iter(lambda: reader.read(BLOCK_BYTES), b"")
        elif compression in ("zlib", "gzip"):
            inflater = zlib.decompressobj(zlib.MAX_WBITS + 32)  # Takes either header.
            while block := inflater.decompress(packed, BLOCK_BYTES):
                packed = inflater.unconsumed_tail
                yield block
            if not inflater.eof:
                raise InputError(f"the {compression} data is cut short")
        else:
            raise InputError(f"unknown compression {compression!r}; Tiled has gzip, zlib and zstd")
    except (zlib.error, zstandard.ZstdError) as error:
        raise InputError(f"the {compression} data is damaged ({error})") from None
