"""Count on a board, and check the answer."""

from gridsweep.counting.methods import count_on_cpu, count_through, warn_if_long
from gridsweep.errors import InputError, MismatchError
from gridsweep.grid import Progress
from gridsweep.host.board import Board
from gridsweep.host.jobs import Job
from gridsweep.host.limits import require
from gridsweep.protocol import Command, Tag

SIMULATED_HZ = 3e6  # Roughly, for a core with one lane; more lanes are no quicker in all.


def reference_count(job: Job) -> int:
    modulus = job.modulus or None
    if job.grid is not None:
        return count_through(job.grid, modulus=modulus)
    return count_on_cpu(job.rows, job.columns, method="formula", modulus=modulus)


def seconds_for(board: Board, job: Job) -> float:
    work = job.work(board.limits)
    clocks = work * (job.columns + 1) if job.command == Command.MEMO else work
    if board.chip == "sim":
        return clocks / SIMULATED_HZ
    lanes = board.limits[Tag.COUNTER_LANES] if job.command == Command.COUNTER else 1
    return clocks / lanes / board.core_hz


def count_on(board: Board, job: Job, *, verify: bool, progress: Progress) -> tuple[int, int]:
    """The count, and the clocks that it took."""
    require(job.command, job.needs(), chip=board.chip, limits=board.limits)
    warn_if_long(seconds_for(board, job))
    reply = board.run(job, progress)
    core = job.command.name.lower()
    if reply.refused and job.command == Command.MEMO and not job.modulus:
        raise InputError(
            f"the count overflows the memo core's {board.limits[Tag.MEMO_BITS]} bits; "
            "give --modulus, or use --on cpu"
        )
    if reply.refused:
        raise MismatchError(f"the {core} core reported overflow on a job within its limits")
    if verify and reply.count != (expected := reference_count(job)):
        raise MismatchError(f"the {core} core counted {reply.count}, and the reference {expected}")
    return reply.count, reply.clocks
