"""The sums and verdicts of the speed benchmark, on made-up clocks."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from bench.speed import builds, link, quality, slices, summary
from bench.speed.builds import Builds, Built
from bench.speed.counting import Counted, counter_table
from bench.speed.figures import versus
from bench.speed.merging import Merged
from gridsweep.designs import CounterSpec, SweepSpec
from gridsweep.errors import GridsweepError, MismatchError
from gridsweep.hdl.boards.table import BOARDS
from gridsweep.hdl.count.counter import Counter
from gridsweep.host.jobs import merge_job
from gridsweep.protocol import Command
from gridsweep.toolchain.report import Timing, Usage
from tests.maps import drawn


def built(spec):
    return Built(BOARDS["ulx3s-85f"], "made-up", spec, 200, Usage(1, 2))


def results(lanes, sweep_clocks, gap):
    counter = built(CounterSpec(lanes=lanes, fold=0))
    count = Counted(counter, "20×20", 2**39 // lanes, 0.001, {"plain": 300, "vector": 150}, False)
    sweeper = built(SweepSpec(max_width=512, word_width=32))
    sweeps = [
        Merged(sweeper, name, clocks, 0.3, {"sweep": 9e-4, "fast-sweeper": 1e-4}, (512, 512))
        for name, clocks in zip(summary.RATED_MAPS, (9000, sweep_clocks, 9000), strict=True)
    ]
    return summary.Results([count], [], sweeps, [], {"map": {"sweep": gap, "fast-sweeper": 0.1}})


def verdicts(results):
    return [outcome[1] for outcome in summary.outcomes(results).values() if outcome]


def test_each_target_turns_on_its_figure():
    # In order: the counter's rate and lead, the sweep's rate and lead, and the gap.
    assert verdicts(results(400, 19_000, 0.0149)) == [True] * 5
    assert verdicts(results(351, 26_000, 0.0149)) == [True, False, True, False, True]
    assert verdicts(results(349, 26_500, 0.0151)) == [False] * 5


def test_tables_show_time_rate_and_losses():
    made_up = results(400, 40_000, 0.01)
    row = "(formula) | 6.87 s | 1 ms | 80 G/s | 5 min, 1.83 G/s | 2.5 min, 3.67 G/s | 22× faster |"
    assert counter_table(made_up.unfolded).endswith(row)
    row = "| 50% | 45 µs | 100 µs (C Fast Sweeper) | 2.2× faster | 300 ms | 1.0%"
    assert row in summary.headline(made_up)
    targets = summary.target_table(made_up)
    assert "maze512-8-0 2× slower, 16room_000 2.2× faster | **missed** |" in targets
    assert "UP5K: 2 G candidates/s | no bitstream | **not measured** |" in targets
    assert versus(1500, 1) == "1500× slower"


def test_the_pll_clock_counts_and_a_failed_build_is_left_out(monkeypatch):
    def flow_for(board, design, announce):
        def build():
            if board == "icestick":
                raise GridsweepError("timing missed")
            clocks, cells = {"cores": Timing(50, 50, 80, "")}, {"logic": Usage(1, 2)}
            return SimpleNamespace(clocks=clocks, cells=cells, timing_fault=lambda: None)

        return SimpleNamespace(build=build)

    monkeypatch.setattr(builds, "flow_for", flow_for)
    found = Builds(built_only=False)
    counters = list(found.holding(CounterSpec, "default", every_board=True))
    assert [counter.seconds(100_000_000) for counter in counters] == [2] * (len(BOARDS) - 1)
    assert found.missing == ["icestick default"]


def test_link_time_counts_frames_escapes_and_the_busier_direction():
    grid = np.zeros((31, 64), bool)  # With its header, 270 bytes: two frames.
    opening, request, reply = 13 + 16, 270 + 2 * 13, 8 + 16

    def bytes_for(command, answer=b""):
        return round(link.link_seconds(merge_job(command, grid), answer, 1) / 10e-6)

    assert bytes_for(Command.SWEEP) == opening + request
    assert bytes_for(Command.EXACT) == opening + request + reply
    assert bytes_for(Command.SWEEP, b"\x7e" * 200) == opening + reply + 400


def test_slices_confirm_the_counter_and_catch_a_wrong_count_or_formula():
    core = Counter(lanes=3)
    jobs = slices.cases(core, 20)
    assert all(job.count for job in jobs)
    slices.confirm(core, jobs)
    job = jobs[1]
    for wrong in ({"count": job.count + 1}, {"clocks": job.clocks + 1}, {"clocks": job.clocks - 1}):
        with pytest.raises(MismatchError):
            slices.confirm(Counter(lanes=3), [replace(job, **wrong)])


def test_there_are_eight_orientations():
    turned = {str(grid.tolist()) for grid in quality.orientations(drawn("###/#.."))}
    assert len(turned) == 8
