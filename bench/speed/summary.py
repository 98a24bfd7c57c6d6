"""The targets, each met or missed, and the README's headline table."""

from collections.abc import Iterator
from dataclasses import dataclass

from bench import peers
from bench.report import duration, table
from bench.speed.builds import Run
from bench.speed.counting import Counted, values_at
from bench.speed.figures import rate, versus
from bench.speed.merging import Merged
from bench.speed.quality import Gaps, mean_gap
from gridsweep.hdl.boards.table import BOARDS

RATED_MAPS = ("brc202d", "maze512-8-0", "16room_000")
HEADLINE_MAP = "16room_000"
CHIP_NAMES = {"85f": "ECP5-85F", "up5k": "UP5K"}

Outcome = tuple[str, bool] | None
"""The figure and whether it meets the target; None if a bitstream that it needs is missing."""


@dataclass(frozen=True)
class Results:
    unfolded: list[Counted]
    folded: list[Counted]
    sweeps: list[Merged]
    exacts: list[Merged]
    gaps: Gaps

    def counter(self, chip: str) -> Counted | None:
        return next((run for run in self.unfolded if run.built.board.chip == chip), None)


def on_chip(runs: list[Merged], chip: str) -> list[Merged]:
    return [run for run in runs if run.built.board.chip == chip]


def counts_at(run: Counted | None, least: float) -> Outcome:
    if run is None:
        return None
    values = values_at(run.built.spec.fold) / run.seconds
    return f"{rate(values)} with {run.built.spec.lanes} lanes", values >= least


def beats(run: Counted | None, peer: str, times: float) -> Outcome:
    if run is None:
        return None
    return versus(run.seconds, run.peers[peer]), run.peers[peer] >= times * run.seconds


def all_within(runs: list[Counted], seconds: float) -> Outcome:
    if len(runs) < len(BOARDS):
        return None
    run = max(runs, key=lambda run: run.seconds)
    figure = f"at worst {duration(run.seconds)}, on {run.built} at fold {run.built.spec.fold}"
    return figure, run.seconds < seconds


def sweeps_at(runs: list[Merged], least: float) -> Outcome:
    rates = {run.name: run.cells / run.seconds for run in runs if run.name in RATED_MAPS}
    if len(rates) < len(RATED_MAPS):
        return None
    return ", ".join(rate(rates[name]) for name in RATED_MAPS), min(rates.values()) >= least


def leads(runs: list[Merged]) -> Outcome:
    if not (square := [run for run in runs if run.shape == (512, 512)]):
        return None
    figure = ", ".join(f"{run.name} {versus(run.seconds, run.best_peer)}" for run in square)
    return figure, all(run.seconds < run.best_peer for run in square)


def fills_under(runs: list[Merged], share: float) -> Outcome:
    if not runs:
        return None
    built = runs[0].built
    used = built.logic.used / built.logic.available
    return f"{used:.0%} for the whole `{built.design}` bitstream, link included", used < share


def clocks_a_cell(runs: list[Merged], most: float) -> Outcome:
    if not runs:
        return None
    run = max(runs, key=lambda run: run.clocks / run.cells)
    return f"at worst {run.clocks / run.cells:.2f}, on {run.name}", run.clocks <= most * run.cells


def runs_at(runs: list[Merged], mhz: float) -> Outcome:
    return (runs[0].built.clock, runs[0].built.mhz >= mhz) if runs else None


def outcomes(results: Results) -> dict[str, Outcome]:
    large, small = results.counter("85f"), results.counter("up5k")
    ecp5, up5k = on_chip(results.sweeps, "85f"), on_chip(results.sweeps, "up5k")
    exacts = [run for run in results.exacts if run.name in results.gaps]
    gap = mean_gap(results.gaps, "sweep")
    return {
        "Counter, fold 0, ECP5-85F: 70 G candidates/s": counts_at(large, 70e9),
        "The same: 20 times the vector peer": beats(large, "vector", 20),
        "Counter, fold 0, UP5K: 2 G candidates/s": counts_at(small, 2e9),
        "The same: ahead of the plain loop": beats(small, "plain", 1),
        "Counter, folded, each board: 20×20 in under 10 ms": all_within(results.folded, 0.01),
        f"Sweep, ECP5-85F: 2 G cells/s on {', '.join(RATED_MAPS)}": sweeps_at(ecp5, 2e9),
        "The same: ahead of the faster C peer on each 512×512 map": leads(ecp5),
        "Sweep, UP5K: 500 M cells/s on those three": sweeps_at(up5k, 500e6),
        "The same: in under half of the logic cells": fills_under(up5k, 0.5),
        "Sweep: at most 1.5% above the minimum": (f"{gap:.2%}", gap <= 0.015),
        "Exact, ECP5-85F: at most 8 clocks a cell": clocks_a_cell(on_chip(exacts, "85f"), 8),
        "The same: at 75 MHz": runs_at(on_chip(exacts, "85f"), 75),
        "Exact, UP5K: at most 8 clocks a cell": clocks_a_cell(on_chip(exacts, "up5k"), 8),
        "The same: at 24 MHz": runs_at(on_chip(exacts, "up5k"), 24),
    }


def target_table(results: Results) -> str:
    rows = (
        [target, outcome[0], "met" if outcome[1] else "**missed**"]
        if outcome
        else [target, "no bitstream", "**not measured**"]
        for target, outcome in outcomes(results).items()
    )
    return table(["Target", "Figure", "Outcome"], rows)


def beside(run: Run, peer: str) -> list[str]:
    built = run.built
    return [
        f"{CHIP_NAMES[built.board.chip]}, {built.clock}",
        f"{built.logic.used / built.logic.available:.0%}",
        duration(run.seconds),
        f"{duration(run.best_peer)} ({peer})",
        versus(run.seconds, run.best_peer),
        duration(run.link),
    ]


def headline_rows(results: Results) -> Iterator[list[str]]:
    folded = [run for run in results.folded if run.built.board.chip == "up5k"]
    for run in [*filter(None, map(results.counter, CHIP_NAMES)), *folded]:
        lanes, fold = run.built.spec.lanes, run.built.spec.fold
        kind = "plain" if run.peers["plain"] == run.best_peer else peers.vector_name()
        job = f"Count {run.name}: {lanes} lane{'s' * (lanes > 1)}, fold {fold}"
        yield [job, *beside(run, f"C, {kind}"), ""]

    gap, fast_gap = (mean_gap(results.gaps, name) for name in ("sweep", "fast-sweeper"))
    names = {"sweep": "C sweep", "fast-sweeper": "C Fast Sweeper", "exact": "NumPy and SciPy"}
    for job, runs, above in (
        ("Sweep", results.sweeps, f"{gap:.1%} (Fast Sweeper {fast_gap:.1%})"),
        ("Exact", results.exacts, "0%"),
    ):
        for run in (run for chip in CHIP_NAMES for run in on_chip(runs, chip)):
            if run.name == HEADLINE_MAP:
                peer = names[min(run.peers, key=run.peers.__getitem__)]
                yield [f"{job}, 512×512 rooms", *beside(run, peer), above]


def headline(results: Results) -> str:
    header = ["Job", "Chip", "Logic used", "Core", "One CPU core", "The core is", "Serial link"]
    return table([*header, "Above the minimum, on 8 maps"], headline_rows(results))
