"""The bitstreams whose frequencies turn simulated cycles into time."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from functools import cache, partial
from typing import Generic, TypeVar

from gridsweep.boards.table import BOARDS, Board
from gridsweep.errors import GridsweepError
from gridsweep.hdl import build_core
from gridsweep.sim.cxxrtl.compiled import CompiledCore
from gridsweep.specs.designs import DESIGNS, Spec, design_on
from gridsweep.toolchain.bitstream import flow_for
from tools.benchmarks.record import report_of

S = TypeVar("S", bound=Spec, covariant=True)

FASTEST = BOARDS["ecpix5-85f"]
TIMED = [*(BOARDS[name] for name in ("icestick", "icebreaker", "ulx3s-12f", "ulx3s-85f")), FASTEST]
"""One board for each chip that a built-in board carries, and the fastest."""


@dataclass(frozen=True)
class Built(Generic[S]):
    """A core in a bitstream that met timing at ``mhz``."""

    board: Board = field(hash=False)
    design: str
    spec: S
    mhz: float

    def __str__(self) -> str:
        return f"`{self.board.name}`"

    @property
    def clock(self) -> str:
        return f"{self.mhz:.4g} MHz"

    def seconds(self, clocks: int) -> float:
        return clocks / (self.mhz * 1e6)


@dataclass(frozen=True)
class Run:
    """One job on one board, with the seconds that the link and each CPU peer take over it."""

    built: Built
    name: str
    clocks: int
    link: float
    peers: dict[str, float]

    @property
    def seconds(self) -> float:
        return self.built.seconds(self.clocks)

    @property
    def peer_seconds(self) -> float:
        return min(self.peers.values())


@cache
def compiled(spec: Spec) -> CompiledCore:
    return CompiledCore(build_core(spec))


def spec_in(board: Board, designs: tuple[str, ...], kind: type[S]) -> tuple[str, S] | None:
    """The first of these designs in which the board has such a core, and that core."""
    for name in designs:
        for spec in design_on(board, name).cores if name in DESIGNS[board.chip] else ():
            if isinstance(spec, kind):
                return name, spec
    return None


class Source(Enum):
    """Where a design's frequency comes from."""

    BUILT = "its bitstream, which is built if need be"
    SAVED = "its bitstream, if that has been built"
    PLANNED = "the table of designs, so no figure may be published"


class Builds:
    """A design that does not build is named and left out, so that the rest are still measured."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.clocks: dict[tuple[str, str], float | None] = {}

    @property
    def missing(self) -> list[str]:
        return [" ".join(build) for build, mhz in self.clocks.items() if mhz is None]

    def holding(self, kind: type[S], *designs: str) -> Iterator[Built[S]]:
        for board in TIMED:
            if found := spec_in(board, designs, kind):
                name, spec = found
                if (board.name, name) not in self.clocks:
                    self.clocks[board.name, name] = self.mhz(board, name)
                if mhz := self.clocks[board.name, name]:
                    yield Built(board, name, spec, mhz)

    def mhz(self, board: Board, design: str) -> float | None:
        if self.source == Source.PLANNED:
            return design_on(board, design).clock_mhz
        try:
            flow = flow_for(board.name, design, announce=partial(print, file=sys.stderr))
            report = report_of(flow, built_only=self.source == Source.SAVED)
        except GridsweepError as error:
            print(f"{board.name} {design}: {error}", file=sys.stderr)
            return None
        return None if report is None or report.timing_fault() else report.clocks["cores"].mhz
