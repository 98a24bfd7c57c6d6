"""From a file and the user's choices to a grid."""

import os
from collections.abc import Sequence
from pathlib import Path

from gridsweep.errors import InputError
from gridsweep.maps.source import STANDARD_INPUT, Source, blamed_on
from gridsweep.maps.text import read_movingai, read_text
from gridsweep.maps.tilemap import TileMap


def read_map(
    path: str | os.PathLike[str],
    *,
    cells: str = "solid",
    layer: str | Sequence[str] | None = None,
    level: str | None = None,
) -> TileMap:
    """Read a map file, or standard input if ``path`` is ``-``."""
    if cells not in ("solid", "free"):
        raise InputError(f"cells is 'solid' or 'free', not {cells!r}")
    file = None if os.fspath(path) == STANDARD_INPUT else Path(path)
    with blamed_on(file or "standard input"):
        source = Source.open(file)
        format = "movingai" if source.text.startswith("type") else "text"
        levels = (read_movingai if format == "movingai" else read_text)(source)
        found = levels[0].layers()[0].load()
    solid = found.where(lambda tile: tile.solid)
    return TileMap(
        solid if cells == "solid" else ~solid, solid, found, format, file, source.content
    )
