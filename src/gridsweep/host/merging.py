"""Merge on a board, and check the answer."""

import numpy as np

from gridsweep.errors import MismatchError
from gridsweep.grid import Grid, Progress, Rectangles, as_rectangles
from gridsweep.host.board import Board
from gridsweep.host.jobs import MAX_SIDE, merge_job
from gridsweep.merging.algorithms import ALGORITHMS
from gridsweep.merging.partition import first_fault
from gridsweep.merging.seams import merge_in_strips
from gridsweep.protocol import Command, Tag


def disagreement(command: Command, grid: Grid, rectangles: Rectangles) -> str | None:
    """How a core's rectangles differ from the reference's. A map may have many minima."""
    if fault := first_fault(grid, rectangles):
        return f"gave no partition: {fault}"
    expected = ALGORITHMS[command.name.lower()](grid)
    if len(rectangles) != len(expected):
        return f"gave {len(rectangles)} rectangles, and the reference {len(expected)}"
    if command == Command.SWEEP and not np.array_equal(rectangles, expected):
        return "gave other rectangles than the reference"
    return None


def merge_on(
    board: Board, command: Command, grid: Grid, *, verify: bool, progress: Progress
) -> tuple[Rectangles, int]:
    """The rectangles, and the clocks that they took."""
    clocks = cells_done = 0

    def merge_strip(strip: Grid) -> Rectangles:
        nonlocal clocks, cells_done
        reply = board.run(
            merge_job(command, strip),
            lambda done, total: progress(cells_done + strip.size * done // total, grid.size),
        )
        rectangles = reply.rectangles
        fault = "refused a map within its limits" if reply.refused else None
        if fault := fault or (verify and disagreement(command, strip, rectangles)):
            raise MismatchError(f"the {command.name.lower()} core {fault}")
        clocks, cells_done = clocks + reply.clocks, cells_done + strip.size
        return rectangles

    if not grid.size:
        return as_rectangles([]), 0
    if command == Command.SWEEP and Tag.SWEEP_WIDTH in board.limits:
        rectangles = merge_in_strips(grid, board.limits[Tag.SWEEP_WIDTH], MAX_SIDE, merge_strip)
    else:  # A split would lose the minimum.
        rectangles = merge_strip(grid)
    return rectangles, clocks
