"""Maps for tests and benchmarks: drawn, random, shipped and public."""

import csv
from pathlib import Path
from typing import NamedTuple

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"
SHARED = (ROOT.parent / "shared" / "maps").resolve()


def drawn(picture):
    """``#./.#`` as a grid."""
    return np.array([[cell == "#" for cell in row] for row in picture.split("/")])


def example(name):
    return drawn("/".join((EXAMPLES / f"{name}.txt").read_text().split()))


def every_4x4():
    return (np.arange(2**16)[:, None] >> np.arange(16) & 1).astype(bool).reshape(-1, 4, 4)


def random_maps(count, *, seed, max_width=40, max_height=24):
    """Noise of any density; half of the maps are stretched so that they have long walls."""
    rng = np.random.default_rng(seed)
    for _ in range(count):
        height, width = rng.integers(1, max_height + 1), rng.integers(1, max_width + 1)
        grid = rng.random((height, width)) < rng.uniform(0.3, 1)
        if rng.random() < 0.5:
            grid = grid.repeat(rng.integers(1, 4, height), 0).repeat(rng.integers(1, 7, width), 1)
        yield grid[:height, :width]


class PublicMap(NamedTuple):
    """A row of ``minimum.tsv``."""

    file: str
    cells: str
    minimum: int
    fast_sweeper: int
    one_pass: int

    def __str__(self):
        return Path(self.file).stem

    @property
    def grid(self):
        rows = (SHARED / self.file).read_text().split()
        if self.cells == "solid":
            return drawn("/".join(rows))
        return np.array([[cell in ".GS" for cell in row] for row in rows[rows.index("map") + 1 :]])


def public_maps():
    if not SHARED.is_dir():
        return []
    rows = list(csv.reader((SHARED / "minimum.tsv").read_text().splitlines(), delimiter="\t"))
    return [PublicMap(file, cells, *map(int, counts)) for file, cells, *counts in rows[1:]]
