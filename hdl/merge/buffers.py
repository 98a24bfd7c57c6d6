"""Stream stages that only hold beats."""

from amaranth.hdl import Module, Signal
from amaranth.lib import data, fifo, stream, wiring
from amaranth.lib.wiring import In, Out


class Buffer(wiring.Component):
    i: stream.Interface
    o: stream.Interface

    def __init__(self, layout: data.Layout) -> None:
        super().__init__({"i": In(stream.Signature(layout)), "o": Out(stream.Signature(layout))})


class Register(Buffer):
    """Delays a stream by a clock. ``ready`` passes straight through."""

    def elaborate(self, platform: object) -> Module:
        m = Module()
        held = Signal.like(self.i.p, reset_less=True)
        m.d.comb += [self.i.ready.eq(self.o.ready | ~self.o.valid), self.o.p.eq(held)]
        with m.If(self.i.ready):
            m.d.sync += [held.eq(self.i.p), self.o.valid.eq(self.i.valid)]
        return m


class Queue(Buffer):
    """A FIFO between registers. ``i.ready`` is a register too, so it can enable a lot."""

    def __init__(self, layout: data.Layout, depth: int) -> None:
        self.depth = depth
        super().__init__(layout)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        layout = self.i.p.shape()
        m.submodules.fifo = queue = fifo.SyncFIFOBuffered(width=layout.size, depth=self.depth)
        m.submodules.head = head = Register(layout)

        tail = Signal(layout, reset_less=True)
        m.d.sync += [tail.eq(self.i.p), queue.w_en.eq(self.i.valid & self.i.ready)]
        m.d.comb += queue.w_data.eq(tail)
        # Two beats may be on their way in, and one more is let in.
        m.d.sync += self.i.ready.eq(queue.w_level < self.depth - 2)

        wiring.connect(m, queue.r_stream, head.i)
        wiring.connect(m, head.o, wiring.flipped(self.o))
        return m
