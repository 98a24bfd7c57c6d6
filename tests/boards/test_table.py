"""The boards' files against amaranth-boards, which describes the same boards on its own."""

from dataclasses import replace
from pathlib import Path

import pytest
from amaranth.build import Subsignal
from amaranth_boards.ecpix5 import ECPIX585Platform
from amaranth_boards.ice40_hx8k_b_evn import ICE40HX8KBEVNPlatform
from amaranth_boards.icebreaker import ICEBreakerPlatform
from amaranth_boards.icestick import ICEStickPlatform
from amaranth_boards.orangecrab_r0_2 import OrangeCrabR0_2_25FPlatform
from amaranth_boards.tinyfpga_bx import TinyFPGABXPlatform
from amaranth_boards.ulx3s import ULX3S_12F_Platform, ULX3S_45F_Platform, ULX3S_85F_Platform

from gridsweep.boards.parts import PARTS, SPEEDS
from gridsweep.boards.table import BOARDS, board_named
from gridsweep.specs.designs import DESIGNS, FULL_CHIP, TABLE, design_on

EXAMPLES = Path(__file__).parents[2] / "examples" / "boards"
FILES = BOARDS | {path.stem: board_named(str(path)) for path in sorted(EXAMPLES.glob("*.toml"))}

UART = {"rx": [("uart", 0, "rx")], "tx": [("uart", 0, "tx")]}
USB = {
    "usb_dp": [("usb", 0, "d_p")],
    "usb_dn": [("usb", 0, "d_n")],
    "usb_pull_up": [("usb", 0, "pullup")],
}
ULPI = {f"ulpi_{name}": [("ulpi", 0, name)] for name in ("data", "clk", "dir", "nxt", "stp")}
RGB = {"led_pass": [("rgb_led", 0, "g")], "led_fail": [("rgb_led", 0, "r")]}
ULX3S = {
    **UART,
    **USB,
    "led_pass": [("led", 2)],
    "led_fail": [("led", 0)],
    "keep_high": [("esp32", 0, "gpio0"), ("esp32", 0, "en")],
}
ECPIX5 = {
    **UART,
    **ULPI,
    **RGB,
    "ulpi_reset": [("ulpi", 0, "rst")],
    "keep_high": [("rgb_led", n, colour) for n in range(4) for colour in "rgb"][2:],
}
ORANGECRAB = {
    **USB,
    **RGB,
    "rx": [("io", 0, "0")],
    "tx": [("io", 0, "1")],
    "keep_high": [("rgb_led", 0, "b"), ("program", 0)],
}


def leds(passed, failed):
    return {"led_pass": [("led", passed)], "led_fail": [("led", n) for n in failed]}


KNOWN = {
    "icebreaker": (
        ICEBreakerPlatform,
        UART | {"led_pass": [("led_g", 0)], "led_fail": [("led_r", 0)]},
    ),
    "icestick": (ICEStickPlatform, UART | leds(4, range(4))),
    "ulx3s-12f": (ULX3S_12F_Platform, ULX3S),
    "ulx3s-45f": (ULX3S_45F_Platform, ULX3S),
    "ulx3s-85f": (ULX3S_85F_Platform, ULX3S),
    "orangecrab": (OrangeCrabR0_2_25FPlatform, ORANGECRAB),
    "ecpix5-85f": (ECPIX585Platform, ECPIX5),
    "hx8k-breakout": (ICE40HX8KBEVNPlatform, UART | leds(0, range(1, 8))),
    "tinyfpga-bx": (
        TinyFPGABXPlatform,
        {"rx": [("gpio", 0, "1")], "tx": [("gpio", 0, "2")], "led_pass": [("led", 0)]},
    ),
}


def pins_of(platform, name, number, subsignal=None):
    parts = platform.lookup(name, number).ios
    if subsignal:
        parts = next(p for p in parts if isinstance(p, Subsignal) and p.name == subsignal).ios
    return parts[0]


