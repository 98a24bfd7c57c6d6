"""Lay one layer over another."""

from dataclasses import replace

import numpy as np

from gridsweep.errors import InputError
from gridsweep.maps.layer import EMPTY, Cells
from gridsweep.maps.limits import check_size
from gridsweep.maps.selection import firmness


def stack(lower: Cells, upper: Cells) -> Cells:
    """Each cell keeps its firmer tile, or the upper one of two that are as firm."""
    if replace(upper.placement, origin=lower.placement.origin) != lower.placement:
        if not any(tile.solid for tile in upper.tiles):
            return lower
        if not any(tile.solid for tile in lower.tiles):
            return upper
        raise InputError(
            "its offset or cell size is not that of the layer below, so they share no grid; "
            "choose one at a time with --layer"
        )
    starts = np.array([lower.placement.origin, upper.placement.origin])
    ends = starts + np.array([lower.kinds.shape[::-1], upper.kinds.shape[::-1]])
    origin = starts.min(axis=0)
    width, height = (ends.max(axis=0) - origin).tolist()
    check_size(width, height, "the box around the layers")

    tiles = [EMPTY, *lower.tiles, *upper.tiles]
    firm = np.array([firmness(tile) for tile in tiles], np.uint8)
    kinds = np.zeros((height, width), np.min_scalar_type(len(tiles)))
    for cells, first, (left, top), (right, bottom) in zip(
        (lower, upper), (1, 1 + len(lower.tiles)), starts - origin, ends - origin, strict=True
    ):
        area, added = kinds[top:bottom, left:right], cells.kinds.astype(kinds.dtype) + first
        np.copyto(area, added, where=firm[added] >= firm[area])
    return Cells(kinds, tiles, replace(lower.placement, origin=tuple(origin.tolist())))
