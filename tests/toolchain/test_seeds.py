"""Which seeds a build tries, with a mock of the tools in which each seed reaches a set speed."""

import json
import logging

import pytest

from gridsweep.errors import GridsweepError
from gridsweep.toolchain import bitstream, yowasp
from gridsweep.toolchain.failure import ToolError
from tests.toolchain.stand_in import StandIn

NO_PLACEMENT = """
Info:          ICESTORM_LC:    1250/   1280    97%
ERROR: Unable to find legal placement for cell 'a' of type 'ICESTORM_LC' after 10001 attempts
"""


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Builds for 48 MHz, and returns the seeds that were placed and the report or the error."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(bitstream, "Device", StandIn)

    def build(reached, seed=None):
        placed = []

        def run(command, folder, log=None):
            for product in ("top.json", "top.asc", "top.bin"):
                (folder / product).touch()
            if "--seed" in command:
                placed.append(int(command[-1]))
                if reached[placed[-1] - 1] is None:
                    (folder / log).write_text(NO_PLACEMENT)
                    raise ToolError("nextpnr-ice40 failed")
                fmax = {
                    "CLOCK_cores": {"constraint": 48, "achieved": reached[placed[-1] - 1]},
                    "osc$SB_IO_IN": {"constraint": 12, "achieved": 50},
                }
                report = {"fmax": fmax, "critical_paths": []}
                (folder / "nextpnr.json").write_text(json.dumps(report))

        monkeypatch.setattr(yowasp, "run", run)
        try:
            return placed, bitstream.flow_for("icestick", mhz=48, seed=seed).build()
        except GridsweepError as error:
            return placed, str(error)

    return build


def test_a_narrow_miss_tries_more_seeds_says_so_and_is_remembered(build, caplog):
    caplog.set_level(logging.INFO, "gridsweep")
    placed, report = build([47, 40, 49, 50])
    assert (placed, report.seed, report.missed_seeds) == ([1, 2, 3], 3, [1, 2])
    assert caplog.messages[0] == "seed 1 missed timing by 2.1%; trying seed 2"
    assert build([]) == ([], report)
    placed, same = build([], seed=3)
    assert (placed, same.digest, same.missed_seeds) == ([], report.digest, [])


def test_the_seeds_run_out_and_are_not_tried_again(build):
    placed, error = build([47] * 9)
    assert placed == [1, 2, 3, 4] and "only 47 MHz, after seeds 1 to 4; try" in error
    assert build([]) == ([], error)


def test_a_seed_that_finds_no_placement_is_passed_over_and_remembered(build, caplog):
    caplog.set_level(logging.INFO, "gridsweep")
    placed, report = build([None, 47, None, 50])
    assert (placed, report.seed, report.missed_seeds) == ([1, 2, 3, 4], 4, [1, 2, 3])
    assert caplog.messages[0] == "seed 1 found no placement; trying seed 2"
    assert build([]) == ([], report)


@pytest.mark.parametrize(("seed", "tried"), [(None, [1, 2, 3, 4]), (2, [2])])
def test_a_design_that_no_seed_places_does_not_fit(build, seed, tried):
    placed, error = build([None] * 9, seed)
    assert placed == tried
    assert "not fit the iCE40HX1K: nextpnr found no placement for 1,250 of its 1,280" in error


def test_a_wide_miss_tries_no_other_seed(build):
    placed, error = build([40, 50])
    assert placed == [1] and "timing missed" in error


def test_a_given_seed_is_the_only_one_and_does_not_stand_in_for_the_usual_ones(build):
    placed, error = build([50, 50, 50, 47, 50], seed=4)
    assert placed == [4] and "timing missed" in error
    assert build([50])[0] == [1]
