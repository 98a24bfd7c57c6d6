"""The boards. Each has an entry here, and its pins in ``constraints/NAME.pcf`` or ``NAME.lpf``."""

from dataclasses import dataclass
from importlib.resources import files

from amaranth.vendor import LatticePlatform, SiliconBluePlatform
from amaranth_boards.icebreaker import ICEBreakerPlatform
from amaranth_boards.icestick import ICEStickPlatform
from amaranth_boards.orangecrab_r0_2 import OrangeCrabR0_2_25FPlatform
from amaranth_boards.ulx3s import ULX3S_12F_Platform, ULX3S_85F_Platform

from gridsweep.errors import InputError
from gridsweep.hdl.boards.pll import MHZ, Ecp5Pll, Ice40PadPll, Ice40Pll, Pll, Setting, choose


@dataclass(frozen=True)
class Board:
    name: str
    chip: str  # Whose designs it takes, in gridsweep.designs.
    platform: type[SiliconBluePlatform] | type[LatticePlatform]  # The part and its oscillator.
    pll: type[Pll]
    loader: str  # The board's name in openFPGALoader.
    loads_sram: bool = False  # Otherwise a bitstream can only go to its flash.
    dfu_id: tuple[int, int] | None = None  # USB vendor and product of its DFU bootloader.
    leds_active_low: bool = False
    fail_leds: int = 1
    idle_pins: int = 0  # Inputs that exist only so that the constraints can pull them up.

    @property
    def is_ice40(self) -> bool:
        return issubclass(self.platform, SiliconBluePlatform)

    @property
    def part(self) -> str:
        return str(self.platform.device)

    @property
    def constraints(self) -> str:
        suffix = ".pcf" if self.is_ice40 else ".lpf"
        return files("gridsweep.constraints").joinpath(self.name + suffix).read_text("utf-8")

    def clock_for(self, mhz: float) -> Setting:
        return choose(self.pll.limits, self.platform().default_clk_frequency, mhz * MHZ)


TABLE = (
    Board(
        "icebreaker", "up5k", ICEBreakerPlatform, Ice40PadPll, "ice40_generic", leds_active_low=True
    ),
    Board("icestick", "hx1k", ICEStickPlatform, Ice40Pll, "ice40_generic", fail_leds=4),
    Board("ulx3s-12f", "25f", ULX3S_12F_Platform, Ecp5Pll, "ulx3s", loads_sram=True, idle_pins=2),
    Board("ulx3s-85f", "85f", ULX3S_85F_Platform, Ecp5Pll, "ulx3s", loads_sram=True, idle_pins=2),
    Board(
        "orangecrab",
        "25f",
        OrangeCrabR0_2_25FPlatform,
        Ecp5Pll,
        "orangeCrab",
        dfu_id=(0x1209, 0x5AF0),
        leds_active_low=True,
        idle_pins=2,
    ),
)
BOARDS = {board.name: board for board in TABLE}


def board_named(name: str) -> Board:
    if name not in BOARDS:
        raise InputError(f"no board is called {name!r}; choose from {', '.join(BOARDS)}")
    return BOARDS[name]
