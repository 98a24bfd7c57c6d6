"""The sources and command lines of a build, as amaranth-boards writes them for a board."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gridsweep.hdl.boards.table import Board
from gridsweep.hdl.boards.top import Top

SOURCE_SUFFIXES = (".il", ".ys", ".pcf", ".lpf")
BEFORE_SYNTHESIS = (
    # Yosys never recodes a state register that has an initial value, and in Amaranth all have one.
    # Saying so spares it the search for them, which takes minutes in a large design.
    'setattr -set fsm_encoding "none" w:*',
    # Amaranth cannot put an attribute on a module, so a signal inside it carries this one.
    "setattr -mod -set keep_hierarchy 1 a:keep_hierarchy %m",
)


@dataclass(frozen=True)
class Plan:
    sources: dict[str, str]
    yosys: list[str]
    nextpnr: list[str]
    packer: list[str]


def synthesis_options(board: Board) -> str:
    return "-device u -spram -dsp" if board.part.startswith("iCE40UP") else ""


def plan_build(top: Top, seed: int) -> Plan:
    board = top.board

    class PinsFromFile(board.platform):
        def iter_port_constraints_bits(self) -> Iterator[Any]:
            return iter(())

    plan = PinsFromFile().prepare(
        top,
        emit_src=False,  # With source lines in the netlist, a new comment would force a rebuild.
        verbose=True,
        script_after_read="\n".join(BEFORE_SYNTHESIS),
        synth_opts=synthesis_options(board),
        nextpnr_opts=f"--seed {seed} --timing-allow-fail --report nextpnr.json",
        add_constraints=board.constraints,
        add_preferences=board.constraints,
    )
    # A fourth command, where there is one, is dfu-suffix, which YoWASP lacks.
    commands = json.loads(plan.files["build_top.json"])["commands"][:3]
    return Plan(
        {name: str(text) for name, text in plan.files.items() if name.endswith(SOURCE_SUFFIXES)},
        *(without(command, "-l", "--log", "--svf") for command in commands),
    )


def without(command: list[str], *options: str) -> list[str]:
    """Drop options, each with its one value."""
    dropped = {at + n for at, word in enumerate(command) if word in options for n in (0, 1)}
    return [word for at, word in enumerate(command) if at not in dropped]
