"""The sweep beside two C peers, and the exact core beside our own CPU code."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass
from functools import partial

import numpy as np

from bench import peers
from bench.report import best_seconds, duration, table
from bench.speed.builds import Built, Run, compiled
from bench.speed.figures import check, rate, rounded, versus
from bench.speed.link import link_seconds, records
from gridsweep.designs import ExactSpec, SweepSpec
from gridsweep.errors import MismatchError
from gridsweep.grid import Grid
from gridsweep.host.jobs import merge_job
from gridsweep.host.merging import disagreement
from gridsweep.merging.algorithms import ALGORITHMS
from gridsweep.sim.compiled import Merge

Merger = SweepSpec | ExactSpec
C_PEERS = {"sweep": peers.Sweep, "fast-sweeper": peers.FastSweeper}


@dataclass(frozen=True)
class Merged(Run):
    shape: tuple[int, ...]

    @property
    def cells(self) -> int:
        return self.shape[0] * self.shape[1]


def fits(spec: Merger, grid: Grid) -> bool:
    height, width = grid.shape
    return width <= spec.max_width and (isinstance(spec, SweepSpec) or height <= spec.max_height)


def simulate(spec: Merger, grid: Grid) -> Merge:
    [merge] = compiled(spec).merge([grid])
    if fault := disagreement(spec.command, grid, merge.rectangles):
        raise MismatchError(f"the {spec.command.name.lower()} core {fault}")
    return merge


def c_peers(grid: Grid) -> dict[str, float]:
    times = {}
    for name, kind in C_PEERS.items():
        peer = kind(grid)
        same = np.array_equal(peer.rectangles(), ALGORITHMS[name](grid))
        check(f"comparing the C {name} with its model", same, True)
        times[name] = peers.seconds(peer.run)
    return times


def cpu_exact(grid: Grid) -> dict[str, float]:
    return {"exact": best_seconds(partial(ALGORITHMS["exact"], grid))}


def time_merges(
    builds: Iterable[Built[Merger]],
    maps: Mapping[str, Grid],
    time_peers: Callable[[Grid], dict[str, float]],
) -> list[Merged]:
    builds, runs = list(builds), []
    for name, grid in maps.items():
        able = [built for built in builds if fits(built.spec, grid)]
        merges = {spec: simulate(spec, grid) for spec in {built.spec for built in able}}
        times = time_peers(grid) if able else {}
        for built in able:
            rectangles, clocks, _ = merges[built.spec]
            link = link_seconds(merge_job(built.spec.command, grid), records(rectangles), clocks)
            runs.append(Merged(built, name, clocks, link, times, grid.shape))
    return runs


def merge_table(runs: list[Merged], peer_names: list[str]) -> str:
    rows = (
        [f"{run.name}, {run.shape[1]}×{run.shape[0]}", run.built, f"{run.clocks:,}"]
        + [rounded(run.clocks / run.cells), duration(run.seconds), rate(run.cells / run.seconds)]
        + [duration(run.link), *map(duration, run.peers.values())]
        + [versus(run.seconds, run.best_peer)]
        for run in runs
    )
    ours = ["Map", "Board", "Clocks", "Clocks a cell", "Time", "Cells", "Link"]
    against = "Core against " + ("the faster" if len(peer_names) > 1 else "the CPU")
    builds = (
        f"- {built}, design `{built.design}`, at {built.clock}: "
        + ", ".join(f"{name} {value}" for name, value in asdict(built.spec).items())
        for built in dict.fromkeys(run.built for run in runs)
    )
    return "\n".join([table([*ours, *peer_names, against], rows), "", *builds])
