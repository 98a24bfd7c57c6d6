"""The end of the core: single events in, rectangles out."""

from amaranth.hdl import Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from gridsweep.hdl.merge.events import events_layout
from gridsweep.hdl.ports import RECTANGLE


class Emitter(wiring.Component):
    """Turns four edges into a place and a size.

    Members
    -------
    i : In(stream of events with tops, one point wide)
    o : Out(stream of rectangles)
        A clock later.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, *, max_width: int) -> None:
        events = stream.Signature(events_layout(1, max_width, with_tops=True))
        super().__init__({"i": In(events), "o": Out(stream.Signature(RECTANGLE))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        i, o = self.i, self.o
        edges, rectangle = i.p, Signal(RECTANGLE, reset_less=True)
        m.d.comb += [i.ready.eq(o.ready | ~o.valid), o.p.eq(rectangle)]

        with m.If(i.ready):
            m.d.sync += [
                o.valid.eq(i.valid),
                rectangle.x.eq(edges.left),
                rectangle.y.eq(edges.tops),
                rectangle.w.eq((edges.index - edges.left)[: len(edges.left)]),
                rectangle.h.eq(edges.y - edges.tops),
                rectangle.last.eq(edges.last),
                rectangle.refused.eq(edges.refused),
            ]
            with m.If(edges.last):
                m.d.sync += [rectangle[field].eq(0) for field in "xywh"]
        return m
