"""The one-pass row sweep: the reference model of the ``Sweep`` core."""

import numpy as np

from gridsweep.grid import Grid, Rectangles, as_rectangles


def sweep(grid: Grid) -> Rectangles:
    """Partition the set cells in one pass from the top, exactly as the core does."""
    rows = np.pad(grid, 1)
    cuts = np.zeros(rows.shape[1], dtype=bool)  # A vertical cut runs down this cell's left side.
    tops = np.zeros(rows.shape[1], dtype=int)
    found = []
    for y, (above, below) in enumerate(zip(rows, rows[1:], strict=False)):
        joined = above & below
        arriving = cuts.copy()
        cuts[1:] &= below[1:] & below[:-1]
        for left, right in np.flatnonzero(np.diff(joined)).reshape(-1, 2) + 1:
            ends = [(left, left - 1), (right, right)]
            unsettled = [(above[out] or below[out]) and not arriving[x] for x, out in ends]
            if all(unsettled):
                joined[left:right] = cuts[left:right] = False
                continue
            stops = [left, *(left + 1 + np.flatnonzero(arriving[left + 1 : right])), right]
            for (x, out), waiting, span in zip(
                ends, unsettled, (stops[:2], stops[-2:]), strict=True
            ):
                if waiting and below[out]:
                    cuts[x] = True
                elif waiting:
                    joined[span[0] : span[1]] = False
        lefts = np.flatnonzero(above[1:] & (~above[:-1] | arriving[1:])) + 1
        rights = np.flatnonzero(above[:-1] & (~above[1:] | arriving[1:])) + 1
        for left, right in zip(lefts, rights, strict=True):
            if not joined[left]:
                found.append((left - 1, tops[left], right - left, y - tops[left]))
        tops[~joined] = y
    return as_rectangles(found)
