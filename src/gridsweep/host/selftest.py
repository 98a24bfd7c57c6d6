"""A few jobs for each core that a board holds, set beside the reference."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gridsweep.grid import Grid
from gridsweep.host.board import Board
from gridsweep.host.counting import reference_count
from gridsweep.host.jobs import Job, merge_job
from gridsweep.host.limits import Limits, unmet
from gridsweep.host.merging import disagreement
from gridsweep.merging.algorithms import ALGORITHMS
from gridsweep.protocol import Command, Tag

MOST_WORK = 2**17  # Keeps each case quick, even on a simulated netlist.
OVERFLOW = "overflow"


@dataclass(frozen=True)
class Outcome:
    core: str
    case: str
    reference: str
    hardware: str
    clocks: int
    passed: bool


def drawn(picture: str) -> Grid:
    return np.array([[cell == "#" for cell in row] for row in picture.split("/")])


def counting_cases(limits: Limits) -> Iterator[tuple[str, Job]]:
    for command in (Command.COUNTER, Command.TREE, Command.MEMO):
        for down, right in ((0, 5), (7, 3), (8, 8), (20, 20)):
            yield f"{down}x{right}", Job(command, down, right)
    if (high_bits := 40 - limits.get(Tag.COUNTER_FOLD, 40)) > 8:
        middle = 2 ** (high_bits // 2) * (2 ** (high_bits // 2 - 1) - 1)  # A long borrow follows.
        yield (
            "20x20, a slice",
            Job(Command.COUNTER, 20, 20, bounds=(middle + 300, max(middle - 300, 0))),
        )
    blocked = np.random.default_rng(1).random((12, 37)) < 0.1
    blocked[0, 0] = blocked[-1, -1] = False
    yield "11x36 with blocked points", Job(Command.MEMO, 11, 36, blocked)
    yield "70x70", Job(Command.MEMO, 70, 70)
    yield "70x70 modulo 1000000007", Job(Command.MEMO, 70, 70, modulus=1_000_000_007)


def merging_cases(limits: Limits) -> Iterator[tuple[str, Job]]:
    noise = np.random.default_rng(2).random
    for command, width in ((Command.SWEEP, Tag.SWEEP_WIDTH), (Command.EXACT, Tag.EXACT_WIDTH)):
        maps = {
            "empty": drawn("../.."),
            "touching corners": drawn("####/#.##/##.#/####"),
            "holes": drawn("#####/#.#.#/#####/#.#.#/#####"),
            "checkerboard": np.indices((8, 12)).sum(axis=0) % 2 == 0,
            "noise": noise((16, 45)) < 0.85,
            "widest": noise((3, limits.get(width, 1))) < 0.995,
        }
        yield from ((name, merge_job(command, grid)) for name, grid in maps.items())


def expected_count(job: Job, limits: Limits) -> str:
    if job.bounds:
        (high, low), fold = job.bounds, limits[Tag.COUNTER_FOLD]
        missing = (job.rows - value.bit_count() for value in range(low, high + 1))
        return str(sum(math.comb(fold, ones) for ones in missing if ones >= 0))
    count = reference_count(job)
    too_wide = job.command == Command.MEMO and count >> limits[Tag.MEMO_BITS]
    return OVERFLOW if too_wide else str(count)


def selftest(board: Board) -> Iterator[Outcome]:
    limits = board.limits
    for case, job in (*counting_cases(limits), *merging_cases(limits)):
        if unmet(job.needs(), limits) or job.work(limits) > MOST_WORK:
            continue
        reply = board.run(job)
        core = job.command.name.lower()
        if job.grid is not None and job.command != Command.MEMO:
            reference = str(len(ALGORITHMS[core](job.grid)))
            fault = (
                "refused"
                if reply.refused
                else disagreement(job.command, job.grid, reply.rectangles)
            )
            hardware = fault or str(len(reply.rectangles))
        else:
            reference = expected_count(job, limits)
            hardware = OVERFLOW if reply.refused else str(reply.count)
        yield Outcome(core, case, reference, hardware, reply.clocks, hardware == reference)
