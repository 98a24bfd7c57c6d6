"""What every reader gives: layers, each a two-dimensional array of tiles."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

from gridsweep.errors import InputError
from gridsweep.grid import Grid
from gridsweep.maps.placement import Placement

MAX_TILE_KINDS = 2**16
BLOCK = 2**20  # Cells indexed at a time, since NumPy's temporaries take 8 bytes a cell.


@dataclass(frozen=True)
class Tile:
    """One kind of cell: a tile of a tileset, an IntGrid value, a character, a number."""

    id: float | None
    """``None`` for a cell with no tile, and in formats whose cells have only names."""

    name: str = ""
    solid: bool = True
    """Whether it is solid when the user does not say which tiles are."""

    properties: Mapping[str, str] = field(default_factory=dict)
    own_shape: bool = False
    """Whether it has a collision shape other than its whole cell."""

    layer: str = ""

    @property
    def label(self) -> str:
        return self.name or ("" if self.id is None else str(self.id))


EMPTY = Tile(None, solid=False)


@dataclass(frozen=True)
class Cells:
    """The cell at ``[y, x]`` holds ``tiles[kinds[y, x]]``."""

    kinds: NDArray[np.unsignedinteger]
    tiles: Sequence[Tile]
    placement: Placement = field(default_factory=Placement)

    @classmethod
    def from_values(
        cls,
        values: NDArray,
        describe: Callable[[int], Tile],
        placement: Placement = Placement(),  # noqa: B008 (frozen)
    ) -> Self:
        """Ask ``describe`` for the tile that each distinct value stands for."""
        flat = values.reshape(-1)
        blocks = [slice(start, start + BLOCK) for start in range(0, flat.size, BLOCK)]
        distinct = flat[:0]
        for block in blocks:
            distinct = np.union1d(distinct, flat[block])
            if len(distinct) > MAX_TILE_KINDS:
                raise InputError(
                    f"the map has more than {MAX_TILE_KINDS:,} different values, which is the limit"
                )
        kinds = np.empty(flat.size, np.min_scalar_type(len(distinct) - 1))
        for block in blocks:
            kinds[block] = np.searchsorted(distinct, flat[block])
        tiles = [describe(value) for value in distinct.tolist()]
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


@dataclass(frozen=True)
class Level:
    layers: Callable[[], Sequence[Layer]]
    name: str = ""
    """Formats with one level leave it empty."""


def only_layer(cells: Cells) -> list[Level]:
    """The contents of a file in a format that has neither levels nor layers."""
    return [Level(lambda: [Layer(lambda: cells)])]
