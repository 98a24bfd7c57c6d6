"""The sums and tables of the speed benchmark, on made-up cycles."""

import shutil
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from gridsweep.errors import GridsweepError, MismatchError
from gridsweep.hdl import Counter
from gridsweep.protocol import Command
from gridsweep.sim.cxxrtl.compiled import Merge
from gridsweep.specs.job import merge_job
from gridsweep.toolchain.report import Timing
from tools.benchmarks import peers, report
from tools.benchmarks.speed import __main__ as speed
from tools.benchmarks.speed import builds, counting, link, merging, slices, survey
from tools.benchmarks.speed.figures import versus
from tools.corpus.folder import ROOT
from tools.corpus.maps import survey_maps

PARTS = ["counting", "merging"]


@pytest.mark.parametrize(
    ("ours", "theirs", "verdict"),
    [
        (1, 1.04, "a tie"),
        (1, 1.3, "1.3× faster (a tie)"),
        (1.49, 1, "1.5× slower (a tie)"),
        (1, 1.5, "1.5× faster"),
        (1540, 1, "1,500× slower"),
    ],
)
def test_a_small_ratio_is_a_tie(ours, theirs, verdict):
    assert versus(ours, theirs) == verdict


@pytest.fixture
def pages(tmp_path, monkeypatch):
    """A copy of the docs. Each build runs at 100 MHz, but for the iCEstick's, which fails."""

    def report_of(board, built_only):
        if board == "icestick":
            raise GridsweepError("timing missed")
        clocks = {"cores": Timing(100, 100, 180, "")}
        return SimpleNamespace(clocks=clocks, timing_fault=lambda: None)

    def counted(built, clocks, **times):
        return counting.Counted(built, "20×20", clocks, 0.001, times, False)

    stand_ins = {
        (builds, "flow_for"): lambda board, design, announce: board,
        (builds, "report_of"): report_of,
        (counting, "time_counter"): lambda it: counted(it, 10**9, plain=300, vector=150),
        (counting, "time_tree"): lambda it: counted(it, 10**9, plain=80, vector=12),
        (counting, "time_memos"): lambda them: [counted(it, 450, plain=1e-6) for it in them],
        (merging, "simulate"): lambda spec, grid: Merge(np.ones((3, 4), int), 20_000, False),
        (survey, "survey_maps"): lambda: survey_maps()[:2],
        (link, "end_to_end"): lambda design, command, grid: 0.003,
        (peers, "seconds"): lambda call, spend=1: 50e-6,
        (peers, "vector_name"): lambda: "AVX2",
        (report, "ROOT"): tmp_path,
    }
    for (module, name), stand_in in stand_ins.items():
        monkeypatch.setattr(module, name, stand_in)
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    shutil.copy(ROOT / "README.md", tmp_path)
    return tmp_path


@pytest.mark.shared
def test_a_run_writes_the_tables_and_names_a_failed_build(pages):
    with pytest.raises(SystemExit, match="met timing: icestick default$"):
        speed.main(PARTS)
    readme, page = ((pages / name).read_text() for name in ("README.md", "docs/benchmarks.md"))
    assert "| Exact | 50 µs | 200 µs, 4× slower | 3 ms, 60× slower | 4× slower |" in readme
    assert "| 20×20 | 2.5 min | 10 s, 15× faster |" in readme
    for row in (
        "| 384 | 0 | 55 G/s | 100 | 1,000,000,000 (formula) | 10 s, 15× faster | 1 ms | 5 min |",
        "| 10 s, 1.2× faster (a tie) | 1 ms | 1.33 min | 12 s |",
        "| 16room_000, 512×512 |  |  | 200 µs, 4× slower | 200 µs, 4× slower | 20,000 |",
        "| Sweep | 100 MHz | 2 | 4× slower | 0.25 to 0.25 | 0 | 100%; at worst 100% |",
        "| maze512-8-0, 512×512 |" + " 200 µs, 4× slower |" * 4,
    ):
        assert row in page
    assert "`icestick`" not in page
    assert page.count("| 1 | 22 |") == 1, "four boards have that counter, and all at 100 MHz"


@pytest.mark.shared
def test_a_rehearsal_needs_no_build_and_writes_nothing(pages, monkeypatch, capsys):
    monkeypatch.setattr(builds, "flow_for", None)
    speed.main([*PARTS, "--rehearse"])
    printed = capsys.readouterr().out
    assert "Benchmark C" in printed
    for name in ("README.md", "docs/benchmarks.md"):
        assert (pages / name).read_bytes() == (ROOT / name).read_bytes()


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
