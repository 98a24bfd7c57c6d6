"""Where rectangles close and open: from words of events down to one event a clock."""

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from gridsweep.hdl.merge.pipeline import wire
from gridsweep.hdl.ports import SIZE_BITS


def events_layout(width: int, max_width: int) -> data.StructLayout:
    """What happens at ``width`` neighbouring points of boundary ``y``."""
    x_bits = max(max_width.bit_length(), exact_log2(width))
    return data.StructLayout(
        {
            "closes": width,  # The right edges of the rectangles that end here,
            "opens": width,  # and of those that begin.
            "lefts": width,  # The left edges of every rectangle in the row above.
            "left": max_width.bit_length(),  # The nearest such edge before these points.
            "index": x_bits - exact_log2(width),  # The first point's x, over ``width``.
            "y": SIZE_BITS,
            "last": 1,  # The job is over, and nothing closes.
            "refused": 1,
        }
    )


def highest(bits: Value) -> Value:
    """The index of the highest set bit, or 0. The width is a power of two."""
    if len(bits) == 1:
        return Const(0, 0)
    low, high = bits[: len(bits) // 2], bits[len(bits) // 2 :]
    return Cat(Mux(high.any(), highest(high), highest(low)), high.any())


class Splitter(wiring.Component):
    """Splits each word of events into parts, and gives one a clock of those that hold an event.

    Members
    -------
    i : In(stream of events, ``width`` points wide)
        Each beat holds an event or ends a job.
    o : Out(stream of events, ``part`` points wide)
        Three clocks later.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, *, width: int, part: int, max_width: int) -> None:
        self.width, self.part = width, part
        i, o = (stream.Signature(events_layout(size, max_width)) for size in (width, part))
        super().__init__({"i": In(i), "o": Out(o)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        i, o, part, parts = self.i, self.o, self.part, self.width // self.part

        word, word_valid = Signal.like(i.p, reset_less=True), Signal()
        pending = Signal(parts, reset_less=True)
        picked, picked_valid = Signal.like(o.p, reset_less=True), Signal()
        earlier_lefts = Signal(self.width, reset_less=True)

        passed = wire(m, (~pending & pending - 1)[:parts], "passed")
        rest = wire(m, (pending & pending - 1)[:parts], "rest")
        place = wire(m, ~highest(pending[::-1]), "place")
        advance = wire(m, o.ready | ~o.valid, "advance")
        m.d.comb += i.ready.eq(advance & ~(word_valid & rest.any()))

        with m.If(i.ready):
            busy = wire(m, i.p.closes | i.p.opens, "busy")
            if part > 1:
                busy = Cat(busy.word_select(n, part).any() for n in range(parts))
            m.d.sync += [word.eq(i.p), word_valid.eq(i.valid), pending.eq(busy)]
        with m.Elif(advance):
            m.d.sync += pending.eq(rest)

        with m.If(advance):
            for name in ("closes", "opens", "lefts"):
                m.d.sync += picked[name].eq(word[name].word_select(place, part))
            for name in ("left", "y", "last", "refused"):
                m.d.sync += picked[name].eq(word[name])
            m.d.sync += [picked.index.eq(Cat(place, word.index)), picked_valid.eq(word_valid)]
            m.d.sync += earlier_lefts.eq(word.lefts & Cat(bit.replicate(part) for bit in passed))

            m.d.sync += [o.p.eq(picked), o.valid.eq(picked_valid)]
            with m.If(earlier_lefts.any()):
                word_index = picked.index[len(place) :]
                m.d.sync += o.p.left.eq(Cat(highest(earlier_lefts), word_index))
        return m
