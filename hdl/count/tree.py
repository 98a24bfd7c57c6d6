"""Count paths by walking the tree of moves, depth first."""

from math import comb

from amaranth.hdl import Cat, Module, Mux, Signal
from amaranth.lib import memory

from gridsweep.hdl.count.accumulator import Tally
from gridsweep.hdl.count.pipeline import delayed
from gridsweep.hdl.ports import CountingCore

SEGMENT = 20


class Tree(CountingCore):
    """Visit one node of the tree on each clock, and count the arrivals.

    A walk arrives when it meets the bottom or the right edge, since from there it has no choice.
    Every other node has two children, so P paths take 2P - 1 clocks, whatever the grid's shape.
    A grid of more than ``max_steps`` steps gives ``overflow``. ``progress`` counts arrivals.
    """

    def __init__(self, *, max_steps: int = 40) -> None:
        if max_steps < 1:
            raise ValueError(f"max_steps must be at least 1, not {max_steps}")
        self.max_steps = max_steps
        width = comb(max_steps, max_steps // 2).bit_length()
        super().__init__(count_width=width, progress_width=width)

    def clocks(self, down: int, right: int) -> int:
        """The clocks from taking a job to offering its result, both included."""
        nodes = 2 * comb(down + right, down) - 1 if down + right <= self.max_steps else 1
        return nodes + Tally.latency + 3

    def elaborate(self, platform: object) -> Module:
        m = Module()
        job, overflow = self.job.payload, self.result.payload.overflow
        bits = self.max_steps.bit_length()
        down, right = Signal(bits), Signal(bits)  # Steps still to go.
        top_row = Signal(bits)
        arrived = (down == 0) | (right == 0)

        # The stack is the path so far. For each row that the path has left, it holds the steps
        # right that will remain once the walk comes back and turns right there instead.
        m.submodules.path = path = memory.Memory(shape=bits, depth=2**bits, init=[])
        push = path.write_port()
        peek = path.read_port(transparent_for=[push])
        m.d.comb += [
            push.addr.eq(down),
            push.data.eq(right - 1),
            push.en.eq(~arrived),
            peek.addr.eq(Mux(arrived, down + 2, down)),  # The row above the next node.
        ]

        m.submodules.arrivals = arrivals = Tally(self.count_width, most=1, longest_segment=SEGMENT)
        m.d.comb += [self.progress.eq(arrivals.total), self.result.p.count.eq(arrivals.total)]
        m.d.sync += arrivals.step.eq(0)
        settling = Signal(Tally.latency)
        m.d.sync += settling.eq(settling << 1)
        huge = delayed(m, Cat(job.down[bits:], job.right[bits:]).any(), 1)

        with m.FSM():
            with m.State("idle"):
                m.d.comb += [self.job.ready.eq(1), arrivals.clear.eq(1)]
                m.d.sync += [down.eq(job.down), right.eq(job.right), top_row.eq(job.down)]
                with m.If(self.job.valid):
                    m.next = "check"

            with m.State("check"):
                m.d.sync += [overflow.eq(huge | (down + right > self.max_steps)), settling.eq(0)]
                m.next = "walk"
                with m.If(self.abort):
                    m.next = "idle"

            with m.State("walk"):
                m.d.sync += arrivals.step.eq(arrived)
                with m.If(arrived):
                    m.d.sync += [down.eq(down + 1), right.eq(peek.data)]
                with m.Else():
                    m.d.sync += down.eq(down - 1)
                with m.If(self.abort):
                    m.next = "idle"
                with m.Elif(overflow | arrived & (down == top_row)):
                    m.d.sync += settling.eq(1)
                    m.next = "settle"

            with m.State("settle"):
                with m.If(self.abort):
                    m.next = "idle"
                with m.Elif(settling[-1]):
                    m.next = "answer"

            with m.State("answer"):
                m.d.comb += self.result.valid.eq(1)
                with m.If(self.result.ready):
                    m.next = "idle"
        return m
