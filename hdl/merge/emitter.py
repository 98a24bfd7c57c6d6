"""The end of the core: events in, rectangles out."""

from amaranth.hdl import Module, Signal
from amaranth.lib import memory, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from gridsweep.hdl.merge.events import events_layout
from gridsweep.hdl.ports import RECTANGLE, SIZE_BITS


class Emitter(wiring.Component):
    """Keeps each open rectangle's top, under the x of its right edge, until it closes.

    Members
    -------
    i : In(stream of events, one point wide)
    o : Out(stream of rectangles)
        Three clocks later.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, *, max_width: int) -> None:
        self.max_width = max_width
        events = stream.Signature(events_layout(1, max_width))
        super().__init__({"i": In(events), "o": Out(stream.Signature(RECTANGLE))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        i, o = self.i, self.o
        m.d.comb += i.ready.eq(o.ready | ~o.valid)

        # No right edge is at 0, so one at ``depth`` can have that address.
        depth = 2 ** ceil_log2(self.max_width)
        m.submodules.tops = tops = memory.Memory(shape=SIZE_BITS, depth=depth, init=[])
        write, read = tops.write_port(), tops.read_port()
        m.d.comb += [read.addr.eq(i.p.index), read.en.eq(i.ready)]
        m.d.comb += [write.addr.eq(i.p.index), write.data.eq(i.p.y)]
        m.d.comb += write.en.eq(i.ready & i.valid & i.p.opens)

        asked, known = (Signal.like(i.p, reset_less=True) for _ in range(2))
        asked_valid, known_valid = Signal(), Signal()
        top = Signal(SIZE_BITS, reset_less=True)
        rectangle = Signal(RECTANGLE, reset_less=True)
        m.d.comb += o.p.eq(rectangle)
        with m.If(i.ready):
            m.d.sync += [asked.eq(i.p), asked_valid.eq(i.valid & (i.p.closes | i.p.last))]
            m.d.sync += [known.eq(asked), known_valid.eq(asked_valid), top.eq(read.data)]
            m.d.sync += [
                o.valid.eq(known_valid),
                rectangle.x.eq(known.left),
                rectangle.y.eq(top),
                rectangle.w.eq((known.index - known.left)[: len(known.left)]),
                rectangle.h.eq(known.y - top),
                rectangle.last.eq(known.last),
                rectangle.refused.eq(known.refused),
            ]
            with m.If(known.last):
                m.d.sync += [rectangle[field].eq(0) for field in "xywh"]
        return m
