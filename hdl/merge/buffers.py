"""Stream stages that only hold beats."""

from amaranth.hdl import Module, Mux, Signal
from amaranth.lib import data, fifo, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from gridsweep.hdl.merge.pipeline import register


class Register(wiring.Component):
    """Delays a stream by a clock. ``ready`` passes straight through."""

    i: stream.Interface
    o: stream.Interface

    def __init__(self, layout: data.Layout) -> None:
        super().__init__({"i": In(stream.Signature(layout)), "o": Out(stream.Signature(layout))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        held = Signal.like(self.i.p, reset_less=True)
        m.d.comb += [self.i.ready.eq(self.o.ready | ~self.o.valid), self.o.p.eq(held)]
        with m.If(self.i.ready):
            m.d.sync += [held.eq(self.i.p), self.o.valid.eq(self.i.valid)]
        return m


class Skid(Register):
    """Cuts the path of ``ready``, and adds no delay."""

    def elaborate(self, platform: object) -> Module:
        m = Module()
        held, holding = Signal.like(self.i.p, reset_less=True), Signal()
        m.d.comb += [self.i.ready.eq(~holding), self.o.valid.eq(holding | self.i.valid)]
        m.d.comb += self.o.p.eq(Mux(holding, held, self.i.p))
        m.d.sync += [held.eq(self.o.p), holding.eq(self.o.valid & ~self.o.ready)]
        return m


class Queue(wiring.Component):
    """A FIFO of at least ``depth`` beats, for a source that takes ``slack`` clocks to stop.

    Members
    -------
    i : In(stream, always ready)
    full : Out(1)
        Tells the source to stop.
    o : Out(stream)
    """

    i: stream.Interface
    full: Signal
    o: stream.Interface

    def __init__(self, layout: data.Layout, *, depth: int, slack: int) -> None:
        self.depth, self.slack = depth, slack
        i, o = stream.Signature(layout, always_ready=True), stream.Signature(layout)
        super().__init__({"i": In(i), "full": Out(1), "o": Out(o)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        layout = self.i.p.shape()
        slack = self.slack + 4  # The registers of ``w_en``, the level, its copy and ``full``.
        words = 2 ** ceil_log2(self.depth + slack)
        m.submodules.fifo = queue = fifo.SyncFIFOBuffered(width=layout.size, depth=words + 1)
        # Block RAM is slow to read, so nothing but a register follows it.
        m.submodules.head = head = Register(layout)
        m.submodules.skid = skid = Skid(layout)

        tail = Signal(layout, reset_less=True)
        m.d.sync += [tail.eq(self.i.p), queue.w_en.eq(self.i.valid)]
        m.d.sync += self.full.eq(register(m, queue.w_level, "level") >= words - slack)
        m.d.comb += queue.w_data.eq(tail)
        m.d.comb += [head.i.p.eq(queue.r_data), head.i.valid.eq(queue.r_rdy)]
        m.d.comb += queue.r_en.eq(head.i.ready)
        wiring.connect(m, head.o, skid.i)
        wiring.connect(m, skid.o, wiring.flipped(self.o))
        return m
