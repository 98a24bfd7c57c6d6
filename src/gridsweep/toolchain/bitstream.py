"""Build a design for a board."""

from gridsweep.designs import design_for
from gridsweep.errors import InputError
from gridsweep.hdl.boards.pll import MHZ
from gridsweep.hdl.boards.table import board_named
from gridsweep.hdl.boards.top import Top
from gridsweep.hdl.link.device import Device
from gridsweep.toolchain import yowasp
from gridsweep.toolchain.flow import OUTPUT, Announce, Flow, silent


def flow_for(
    board_name: str,
    design_name: str = "default",
    *,
    lanes: int | None = None,
    fold: int | None = None,
    mhz: float | None = None,
    seed: int | None = None,
    announce: Announce = silent,
) -> Flow:
    """Get a build ready; ``.build()`` runs it. What is left as None comes from the design.

    Other lanes or another fold get a folder of their own, and so spare the named design's build.
    """
    board = board_named(board_name)
    design = design_for(board.chip, design_name).with_counter(lanes=lanes, fold=fold)
    clock = board.clock_for(design.clock_mhz if mhz is None else mhz)
    if clock.output_hz < clock.oscillator_hz:
        raise InputError(
            f"the cores cannot run slower than the link's {clock.oscillator_hz / MHZ:g} MHz"
        )
    yowasp.version("yosys")  # Fail before the work of elaborating.

    device = Device(design, link_hz=clock.oscillator_hz, core_hz=clock.output_hz)
    changes = [f"{name}{n}" for name, n in (("lanes", lanes), ("fold", fold)) if n is not None]
    return Flow(
        Top(board, clock, device),
        seed=design.seed if seed is None else seed,
        folder=OUTPUT / board.name / "-".join([design.name, *changes]),
        announce=announce,
    )
