"""Maps with one number a cell: CSV and NumPy's ``.npy``."""

import csv
import io
import math
import warnings
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from gridsweep.errors import InputError
from gridsweep.maps.layer import Cells, Level, Tile, only_layer
from gridsweep.maps.limits import check_count, check_size
from gridsweep.maps.source import Source

WORDS = {"": 0, "false": 0, ".": 0, "true": 1, "#": 1}
NEGATIVE = (
    "it has negative values, so 0 may or may not be free; say which values are solid, "
    "as in --tile 0- for Tiled's export or --tile=-1,100 for an occupancy grid"
)


def read_npy(source: Source, threshold: float | None) -> list[Level]:
    file = io.BytesIO(source.content)
    major, _ = npy.read_magic(file)
    read_header = npy.read_array_header_1_0 if major == 1 else npy.read_array_header_2_0
    shape, by_column, dtype = read_header(file)
    if len(shape) != 2:
        raise InputError(f"a map has 2 dimensions, not {len(shape)}")
    if dtype.kind not in "biuf":
        raise InputError(f"a map holds booleans or numbers, not {dtype}")
    height, width = shape
    check_size(width, height)
    check_count((len(source.content) - file.tell()) // dtype.itemsize, width, height)
    values = np.frombuffer(source.content, dtype, width * height, file.tell())
    return only_layer(_numbered(values.reshape(shape, order="F" if by_column else "C"), threshold))


def read_csv(source: Source, threshold: float | None) -> list[Level]:
    try:
        values = _table(source.text)
    except csv.Error as error:
        raise InputError(f"not valid CSV ({error})") from None
    if min(values.shape) > 1 and values.shape[1] > 3 and (np.diff(values[0, 1:]) == 1).all():
        warnings.warn("the first row counts up like a header, but is read as cells", stacklevel=1)
    cells = _numbered(values, threshold)
    if threshold is None and values.min() < 0:
        cells = replace(cells, doubt=NEGATIVE)
    return only_layer(cells)


def _numbered(values: NDArray, threshold: float | None) -> Cells:
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        y, x = np.argwhere(~np.isfinite(values))[0]
        raise InputError(f"row {y + 1}, column {x + 1} is {values[y, x]}: neither solid nor free")
    if threshold is not None:
        values = values >= threshold
    elif values.dtype.kind == "f" and (values != np.trunc(values)).any():
        values = values != 0  # Fractions are amounts, not the ids of tiles.
    return Cells.from_values(values, lambda value: Tile(value, solid=value != 0))


def _table(text: str) -> NDArray[np.float64]:
    """A blank field is 0, but blank rows and columns after the last value are not cells."""
    body = text.lstrip("\r\n")
    skipped = len(text[: len(text) - len(body)].splitlines())
    body = body.rstrip(",; \t\r\n") + body[len(body.rstrip(",; \t\r\n")) :].partition("\n")[0]
    first = body.partition("\n")[0].partition("\r")[0]
    delimiter = next((mark for mark in ";\t," if mark in first), " ")
    lines = max(body.count("\n"), body.count("\r")) + 1
    check_size(len(first.split()) if delimiter == " " else first.count(delimiter) + 1, lines)

    number = lru_cache(maxsize=4096)(_number)
    reader = csv.reader(io.StringIO(body, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows: list[tuple[int, NDArray[np.float64]]] = []
    width = 0
    for fields in reader:
        line = skipped + reader.line_num
        row = np.fromiter(map(number, fields), np.float64, len(fields))
        for column in np.flatnonzero(np.isnan(row))[:1]:
            raise InputError(
                f"line {line}, column {column + 1}: {fields[column][:20]!r} is not a number; "
                "a map has one number a cell, and no header"
            )
        while len(fields) > width and not fields[-1].strip():
            fields.pop()
        width = max(width, len(fields))
        check_size(max(width, 1), lines)
        rows.append((line, row))
    for line, row in rows:
        if len(row) < width:
            raise InputError(
                f"line {line}, column {len(row) + 1}: the map is ragged; "
                f"this row has {len(row)} cells and another has {width}"
            )
    check_size(width, len(rows))
    return np.array([row[:width] for _, row in rows])


def _number(field: str) -> float:
    """NaN for what is not one. A comma within a field can only be a decimal comma."""
    word = field.strip().lower()
    try:
        return WORDS[word] if word in WORDS else float(word.replace(",", "."))
    except ValueError:
        return math.nan
