"""Grow the walls by an agent's radius, on a grid whose lines lie at each wall ± that radius."""

from fractions import Fraction
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridsweep.grid import Grid

UNITS = 10**9
"""Units in a cell. Lines lie at whole units, so that those which should coincide do."""

MAX_SIDE = 2**53 // UNITS  # Past this a float no longer holds every unit.

Axis: TypeAlias = dict[float, float]
"""The lines that cross one axis, in order: from whole units, which the searches work in, to
the cells that a user sees. Two lines fall on the same place where the agent exactly fits."""


def grow_walls(walls: Grid, radius: float, origin: tuple[int, int]) -> tuple[Grid, Axis, Axis]:
    """The uneven cells where the agent's centre may be, and their lines along x and y."""
    radius = min(radius, max(walls.shape))
    reach = round(radius * UNITS)
    if reach % (UNITS // 2) == 0:
        # Grown walls can meet exactly. Stopping one unit short leaves a sliver where the agent
        # just fits, which merges and is searched like any other cell.
        radius, reach = reach / UNITS, max(reach - 1, 0)
    decimal = Fraction(str(radius))  # So that 1 - 0.7 is 0.3.

    walled = np.pad(walls, 1, constant_values=True)
    xs, x_axis = lines(walled.T, reach, decimal, origin[0])
    ys, y_axis = lines(walled, reach, decimal, origin[1])
    blocked = spread(spread(walled.T, xs, reach).T, ys, reach)
    return ~blocked, x_axis, y_axis


def lines(
    walled: Grid, reach: int, radius: Fraction, origin: int
) -> tuple[NDArray[np.int64], Axis]:
    """The map's two edges, and a line in front of each row boundary where a wall has a face."""
    size = len(walled) - 2
    found = {0: Fraction(0), size * UNITS: Fraction(size)}
    for side, faces in ((1, walled[:-1] > walled[1:]), (-1, walled[:-1] < walled[1:])):
        for face in np.flatnonzero(faces.any(axis=1)).tolist():
            found[face * UNITS + side * reach] = face + side * radius
    units = sorted(line for line in found if 0 <= line <= size * UNITS)
    axis = {float(line): float(origin + found[line]) for line in units}
    return np.array(units, dtype=np.int64), axis


def spread(walled: Grid, units: NDArray[np.int64], reach: int) -> Grid:
    """One row between each two lines, set where a wall is within reach above or below."""
    first = (units[:-1] - reach) // UNITS + 1
    last = (units[1:] + reach - 1) // UNITS + 1
    first, last = np.clip([first, last], 0, len(walled) - 1)
    walls_so_far = walled.cumsum(axis=0, dtype=np.int32)
    return walled[first] | (walls_so_far[last] > walls_so_far[first])
