"""The two jobs, on the CPU or on a core."""

import operator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gridsweep.counting.methods import METHODS, check_job, count_on_cpu, count_through
from gridsweep.errors import InputError
from gridsweep.grid import Progress, Rectangles, as_grid, no_progress
from gridsweep.host.counting import count_on
from gridsweep.host.jobs import Job, merge_job
from gridsweep.host.merging import merge_on
from gridsweep.host.target import attach, refuse_early
from gridsweep.merging.algorithms import ALGORITHMS
from gridsweep.merging.partition import first_fault
from gridsweep.protocol import Command, Tag


@dataclass(frozen=True)
class Counted:
    """``clocks`` is None on the CPU; ``lanes`` and ``fold`` are None for all but the counter."""

    count: int
    method: str
    clocks: int | None = None
    lanes: int | None = None
    fold: int | None = None


@dataclass(frozen=True, eq=False)
class Merged:
    """``rectangles`` has a row of ``x, y, w, h`` for each, in reading order with y down."""

    width: int
    height: int
    algorithm: str
    clocks: int | None
    rectangles: Rectangles


@dataclass(frozen=True)
class Checked:
    """Either ``fault`` names the first overlap or gap, or ``minimum`` is the fewest possible."""

    fault: str | None
    minimum: int | None


def count(
    down: int,
    right: int | None = None,
    *,
    method: str | None = None,
    on: str = "cpu",
    lanes: int | None = None,
    fold: int | None = None,
    modulus: int | None = None,
    verify: bool = True,
    progress: Progress = no_progress,
) -> Counted:
    """Count the paths of ``down`` steps down and ``right`` (or as many) steps right.

    ``on`` is ``"cpu"``, ``"sim"`` or a serial port. ``method`` defaults to ``"formula"`` on the
    CPU, and to ``"counter"`` on hardware or with a ``fold``.
    """
    down, right = operator.index(down), operator.index(down if right is None else right)
    modulus = None if modulus is None else operator.index(modulus)
    check_job(down, right, modulus)
    method = method or ("formula" if on == "cpu" and fold is None else "counter")
    if method not in METHODS:
        raise InputError(f"there is no method {method!r}; choose from {', '.join(METHODS)}")
    if on == "cpu" and lanes not in (None, 1):
        raise InputError("lanes belong to the hardware counter; add --on sim, or leave them out")
    if method != "counter" and (lanes, fold) != (None, None):
        raise InputError(f"lanes and fold belong to the counter, not to {method}")

    if on == "cpu":
        fold = fold or 0
        paths = count_on_cpu(
            down, right, method=method, fold=fold, modulus=modulus, progress=progress
        )
        if method == "counter":
            return Counted(paths, method, lanes=1, fold=fold)
        return Counted(paths, method)

    command = core_for(method, ("counter", "tree", "memo"))
    job = Job(command, down, right, modulus=(modulus or 0) if method == "memo" else 0)
    if fold is None or down + right > fold:  # A larger fold brings a wider counter.
        refuse_early(on, job)
    with attach(on, command, lanes=lanes, fold=fold) as board:
        paths, clocks = count_on(board, job, verify=verify, progress=progress)
    if method == "counter":
        lanes, fold = board.limits[Tag.COUNTER_LANES], board.limits[Tag.COUNTER_FOLD]
    return Counted(paths % modulus if modulus else paths, method, clocks, lanes, fold)


def count_map(
    blocked: ArrayLike,
    *,
    method: str | None = None,
    on: str = "cpu",
    modulus: int | None = None,
    verify: bool = True,
    progress: Progress = no_progress,
) -> Counted:
    """Count the paths from the top left cell to the bottom right that avoid ``blocked`` cells."""
    grid = as_grid(blocked)
    modulus = None if modulus is None else operator.index(modulus)
    if method not in (None, "memo"):
        raise InputError(f"only memo counts the paths through a map, not {method}")
    if on == "cpu":
        return Counted(count_through(grid, modulus=modulus, progress=progress), "memo")

    if not grid.size:
        raise InputError("a map with no cells has no start")
    down, right = grid.shape[0] - 1, grid.shape[1] - 1
    check_job(down, right, modulus)
    job = Job(Command.MEMO, down, right, grid, modulus or 0)
    refuse_early(on, job)
    with attach(on, Command.MEMO) as board:
        paths, clocks = count_on(board, job, verify=verify, progress=progress)
    return Counted(paths, "memo", clocks)


def merge(
    grid: ArrayLike,
    *,
    algorithm: str | None = None,
    on: str = "cpu",
    verify: bool = True,
    progress: Progress = no_progress,
) -> Merged:
    """Partition the set cells of ``grid``, indexed ``[y, x]``, into rectangles.

    ``on`` is ``"cpu"``, ``"sim"`` or a serial port. ``algorithm`` defaults to ``"exact"`` on the
    CPU and to ``"sweep"`` on hardware.
    """
    cells = as_grid(grid)
    height, width = cells.shape
    algorithm = algorithm or ("exact" if on == "cpu" else "sweep")
    if algorithm not in ALGORITHMS:
        raise InputError(
            f"there is no algorithm {algorithm!r}; choose from {', '.join(ALGORITHMS)}"
        )
    if on == "cpu":
        return Merged(width, height, algorithm, None, ALGORITHMS[algorithm](cells))

    command = core_for(algorithm, ("sweep", "exact"))
    if command == Command.EXACT:
        refuse_early(on, merge_job(command, cells))
    with attach(on, command) as board:
        rectangles, clocks = merge_on(board, command, cells, verify=verify, progress=progress)
    return Merged(width, height, algorithm, clocks, rectangles)


def check(grid: ArrayLike, rectangles: ArrayLike) -> Checked:
    """Judge rows of ``x, y, w, h`` as a partition of the set cells of ``grid``."""
    cells, rows = as_grid(grid), np.asarray(rectangles)
    if rows.size and (rows.shape[1:] != (4,) or rows.dtype.kind not in "iu"):
        raise InputError("rectangles are rows of four integers: x, y, w and h")
    fault = first_fault(cells, rows)
    return Checked(fault, None if fault else len(ALGORITHMS["exact"](cells)))


def core_for(name: str, cores: tuple[str, ...]) -> Command:
    if name not in cores:
        raise InputError(f"{name} runs only on the CPU; the cores are {', '.join(cores)}")
    return Command[name.upper()]
