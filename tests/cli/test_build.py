"""build and flash, with a small stand-in for the device and a mock of openFPGALoader."""

import json
from importlib import metadata
from pathlib import Path

import pytest

from gridsweep.toolchain import bitstream
from gridsweep.toolchain.trial import Dummy
from tests.toolchain.board_files import ECP5, ICE40
from tests.toolchain.mock_loader import install_loader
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


def test_another_rate_reaches_the_device_and_gets_its_own_folder(monkeypatch):
    given = []
    monkeypatch.setattr(bitstream, "Device", lambda _, **rates: given.append(rates) or StandIn())
    folders = [bitstream.flow_for("ecpix5-85f", baud=baud).folder for baud in (3_000_000, 10**6)]
    assert [folder.name for folder in folders] == ["default-baud3000000", "default"]
    assert given[0] == {"link_hz": 25e6, "core_hz": 175e6, "baud": 3_000_000}


@pytest.mark.parametrize(
    ("board", "device", "clocks"),
    [
        ("ulx3s-12f", "FullSpeedDevice", {"cores": 100, "link": 48}),
        ("ecpix5-85f", "HighSpeedDevice", {"cores": 150, "link": 60, "oscillator": 100}),
    ],
)
def test_a_usb_build_has_its_own_folder_and_every_clock_is_held(
    cli, monkeypatch, board, device, clocks
):
    monkeypatch.setattr(getattr(bitstream, device), "elaborate", Dummy.elaborate)
    outcome = cli("build", "--board", board, "--link", "usb", "--baud", 9600, "--json")
    assert "--baud does nothing with --link usb" in outcome.err
    printed = json.loads(outcome.out)
    assert printed["bitstream"] == f"build/{board}/default-usb/gridsweep.bit"
    held = {name: clock["held_to_mhz"] for name, clock in printed["clocks"].items()}
    assert held == pytest.approx(clocks, rel=0.003)
    assert printed["crossings"]["cores to link"]["bound_ns"] == round(1000 / clocks["cores"], 2)


@pytest.mark.parametrize("board", ["orangecrab", "ecpix5-85f"])
def test_the_real_usb_device_elaborates_for_a_build(board):
    netlist = bitstream.flow_for(board, "paths", link="usb").plan.sources["top.il"]
    assert "top.device.serial" in netlist


def test_a_users_board_is_built_in_a_folder_named_after_its_file(cli, tmp_path, monkeypatch):
    arguments = install_loader(tmp_path, monkeypatch)
    (file := tmp_path / "my board.toml").write_text(ICE40 + 'loader.cable = "ft232"')
    outcome = cli("flash", "--board", file, "--baud", 115_200)
    assert outcome.out.endswith("selftest --on PORT --baud 115200\n")
    built = "build/my board/default-baud115200/gridsweep.bin"
    assert arguments.read_text() == f"--cable ft232 --write-flash --verify {built}\n"
    assert Path(built).exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ECP5.replace("R7", "Z99"), "`uart.rx` is Z99, and the LFE5U-25F has no such I/O pin in"),
        (ICE40.replace('"35"', '"1"'), "`oscillator.pin` is 1, and the iCE40UP5K has no such"),
        (ECP5.replace("BG256", "BG756"), "LFE5U-25F in package BG756: Unsupported package"),
    ],
    ids=("ecp5", "ice40", "package"),
)
def test_what_the_part_lacks_is_named_before_the_design_is_synthesised(cli, tmp_path, text, cause):
    (file := tmp_path / "wrong.toml").write_text(text)
    outcome = cli("build", "--board", file)
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert cause in outcome.err
    assert not Path("build/wrong/default/top.il").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--board", "arty"], "choose from icebreaker, icestick"),
        (["--board", "icestick", "--design", "exact"], "this board has default"),
        (["--board", "icestick", "--lanes", 0], "lanes, not 0"),
        (["--board", "icestick", "--mhz", 500], "16 to 270 MHz, not 500"),
        (["--board", "icebreaker", "--link", "usb"], "icebreaker has no USB link"),
        (["--board", "icestick", "--baud", 0], "to 3,000,000 baud, not 0"),
        (["--board", "icestick", "--baud", 12_000_000], "to 3,000,000 baud, not 12,000,000"),
        (["--board", "ulx3s-12f", "--baud", 2_500_000], "FT231X on ulx3s-12f cannot run at"),
        (["--board", "absent.toml"], "absent.toml: No such file"),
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


def test_flash_builds_and_then_writes_the_flash_of_an_icestick(cli, tmp_path, monkeypatch):
    arguments = install_loader(tmp_path, monkeypatch)
    assert cli("flash", *ICESTICK).status == 0
    assert arguments.read_text() == f"--board ice40_generic --write-flash --verify {BITSTREAM}\n"
    assert Path(BITSTREAM).exists()


def test_the_steps_are_shown_a_line_each_when_standard_error_is_no_terminal(cli):
    outcome = cli("build", *ICESTICK[:-1], 2, "--json")
    assert json.loads(outcome.out)["seed"] == 2
    assert outcome.err.splitlines()[-2:] == [
        "gridsweep: Placing and routing (log: build/icestick/default/nextpnr.log)",
        "gridsweep: Packing",
    ]
