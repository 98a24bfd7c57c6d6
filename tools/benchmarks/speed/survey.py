"""Both merging cores beside C on the survey, and what their row filter saves there."""

from collections.abc import Iterable
from dataclasses import replace
from statistics import geometric_mean
from typing import NamedTuple

from gridsweep.specs.designs import ExactSpec
from tools.benchmarks.report import table
from tools.benchmarks.speed import merging
from tools.benchmarks.speed.builds import Built
from tools.benchmarks.speed.figures import versus
from tools.corpus.maps import survey_maps

PEER_SECONDS = 0.3  # For each grid and peer. The mean over many grids evens out the noise.


class Surveyed(NamedTuple):
    """For each grid that fits: C's time over the core's, and its cycles over those unfiltered."""

    built: Built[merging.Merger]
    speeds: list[float]
    shares: list[float]

    @property
    def verdict(self) -> str:
        return versus(1, geometric_mean(self.speeds))


def survey(built: Built[merging.Merger]) -> Surveyed:
    spec, speeds, shares = built.spec, [], []
    time_peers = merging.exact_peers if isinstance(spec, ExactSpec) else merging.sweep_peers
    for one in survey_maps():
        if merging.fits(spec, grid := one.grid):
            clocks = merging.simulate(spec, grid).clocks
            speeds.append(min(time_peers(one, PEER_SECONDS).values()) / built.seconds(clocks))
            shares.append(clocks / merging.simulate(replace(spec, filter_width=0), grid).clocks)
    return Surveyed(built, speeds, shares)


def survey_table(surveys: Iterable[Surveyed]) -> str:
    def row(one: Surveyed) -> list[object]:
        built, speeds, shares = one
        return [
            *(built.spec.name().title(), built.clock, len(speeds)),
            one.verdict,
            f"{min(speeds):.2f} to {max(speeds):.2f}",
            sum(speed > 1 for speed in speeds),
            f"{geometric_mean(shares):.0%}; at worst {max(shares):.0%}",
        ]

    header = ["Core", "Clock", "Grids", "In the core", "Range, with C's speed as 1", "Ahead on"]
    return table([*header, "Cycles, against no filter"], map(row, surveys))
