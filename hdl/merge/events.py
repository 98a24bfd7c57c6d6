"""Where rectangles close and open, and how words of such events are split into narrower ones."""

from functools import reduce
from operator import or_

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from gridsweep.hdl.merge.bits import any_set, highest, mirror, several
from gridsweep.hdl.merge.pipeline import wire
from gridsweep.hdl.ports import SIZE_BITS


def events_layout(width: int, max_width: int, *, with_tops: bool = False) -> data.StructLayout:
    """What happens at ``width`` neighbouring points of one boundary.

    ``closes`` and ``opens`` mark the right edges of the rectangles that end and begin there.
    Once ``Tops`` has seen the events, the y of each point's rectangle stands in for ``opens``.
    """
    return data.StructLayout(
        {
            "closes": width,
            **({"tops": width * SIZE_BITS} if with_tops else {"opens": width}),
            "lefts": width,  # The left edge of each rectangle in the row above,
            "left": max_width.bit_length(),  # and the nearest one before these points.
            "index": max(0, max_width.bit_length() - exact_log2(width)),  # The first x / width.
            "y": SIZE_BITS,
            "last": 1,  # The job is over. Such a beat has no event.
            "refused": 1,
        }
    )


class Splitter(wiring.Component):
    """Splits each word of events into parts, and gives one a clock of those that hold an event.

    Members
    -------
    i : In(stream of events, ``width`` points wide)
        Each beat holds an event or ends a job.
    o : Out(stream of events, ``part`` points wide)
        Two clocks later, or three if ``part`` is more than 1.
    """

    i: stream.Interface
    o: stream.Interface

    def __init__(self, *, width: int, part: int, max_width: int, with_tops: bool) -> None:
        self.width, self.part, self.with_tops = width, part, with_tops
        i, o = (events_layout(size, max_width, with_tops=with_tops) for size in (width, part))
        super().__init__({"i": In(stream.Signature(i)), "o": Out(stream.Signature(o))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        i, o, part, parts = self.i, self.o, self.part, self.width // self.part

        # The word is held while its parts are picked, from the lowest up.
        word, word_valid, more = Signal.like(i.p, reset_less=True), Signal(), Signal()
        place = Signal(range(parts), reset_less=True)
        passed, pending = Signal(parts, reset_less=True), Signal(parts, reset_less=True)
        picked = Signal.like(o.p, reset_less=True)
        earlier_lefts = Signal(self.width, reset_less=True)

        advance = wire(m, o.ready | ~o.valid, "advance")
        m.d.comb += i.ready.eq(advance & ~more)
        coming, coming_valid, busy = self.intake(m)
        with m.If(i.ready):
            m.d.sync += [word.eq(coming), word_valid.eq(coming_valid)]

        wanted = wire(m, Mux(more, pending, reduce(or_, busy)), "wanted")
        borrowed = wire(m, (wanted - 1)[:parts], "borrowed")
        lowest = ~highest(m, mirror(m, wanted))
        crowded = Mux(more, several(m, pending), coming_valid & several(m, reduce(or_, busy)))
        with m.If(advance):
            m.d.sync += [place.eq(lowest), more.eq(crowded)]
            m.d.sync += [passed.eq(borrowed & ~wanted), pending.eq(borrowed & wanted)]

            for name in ("closes", "tops" if self.with_tops else "opens", "lefts"):
                m.d.sync += picked[name].eq(word[name].word_select(place, len(picked[name])))
            for name in ("left", "y", "last", "refused"):
                m.d.sync += picked[name].eq(word[name])
            m.d.sync += [picked.index.eq(Cat(place, word.index)), o.valid.eq(word_valid)]
            earlier = passed if part == 1 else Cat(Mux(bit, 2**part - 1, 0) for bit in passed)
            m.d.sync += earlier_lefts.eq(word.lefts & earlier)

        nearest = Cat(highest(m, earlier_lefts), picked.index[len(place) :])
        has_left = any_set(m, earlier_lefts)
        m.d.comb += o.p.eq(picked)
        with m.If(has_left):
            m.d.comb += o.p.left.eq(nearest)
        return m

    def intake(self, m: Module) -> tuple[data.View, Value, list[Value]]:
        """The next word, whether there is one, and masks of the parts that hold an event."""
        i, part = self.i, self.part
        masks = [i.p.closes] if self.with_tops else [i.p.closes, i.p.opens]
        if part == 1:
            return i.p, i.valid, masks  # Left apart, so that each use takes one LUT, not two.
        events = wire(m, reduce(or_, masks), "events")
        word, valid = Signal.like(i.p, reset_less=True), Signal()
        busy = Signal(self.width // part, reset_less=True)
        with m.If(i.ready):
            m.d.sync += [word.eq(i.p), valid.eq(i.valid)]
            m.d.sync += busy.eq(Cat(events.word_select(n, part).any() for n in range(len(busy))))
        return word, valid, [busy]
