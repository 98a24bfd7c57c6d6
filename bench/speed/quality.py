"""How far the sweep and Fast Sweeper are above the minimum."""

from collections.abc import Iterator, Mapping
from statistics import mean

import numpy as np

from bench.report import table
from gridsweep.grid import Grid
from gridsweep.merging.algorithms import ALGORITHMS
from gridsweep.merging.exact import minimum

COMPARED = ("sweep", "fast-sweeper")

Gaps = dict[str, dict[str, float]]
"""By map and then by algorithm, the share of rectangles above the minimum."""


def orientations(grid: Grid) -> Iterator[Grid]:
    for turns in range(4):
        for face in (grid, grid.T):
            yield np.ascontiguousarray(np.rot90(face, turns))


def gaps_of(maps: Mapping[str, Grid]) -> Gaps:
    gaps: Gaps = {}
    for name, grid in maps.items():
        fewest = minimum(grid)
        gaps[name] = {
            algorithm: mean(map(len, map(ALGORITHMS[algorithm], orientations(grid)))) / fewest - 1
            for algorithm in COMPARED
        }
    return gaps


def mean_gap(gaps: Gaps, algorithm: str) -> float:
    return mean(by_algorithm[algorithm] for by_algorithm in gaps.values())


def gap_table(gaps: Gaps) -> str:
    rows = [[name, *(f"{gap:.2%}" for gap in row.values())] for name, row in gaps.items()]
    means = (f"**{mean_gap(gaps, algorithm):.2%}**" for algorithm in COMPARED)
    return table(["Map", "Sweep", "Fast Sweeper"], [*rows, ["**Mean**", *means]])
