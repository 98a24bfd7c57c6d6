"""The host driver: run jobs on a board, real or simulated."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from gridsweep import protocol
from gridsweep.errors import GridsweepError, MismatchError
from gridsweep.grid import Progress, Rectangles, as_rectangles, no_progress
from gridsweep.host.jobs import Job
from gridsweep.host.limits import require
from gridsweep.host.link import Link
from gridsweep.host.transport import Transport
from gridsweep.protocol import HEARTBEAT_BITS, RECORD, VALUE_BITS, Command, Tag

RECORD_BYTES = protocol.size_of(RECORD)


@dataclass
class Reply:
    """A job's records, sorted by kind."""

    refused: bool = False
    clocks: int = 0
    digits: list[int] = field(default_factory=list)
    packed_rectangles: bytearray = field(default_factory=bytearray)
    facts: dict[Tag, int] = field(default_factory=dict)

    @property
    def count(self) -> int:
        return sum(digit << VALUE_BITS * place for place, digit in enumerate(self.digits))

    @property
    def rectangles(self) -> Rectangles:
        return as_rectangles(np.frombuffer(self.packed_rectangles, dtype="<u2"))


class Board:
    """Asks the bitstream what it holds, and then runs one job at a time."""

    def __init__(self, transport: Transport) -> None:
        self._link = Link(transport)
        self.limits: dict[Tag, int] = {}
        self.chip = ""
        self.limits = self.run(Job(Command.IDENTIFY, 0, 0)).facts
        name = self.limits.pop(Tag.CHIP).to_bytes(RECORD["value"], "little")
        self.chip = name.rstrip(b"\0").decode("ascii", "replace")
        self.core_hz = self.limits.pop(Tag.CORE_HZ)

    def run(self, job: Job, progress: Progress = no_progress) -> Reply:
        require(job.command, job.needs(), chip=self.chip, limits=self.limits)
        try:
            return self._collect(job, progress)
        except BaseException:  # Ctrl-C too: leave no core running.
            with contextlib.suppress(GridsweepError):
                self._link.cancel()
            raise

    def _collect(self, job: Job, progress: Progress) -> Reply:
        reply, heartbeats = Reply(), 0
        core = job.command.name.lower()
        for record in self._records(job, progress):
            tag, value = int.from_bytes(record[:2], "little"), int.from_bytes(record[2:], "little")
            if tag < Tag.DONE:
                reply.packed_rectangles += record
                if len(reply.packed_rectangles) > RECORD_BYTES * job.rows * job.columns:
                    raise MismatchError(f"the {core} core gave more rectangles than cells")
            elif tag == Tag.DIGIT:
                reply.digits.append(value)
            elif tag == Tag.PROGRESS:
                if heartbeats << HEARTBEAT_BITS > job.most_clocks(self.limits):
                    raise MismatchError(f"the {core} core ran far longer than this job can take")
                heartbeats += 1
                if job.grid is None:
                    progress(value, job.work(self.limits))
            elif tag in (Tag.DONE, Tag.REFUSED):
                reply.refused, reply.clocks = tag == Tag.REFUSED, value
                break
            elif tag in tuple(Tag):  # Later bitstreams may add tags.
                reply.facts[Tag(tag)] = value
        return reply

    def _records(self, job: Job, progress: Progress) -> Iterator[bytes]:
        request, pending = job.request(), b""
        for piece in self._link.exchange(request):
            if job.grid is not None:
                progress(self._link.delivered, len(request))
            pending += piece
            whole = len(pending) - len(pending) % RECORD_BYTES
            yield from (pending[at : at + RECORD_BYTES] for at in range(0, whole, RECORD_BYTES))
            pending = pending[whole:]
