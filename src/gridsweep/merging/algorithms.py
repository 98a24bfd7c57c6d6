"""Every way to merge on the CPU, by name."""

from collections.abc import Callable, Mapping

from gridsweep.grid import Grid, Rectangles
from gridsweep.merging.heuristics import HEURISTICS
from gridsweep.merging.sweep import sweep


def _exact(grid: Grid) -> Rectangles:
    # SciPy is slow to load, and no other algorithm needs it.
    from gridsweep.merging.exact import exact

    return exact(grid)


ALGORITHMS: Mapping[str, Callable[[Grid], Rectangles]] = {
    "exact": _exact,
    "sweep": sweep,
    **HEURISTICS,
}
