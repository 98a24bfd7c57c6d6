"""The jobs that a board runs by itself at power-up, one for each core."""

import math
import struct
from collections.abc import Sequence

import numpy as np
from amaranth.hdl import Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from gridsweep import protocol
from gridsweep.hdl.count.counter import Counter
from gridsweep.hdl.ports import CountingCore, MergingCore
from gridsweep.protocol import Command, Tag

LETTER_H = ((1, 0, 3, 5), (4, 2, 13, 1), (17, 1, 2, 4))  # The only way to cover it with three.
CHECKSUM_BITS = 12


def known_job(command: Command, core: CountingCore | MergingCore) -> tuple[bytes, bytes]:
    """A request, and the records of its answer in any order."""
    if isinstance(core, MergingCore):
        grid = np.zeros((5, 20), dtype=bool)
        for x, y, w, h in LETTER_H:
            grid[y : y + h, x : x + w] = True
        answer = b"".join(struct.pack("<4H", *rectangle) for rectangle in LETTER_H)
        header = protocol.pack(protocol.JOB_HEADER, command=command, rows=5, columns=20)
        return header + protocol.map_bytes(grid), answer
    # A folded counter needs more steps than its fold to use its table and its lanes in earnest.
    steps = min(core.fold + 7, core.max_steps) if isinstance(core, Counter) else 11
    down, right = steps // 2, steps - steps // 2
    places = range(0, core.count_width, protocol.VALUE_BITS)
    digits = ((math.comb(steps, down) >> place) % 2**protocol.VALUE_BITS for place in places)
    answer = b"".join(protocol.pack(protocol.RECORD, tag=Tag.DIGIT, value=d) for d in digits)
    return protocol.pack(protocol.JOB_HEADER, command=command, rows=down, columns=right), answer


class PowerUp(wiring.Component):
    """Stands in for a host: sends each request, and checks the sum of the answers' bytes.

    Members
    -------
    timing, finished : In(1)
        From the dispatcher.
    passed : Out(1)
        Every job has finished, with the right sum.
    over : Out(1)
        Every job has finished.
    """

    request: stream.Interface
    reply: stream.Interface
    timing: Signal
    finished: Signal
    passed: Signal
    over: Signal

    def __init__(self, jobs: Sequence[tuple[bytes, bytes]]) -> None:
        self.script = b"".join(request for request, _ in jobs)
        self.checksum = sum(sum(answer) for _, answer in jobs) % 2**CHECKSUM_BITS
        super().__init__(
            {
                "request": Out(stream.Signature(8)),
                "reply": In(stream.Signature(8)),
                "timing": In(1),
                "finished": In(1),
                "passed": Out(1),
                "over": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        index = Signal(range(len(self.script) + 1))
        m.d.comb += self.request.valid.eq(index != len(self.script))
        with m.Switch(index):
            for position, byte in enumerate(self.script):
                if byte:
                    with m.Case(position):
                        m.d.comb += self.request.payload.eq(byte)
        with m.If(self.request.valid & self.request.ready):
            m.d.sync += index.eq(index + 1)

        checksum = Signal(CHECKSUM_BITS)
        m.d.comb += self.reply.ready.eq(1)
        with m.If(self.reply.valid & ~self.timing):
            m.d.sync += checksum.eq(checksum + self.reply.payload)
        with m.If(self.finished & ~self.request.valid):
            m.d.sync += [self.over.eq(1), self.passed.eq(checksum == self.checksum)]
        return m
