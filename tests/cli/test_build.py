"""build and flash, with a small stand-in for the device and a mock of openFPGALoader."""

import json
from importlib import metadata
from pathlib import Path

import pytest

from gridsweep.errors import GridsweepError
from gridsweep.hdl.boards.table import BOARDS
from gridsweep.toolchain import bitstream
from gridsweep.toolchain.loader import load
from tests.toolchain.stand_in import StandIn

BITSTREAM = "build/icestick/default/gridsweep.bin"
ICESTICK = ("--board", "icestick", "--mhz", 50, "--seed", 1)


@pytest.fixture(scope="module")
def shared_folder(tmp_path_factory):
    """The tests share one build."""
    return tmp_path_factory.mktemp("project")


@pytest.fixture(autouse=True)
def project(shared_folder, monkeypatch):
    monkeypatch.chdir(shared_folder)
    monkeypatch.setattr(bitstream, "Device", StandIn)


@pytest.fixture
def loader(tmp_path, monkeypatch):
    """Install a mock that exits with the given status; the file returned gets its arguments."""
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(status=0):
        mock = tmp_path / "openFPGALoader"
        mock.write_text(f'#!/bin/sh\necho "$@" > "$0.arguments"\nexit {status}\n')
        mock.chmod(0o755)
        return tmp_path / "openFPGALoader.arguments"

    return install


def test_build_prints_cells_and_both_clocks(cli):
    outcome = cli("build", *ICESTICK)
    assert outcome.status == 0
    for expected in ("of 1,280", "50.25 MHz, reaches", "12 MHz, reaches", BITSTREAM):
        assert expected in outcome.out


def test_json_is_the_saved_report_and_where_the_bitstream_is(cli):
    printed = json.loads(cli("build", *ICESTICK, "--json").out)
    saved = json.loads(Path(BITSTREAM).with_name("report.json").read_text())
    assert printed == saved | {"design": "default", "bitstream": BITSTREAM}
    assert printed["clocks"]["cores"]["fmax_mhz"] > printed["clocks"]["cores"]["mhz"] == 50.25


def test_other_lanes_reach_the_device_and_get_their_own_folder(monkeypatch):
    designs = []
    monkeypatch.setattr(bitstream, "Device", lambda d, **_: designs.append(d) or StandIn())
    flow = bitstream.flow_for("icebreaker", lanes=3, fold=0)
    assert flow.folder == Path("build/icebreaker/default-lanes3-fold0")
    assert (designs[0].cores[0].lanes, designs[0].cores[0].fold) == (3, 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--board", "arty"], "choose from icebreaker, icestick"),
        (["--board", "icestick", "--design", "exact"], "this board has default"),
        (["--board", "icestick", "--lanes", 0], "lanes, not 0"),
        (["--board", "icestick", "--mhz", 500], "16 to 270 MHz, not 500"),
        (["--board", "orangecrab", "--mhz", 30], "slower than the link's 48 MHz"),
    ],
)
def test_a_bad_choice_gets_one_line(cli, arguments, cause):
    outcome = cli("build", *arguments)
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert cause in outcome.err


def test_a_missing_extra_is_named(cli, monkeypatch):
    def absent(package):
        raise metadata.PackageNotFoundError(package)

    monkeypatch.setattr(metadata, "version", absent)
    outcome = cli("build", *ICESTICK)
    assert (outcome.status, outcome.err.count("\n")) == (1, 1)
    assert "gridsweep[boards]" in outcome.err


def test_flash_builds_and_then_writes_the_flash_of_an_icestick(cli, loader):
    arguments = loader()
    assert cli("flash", *ICESTICK).status == 0
    assert arguments.read_text() == f"--board ice40_generic --write-flash {BITSTREAM}\n"
    assert Path(BITSTREAM).exists()


def test_flash_says_how_to_get_the_loader_before_it_builds(cli, loader):
    outcome = cli("flash", "--board", "ulx3s-85f")
    assert (outcome.status, outcome.err.count("\n")) == (1, 1)
    assert "apt install openfpgaloader" in outcome.err
    assert not Path("build/ulx3s-85f").exists()


@pytest.mark.parametrize(
    ("board", "permanent", "options", "in_flash"),
    [
        ("icebreaker", False, "--board ice40_generic --write-flash", True),
        ("ulx3s-12f", False, "--board ulx3s --write-sram", False),
        ("ulx3s-85f", True, "--board ulx3s --write-flash", True),
        ("orangecrab", False, "--board orangeCrab", True),
    ],
)
def test_each_board_is_loaded_in_its_own_way(loader, board, permanent, options, in_flash):
    arguments = loader()
    assert load(BOARDS[board], Path("file"), permanent=permanent) == in_flash
    assert arguments.read_text() == f"{options} file\n"


def test_a_loader_that_fails_is_reported_with_advice(loader):
    loader(status=3)
    with pytest.raises(GridsweepError, match="status 3; hold the board's button"):
        load(BOARDS["orangecrab"], Path("file"))
