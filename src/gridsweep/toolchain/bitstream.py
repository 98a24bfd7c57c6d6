# amaranth: UnusedElaboratable=no
"""Build a design for a board."""

from gridsweep.boards.board import Board
from gridsweep.boards.pll_settings import Setting
from gridsweep.boards.table import BOARDS, board_named
from gridsweep.hdl.link.device import Device
from gridsweep.hdl.top.top import Shell, Top
from gridsweep.hdl.top.usb_tops import FullSpeedTop, HighSpeedTop
from gridsweep.hdl.usb.device import FullSpeedDevice, HighSpeedDevice
from gridsweep.protocol import BAUD, check_baud
from gridsweep.specs.designs import Design, design_on
from gridsweep.toolchain import yowasp
from gridsweep.toolchain.flow import OUTPUT, Announce, Flow, silent
from gridsweep.toolchain.trial import try_pins

SPARE_SEEDS = 3


def uart_top(board: Board, design: Design, clock: Setting, baud: int) -> Shell:
    check_baud(baud)
    board.check_baud(baud)
    device = Device(design, link_hz=board.uart_link_hz, core_hz=clock.output_hz, baud=baud)
    return Top(board, clock, device)


def usb_top(board: Board, design: Design, clock: Setting) -> Shell:
    if board.require_usb().high_speed:
        return HighSpeedTop(board, clock, HighSpeedDevice(design, core_hz=clock.output_hz))
    return FullSpeedTop(board, clock, FullSpeedDevice(design, core_hz=clock.output_hz))


def flow_for(
    board_name: str,
    design_name: str = "default",
    *,
    link: str = "uart",
    baud: int | None = None,
    lanes: int | None = None,
    fold: int | None = None,
    mhz: float | None = None,
    seed: int | None = None,
    announce: Announce = silent,
) -> Flow:
    """Get a build ready; ``.build()`` runs it. What is left as None comes from the design.

    Another link, rate, lanes or fold gets a folder of its own, and so spares the design's build.
    """
    board = board_named(board_name)
    design = design_on(board, design_name, link).with_counter(lanes=lanes, fold=fold)
    clock = board.clock_for(design.clock_mhz if mhz is None else mhz)
    changes = [f"{name}{n}" for name, n in (("lanes", lanes), ("fold", fold)) if n is not None]
    if link == "usb":
        top = usb_top(board, design, clock)
        changes.append("usb")
    else:
        top = uart_top(board, design, clock, BAUD if baud is None else baud)
        changes += [f"baud{baud}"] * (baud not in (None, BAUD))
    folder = OUTPUT / board.name / "-".join([design.name, *changes])

    yowasp.version("yosys")  # Fail before the work of elaborating.
    if board_name not in BOARDS:
        announce("Trying the board's pins")
        try_pins(top, folder / "trial")
    return Flow(
        top,
        seed=1 if seed is None else seed,
        spare_seeds=SPARE_SEEDS if seed is None else 0,
        folder=folder,
        announce=announce,
    )
