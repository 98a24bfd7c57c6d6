"""The size and frequency of each exported core, placed and routed alone.

Finished builds under build/ are reused. From nothing, this takes about twenty minutes.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from gridsweep.boards.table import BOARDS, Board
from gridsweep.specs.designs import DESIGNS, Spec
from tools.benchmarks.bare import measure_export
from tools.benchmarks.boards import settings, tools
from tools.benchmarks.report import publish, table

CORES = ("counter", "tree", "memo", "sweep", "exact")
BOARDS_MEASURED = (BOARDS["icebreaker"], BOARDS["ulx3s-12f"])


class Row(NamedTuple):
    """``mhz`` is what nextpnr aims at, and ``label`` tells the row's folder from the others."""

    board: Board
    label: str
    spec: Spec
    mhz: float
    framed: bool = False

    def measured(self) -> list[str]:
        board, spec, framed = self.board, self.spec, self.framed
        size = measure_export(f"{spec.name()}_{self.label}", spec, board, self.mhz, framed=framed)
        memory = str(size.block_ram)
        if size.single_port_ram:
            memory += f", and {size.single_port_ram} single-port"
        return [
            *(board.part, settings(spec) + ", framed" * framed),
            *(f"{size.luts:,}", f"{size.flip_flops:,}", memory, f"{size.fmax_mhz:.1f} MHz"),
        ]


def rows_of(core: str) -> Iterator[Row]:
    for board in BOARDS_MEASURED:
        for design in DESIGNS[board.chip].values():
            for spec in (spec for spec in design.cores if spec.name() == core):
                yield Row(board, design.name, spec, design.clock_mhz)
                if core == "sweep" and board.is_ice40:
                    yield Row(board, "framed", spec, design.clock_mhz, framed=True)
                    yield Row(board, "queued", replace(spec, queue_depth=2), design.clock_mhz)
                elif core == "sweep":
                    yield Row(board, "filtered", replace(spec, filter_width=256), design.clock_mhz)


def method(page: str) -> str:
    return f"[Measured]({page}#size-and-frequency) with {tools()}."


def core_table(core: str) -> str:
    header = ["Chip", "Parameters", "LUTs", "Flip-flops", "Block RAMs", "Maximum frequency"]
    rows = map(Row.measured, rows_of(core))
    return f"{table(header, rows)}\n\n{method('../export.md')}"


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cores", nargs="*", default=CORES, metavar="CORE", help=", ".join(CORES))
    for core in parser.parse_args(arguments).cores:
        if core not in CORES:
            parser.error(f"there is no table for {core!r}")
        publish(f"size-{core}", core_table(core))


if __name__ == "__main__":
    main(sys.argv[1:])