def sites_of(platform, name, number, subsignal=None):
    if connector := platform.connectors.get((name, number)):
        return [connector.mapping[subsignal]]
    return pins_of(platform, name, number, subsignal).names


@pytest.mark.parametrize("name", FILES)
def test_pins_and_polarities_agree_with_amaranth_boards(name):
    board, platform = FILES[name], KNOWN[name][0]()
    resources = KNOWN[name][1] | {"osc": [(platform.default_clk, 0)]}
    assert {port: [pin.site for pin in pins] for port, pins in board.ports.items()} == {
        port: [site for where in places for site in sites_of(platform, *where)]
        for port, places in resources.items()
    }
    assert pins_of(platform, *resources["led_pass"][0]).invert == board.leds_active_low
    if "ulpi_reset" in resources:
        assert pins_of(platform, *resources["ulpi_reset"][0]).invert == board.usb.reset_active_low


@pytest.mark.parametrize("name", FILES)
def test_the_part_and_the_oscillator_agree_with_amaranth_boards(name):
    board, platform = FILES[name], KNOWN[name][0]()
    assert (board.part, board.package) == (platform.device, platform.package)
    assert board.speed == (None if board.is_ice40 else int(platform.speed))
    assert board.oscillator_hz == platform.default_clk_frequency


@pytest.mark.parametrize("name", FILES)
def test_the_pll_comes_close_to_every_design_of_the_board(name):
    board = FILES[name]
    for name in DESIGNS[board.chip]:
        mhz = design_on(board, name).clock_mhz
        assert board.clock_for(mhz).output_hz < 1.03e6 * mhz


def test_each_design_is_faster_at_each_higher_speed():
    for design in TABLE:
        speeds = [design.clock_mhz, *design.faster]
        assert speeds == sorted(set(speeds)) and len(speeds) == len(SPEEDS[design.chip])


@pytest.mark.parametrize(
    ("device", "speed", "mhz"),
    [
        ("LFE5U-85F", 6, 100),
        ("LFE5UM-45F", 7, 110),
        ("LFE5U-12F", 8, 130),
        ("LFE5UM5G-25F", 8, 175),
        ("iCE5LP4K", None, 60),
        ("iCE40UP3K", None, 48),
        ("iCE40LP1K", None, 126),
        ("iCE40HX1K", None, 168),
        ("iCE40LP4K", None, 68),
        ("iCE40HX8K", None, 102),
    ],
)
def test_a_users_board_runs_at_the_speed_of_its_device(device, speed, mhz):
    board = replace(BOARDS["ulx3s-85f"], name="mine", fpga=PARTS[device], speed=speed)
    assert design_on(board).clock_mhz == mhz


def test_usb_holds_a_design_back():
    board = BOARDS["ecpix5-85f"]
    assert [design_on(board, "sweep", link).clock_mhz for link in ("uart", "usb")] == [175, 150]
    assert [design_on(board, "exact", link).clock_mhz for link in ("uart", "usb")] == [125, 125]


@pytest.mark.parametrize("name", FULL_CHIP)
def test_only_the_ecpix5_fills_its_chip(name):
    ecpix5 = BOARDS["ecpix5-85f"]
    assert design_on(ecpix5, name) == FULL_CHIP[name]
    for board in (BOARDS["ulx3s-85f"], replace(ecpix5, name="mine")):
        assert [core.lanes for core in design_on(board, name).cores] == [384]


def test_every_part_has_a_default_design_and_the_option_that_amaranth_gives_nextpnr():
    options = ICEStickPlatform._nextpnr_device_options | ECPIX585Platform._nextpnr_device_options
    for name, part in PARTS.items():
        assert part.nextpnr == options[name]
        assert "default" in DESIGNS[part.chip]
    assert options.keys() - PARTS.keys() == {"iCE40LP384"}  # It has neither a PLL nor block RAM.
