"""Turn ``--on`` into a board that can run a job."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from gridsweep.designs import SIMULATED
from gridsweep.errors import InputError
from gridsweep.host.board import Board
from gridsweep.host.jobs import Job
from gridsweep.host.limits import require
from gridsweep.host.transport import SerialPort
from gridsweep.protocol import Command, Tag


def refuse_early(on: str, job: Job) -> None:
    """The simulator's limits are known without the wait for it to compile."""
    if on == "sim":
        require(job.command, job.needs(), chip=SIMULATED.chip, limits=SIMULATED.limits())


@contextmanager
def attach(
    on: str, command: Command, *, lanes: int | None = None, fold: int | None = None
) -> Iterator[Board]:
    """A board on a serial port, or a simulated one that holds only the core for ``command``."""
    if on == "sim":
        from gridsweep.sim.lines import ByteLine  # Amaranth is slow to load.

        transport = ByteLine(SIMULATED.only(command).with_counter(lanes=lanes, fold=fold))
    else:
        transport = SerialPort(on)
    with closing(transport):
        board = Board(transport)
        held = board.limits.get(Tag.COUNTER_LANES), board.limits.get(Tag.COUNTER_FOLD)
        if held[0] and (lanes not in (None, held[0]) or fold not in (None, held[1])):
            raise InputError(
                f"the counter on {on} has lanes {held[0]} and fold {held[1]}; leave out --lanes "
                "and --fold, or give them to `gridsweep flash`"
            )
        yield board
