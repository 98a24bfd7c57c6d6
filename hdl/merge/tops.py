"""The top of each open rectangle."""

from amaranth.hdl import Module, Signal
from amaranth.lib import memory, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from gridsweep.hdl.merge.events import events_layout
from gridsweep.hdl.ports import SIZE_BITS


class Tops(wiring.Component):
    """Keeps each rectangle's y, under the x of its right edge, from its opening to its closing.

    Each of ``banks`` neighbouring points has a memory to itself, so all can open in one clock.

    Members
    -------
    i : In(stream of events, ``banks`` points wide)
    o : Out(stream of events with tops)
        A clock later, and only those that close a rectangle or end a job.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, *, banks: int, max_width: int) -> None:
        self.banks, self.max_width = banks, max_width
        i, o = (events_layout(banks, max_width, with_tops=tops) for tops in (False, True))
        super().__init__({"i": In(stream.Signature(i)), "o": Out(stream.Signature(o))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        i, o = self.i, self.o
        m.d.comb += i.ready.eq(o.ready | ~o.valid)

        # No right edge is at x = 0, so one at the largest power of two can wrap round to it.
        depth = max(2, 2 ** ceil_log2(self.max_width) // self.banks)
        for bank in range(self.banks):
            tops = m.submodules[f"bank{bank}"] = memory.Memory(
                shape=SIZE_BITS, depth=depth, init=[]
            )
            write, read = tops.write_port(), tops.read_port()
            m.d.comb += [write.addr.eq(i.p.index), write.data.eq(i.p.y)]
            m.d.comb += write.en.eq(i.ready & i.valid & i.p.opens[bank])
            m.d.comb += [read.addr.eq(i.p.index), read.en.eq(i.ready)]
            m.d.comb += o.p.tops.word_select(bank, SIZE_BITS).eq(read.data)

        asked = Signal.like(i.p, reset_less=True)
        with m.If(i.ready):
            m.d.sync += [asked.eq(i.p), o.valid.eq(i.valid & (i.p.closes.any() | i.p.last))]
        m.d.comb += [o.p[name].eq(asked[name]) for name, _ in o.p.shape() if name != "tops"]
        return m
