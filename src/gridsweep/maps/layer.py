"""What every reader gives: levels of layers, each a two-dimensional array of tiles."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

from gridsweep.errors import InputError
from gridsweep.grid import Grid
from gridsweep.maps.limits import MAX_TILE_KINDS
from gridsweep.maps.placement import Placement

BLOCK = 2**20  # Cells indexed at a time, since NumPy's temporaries take 8 bytes a cell.
UNPLACED = Placement()


@dataclass(frozen=True)
class Tile:
    """One kind of cell: a tile of a tileset, an IntGrid value, a character, a number."""

    id: int | None = None
    name: str = ""
    solid: bool = True
    """A reader sets what holds when the user does not say which tiles are solid."""

    aliases: Sequence[str] = ()
    """Other names that choose it."""

    properties: Mapping[str, str] = field(default_factory=dict)

    caveat: str = ""
    """Why its whole cell may be the wrong shape for it."""

    beneath: Sequence["Tile"] = ()
    """Tiles stacked under it in the same cell, the top one first."""

    layer: str = ""
    one_way: bool = False

    @property
    def label(self) -> str:
        return self.name or ("" if self.id is None else str(self.id))

    def __str__(self) -> str:
        return f"{self.id} ({self.name})" if self.name and self.id is not None else self.label


EMPTY = Tile(solid=False)


@dataclass(frozen=True)
class Cells:
    """The cell at ``[y, x]`` holds ``tiles[kinds[y, x]]``."""

    kinds: NDArray[np.unsignedinteger]
    tiles: Sequence[Tile]
    placement: Placement = UNPLACED

    doubt: str = ""
    """Why the user has to say which tiles are solid."""

    @classmethod
    def from_values(
        cls, values: NDArray, describe: Callable[[int], Tile], placement: Placement = UNPLACED
    ) -> Self:
        """Ask ``describe`` for the tile that each distinct value stands for."""
        flat = values.reshape(-1)
        blocks = [slice(start, start + BLOCK) for start in range(0, flat.size, BLOCK)]
        distinct = flat[:0]
        for block in blocks:
            distinct = np.union1d(distinct, flat[block])
            if len(distinct) > MAX_TILE_KINDS:
                raise InputError(f"the limit is {MAX_TILE_KINDS:,} different tiles or values")
        kinds = np.empty(flat.size, np.min_scalar_type(len(distinct) - 1))
        for block in blocks:
            kinds[block] = np.searchsorted(distinct, flat[block])
        tiles = [describe(int(value)) for value in distinct.tolist()]
        return cls(kinds.reshape(values.shape), tiles, placement)

    def where(self, test: Callable[[Tile], bool]) -> Grid:
        return np.array([test(tile) for tile in self.tiles], dtype=np.bool_)[self.kinds]


@dataclass(frozen=True)
class Layer:
    """A layer is decoded only when it is loaded, so those not chosen cost nothing."""

    load: Callable[[], Cells]
    name: str = ""
    """With its groups, as in ``group/name``. Formats with one layer leave it empty."""

    hidden: bool = False

    derived: bool = False
    """Made from another layer, and so taken only when it is named."""


@dataclass(frozen=True)
class Level:
    layers: Callable[[], Sequence[Layer]]
    """The lowest first."""

    name: str = ""
    """Formats with one level leave it empty."""


def only_layer(cells: Cells) -> list[Level]:
    """The contents of a file in a format that has neither levels nor layers."""
    return [Level(lambda: [Layer(lambda: cells)])]
