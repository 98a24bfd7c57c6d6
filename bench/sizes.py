"""The size and frequency of each bare core, and of each design on each board.

Finished builds under build/ are reused. From nothing, this takes the best part of an hour.
"""

import argparse
import dataclasses
import sys
from collections.abc import Iterator, Sequence

from bench.report import publish, table
from gridsweep.designs import DESIGNS, CounterSpec, Design, Spec
from gridsweep.hdl.boards.table import BOARDS, Board
from gridsweep.hdl.link.cores import build_core
from gridsweep.toolchain import yowasp
from gridsweep.toolchain.bare import measure
from gridsweep.toolchain.bitstream import flow_for

CORES = ("counter", "tree", "memo", "sweep", "exact")
FAMILIES = (BOARDS["icebreaker"], BOARDS["ulx3s-85f"])
MOST_LANES = 8  # Whole chips of lanes are in the table of boards.


def name_of(spec: Spec) -> str:
    return spec.command.name.lower()


def settings(spec: Spec) -> str:
    return ", ".join(f"{name} {value}" for name, value in dataclasses.asdict(spec).items())


def tools() -> str:
    yosys, nextpnr = (yowasp.version(tool).split(".post")[0] for tool in ("yosys", "nextpnr-ecp5"))
    return f"Yosys {yosys.removesuffix('.0.0')} and nextpnr {nextpnr.removesuffix('.0')}"


def as_shipped(core: str, board: Board) -> Iterator[tuple[Design, Spec]]:
    """Each form of the core that one of the board's designs holds."""
    forms = {}
    for design in DESIGNS[board.chip].values():
        for spec in design.cores:
            if isinstance(spec, CounterSpec):
                spec = dataclasses.replace(spec, lanes=min(spec.lanes, MOST_LANES))
            if name_of(spec) == core:
                forms.setdefault(spec, design)
    return ((design, spec) for spec, design in forms.items())


def core_table(core: str) -> str:
    rows = []
    for board in FAMILIES:
        for design, spec in as_shipped(core, board):
            name = f"{core}-{design.name}"
            size = measure(build_core(spec), board, name=name, mhz=design.clock_mhz)
            memory = f"{size.block_ram}" + f" + {size.single_port_ram} SPRAM" * bool(
                size.single_port_ram
            )
            cells = (f"{size.luts:,}", f"{size.flip_flops:,}", memory)
            rows.append((board.part, settings(spec), *cells, f"{size.fmax_mhz:.0f} MHz"))
    header = ("Chip", "Parameters", "LUTs", "Flip-flops", "Block RAMs", "Reaches")
    method = (
        f"The core alone, with every port registered, through {tools()} with one seed "
        f"(`python -m bench.sizes {core}`). The ECP5 is speed grade 6."
    )
    return f"{table(header, rows)}\n\n{method}"


def board_row(board: Board, design: Design, *, built_only: bool) -> tuple[str, ...]:
    flow = flow_for(board.name, design.name)
    report = flow.saved_report() if built_only else flow.build()
    row = (f"`{board.name}`", f"`{design.name}`", f"{flow.real_mhz['cores']:.4g} MHz")
    if report is None:
        return (*row, "not built", "", "")
    reached = f"{report.clocks['cores'].fmax_mhz:.1f} MHz" + ", fails" * bool(report.timing_fault())
    usage = (report.cells[kind] for kind in ("logic", "block_ram"))
    return (*row, reached, *(f"{cells.used:,} of {cells.available:,}" for cells in usage))


def board_table(*, built_only: bool) -> str:
    rows = [
        board_row(board, design, built_only=built_only)
        for board in BOARDS.values()
        for design in DESIGNS[board.chip].values()
    ]
    header = ("Board", "Design", "Cores' clock", "Reaches", "Logic cells", "Block RAMs")
    return f"{table(header, rows)}\n\nFrom {tools()} (`python -m bench.sizes boards`)."


def design_table() -> str:
    rows = [
        (
            ", ".join(f"`{board.name}`" for board in BOARDS.values() if board.chip == chip),
            f"`{design.name}`",
            "; ".join(f"{name_of(spec)} ({settings(spec)})" for spec in design.cores),
        )
        for chip, designs in DESIGNS.items()
        for design in designs.values()
    ]
    return table(("Board", "Design", "Cores"), rows)


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=[*CORES, "boards"], help="a core, or boards")
    parser.add_argument("--built-only", action="store_true", help="start no build of a board")
    options = parser.parse_args(arguments)
    for name in options.tables:
        if name == "boards":
            publish("designs", design_table())
            publish("boards", board_table(built_only=options.built_only))
        elif name in CORES:
            publish(f"size-{name}", core_table(name))
        else:
            parser.error(f"there is no table {name!r}")


if __name__ == "__main__":
    main(sys.argv[1:])
