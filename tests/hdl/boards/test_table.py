"""The constraints files against amaranth-boards, which describes the same boards on its own."""

import re

import pytest
from amaranth.build import Subsignal

from gridsweep.designs import DESIGNS
from gridsweep.hdl.boards.table import BOARDS
from gridsweep.protocol import BAUD

UART = {"rx": ("uart", 0, "rx"), "tx": ("uart", 0, "tx")}
ULX3S = UART | {
    "led_pass": ("led", 2),
    "led_fail": ("led", 0),
    "idle[0]": ("esp32", 0, "gpio0"),
    "idle[1]": ("esp32", 0, "en"),
}
RESOURCES = {
    "icebreaker": UART | {"led_pass": ("led_g", 0), "led_fail": ("led_r", 0)},
    "icestick": UART | {"led_pass": ("led", 4)} | {f"led_fail[{n}]": ("led", n) for n in range(4)},
    "ulx3s-12f": ULX3S,
    "ulx3s-85f": ULX3S,
    "orangecrab": {
        "led_pass": ("rgb_led", 0, "g"),
        "led_fail": ("rgb_led", 0, "r"),
        "idle[0]": ("rgb_led", 0, "b"),
        "idle[1]": ("program", 0),
    },
}


def pins_of(platform, name, number, subsignal=None):
    parts = platform.lookup(name, number).ios
    if subsignal:
        parts = next(p for p in parts if isinstance(p, Subsignal) and p.name == subsignal).ios
    return parts[0]


@pytest.mark.parametrize("name", BOARDS)
def test_pins_and_led_polarity_agree_with_amaranth_boards(name):
    board = BOARDS[name]
    platform = board.platform()
    resources = RESOURCES[name] | {"osc": (platform.default_clk, 0)}
    expected = {port: pins_of(platform, *where).names[0] for port, where in resources.items()}
    if name == "orangecrab":
        header = platform.connectors["io", 0].mapping
        expected |= {"rx": header["0"], "tx": header["1"]}

    placed = r"^set_io (?:-pullup yes )?(\S+) (\d+)$" if board.is_ice40 else r'"(\S+)" SITE "(\w+)"'
    assert dict(re.findall(placed, board.constraints, re.MULTILINE)) == expected
    assert pins_of(platform, *resources["led_pass"]).invert == board.leds_active_low
    assert board.idle_pins == sum(port.startswith("idle") for port in expected)


@pytest.mark.parametrize("name", BOARDS)
def test_the_oscillator_is_constrained_and_divides_to_the_baud_rate(name):
    board = BOARDS[name]
    (mhz,) = re.findall(r'(?:set_frequency osc|FREQUENCY PORT "osc") (\d+)', board.constraints)
    assert int(mhz) * 1e6 == board.platform().default_clk_frequency
    assert int(mhz) * 1e6 % BAUD == 0


@pytest.mark.parametrize("name", BOARDS)
def test_the_pll_comes_close_to_every_design_of_the_board(name):
    board = BOARDS[name]
    assert "default" in DESIGNS[board.chip]
    for design in DESIGNS[board.chip].values():
        assert board.clock_for(design.clock_mhz).output_hz < 1.03e6 * design.clock_mhz


def test_each_board_is_built_for_the_part_that_it_carries():
    assert {name: board.part for name, board in BOARDS.items()} == {
        "icebreaker": "iCE40UP5K",
        "icestick": "iCE40HX1K",
        "ulx3s-12f": "LFE5U-12F",
        "ulx3s-85f": "LFE5U-85F",
        "orangecrab": "LFE5U-25F",
    }
