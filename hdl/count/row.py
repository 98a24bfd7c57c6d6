"""The arithmetic of the memo core: one row of counts, and the adder that renews it."""

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, memory, wiring
from amaranth.lib.wiring import In, Out

from gridsweep.hdl.count.accumulator import even_segments, spans
from gridsweep.hdl.count.pipeline import add_with_carry

SEGMENT = 24

POINT = data.StructLayout({"blocked": 1, "feeds_nothing": 1, "next_has_above": 1})
"""``feeds_nothing`` ends a row. With every field zero, a point just repeats the one before."""


class Row(wiring.Component):
    """Make each point the sum of the points above it and to its left.

    The adder is cut into segments, each a point behind the one below, so no carry chain is long.
    The first segment holds the whole modulus. The last is one bit, which says that this point's
    count, or one that it includes, has overflowed; a blocked point clears it like any other.

    Members
    -------
    clear : In(1)
        Prepares for a grid ``right + 1`` points wide.
    advance : In(1)
        Takes ``point``.
    count, overflow : Out
        Of the latest point, once ``lag`` empty points have followed it.
    """

    clear: Signal
    right: Signal
    modulus: Signal
    advance: Signal
    point: data.View
    count: Signal
    overflow: Signal

    def __init__(self, *, max_width: int, count_width: int, modulus_width: int) -> None:
        self.max_width = max_width
        middle = even_segments(count_width - modulus_width, SEGMENT)
        self._spans = spans((modulus_width, *middle, 1))
        self.lag = len(self._spans) - 1
        super().__init__(
            {"clear": In(1), "right": In(range(max_width)), "modulus": In(modulus_width)}
            | {"advance": In(1), "point": In(POINT), "count": Out(count_width), "overflow": Out(1)}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        width = len(self.count) + 1
        left, above, latest = (
            Signal(width, name=name, reset_less=True) for name in ("left", "above", "latest")
        )
        carries = Signal(len(self._spans), reset_less=True)
        points = [self.point, *(Signal(POINT, name="point") for _ in range(self.lag))]
        a_row_ago = self._delay_by_a_row(m, latest)

        modular = Signal()
        m.d.sync += modular.eq(self.modulus.any())
        for k, (at, point) in enumerate(zip(self._spans, points, strict=True)):
            if k == 0:
                plain = left[at] + above[at]
                reduced = plain - self.modulus
                total = Cat(Mux(reduced[-1], plain, reduced)[: at.stop], plain[-1] & ~modular)
            elif k < self.lag:
                total = add_with_carry(left[at], above[at], carries[k - 1])
            else:
                total = left[at] | above[at] | carries[k - 1]
            with m.If(self.advance):
                m.d.sync += [
                    Cat(latest[at], carries[k]).eq(Mux(point.blocked, 0, total)),
                    left[at].eq(Mux(point.blocked | point.feeds_nothing, 0, total)),
                    above[at].eq(Mux(point.next_has_above, a_row_ago[at], 0)),
                ]
        with m.If(self.advance):
            m.d.sync += Cat(points[1:]).eq(Cat(points))
        with m.If(self.clear):
            m.d.sync += [left.eq(1), Cat(above, carries, *points[1:]).eq(0)]
        m.d.comb += Cat(self.count, self.overflow).eq(left)
        return m

    def _delay_by_a_row(self, m: Module, latest: Signal) -> Value:
        """The count above the next point. Rows of two or three points are too short for the RAM."""
        m.submodules.counts = counts = memory.Memory(
            shape=len(latest), depth=2 ** len(self.right), init=[]
        )
        # No read needs the word that is being written.
        counts.attrs["no_rw_check"] = 1  # pyright: ignore[reportArgumentType]
        write, read = counts.write_port(), counts.read_port(domain="comb")
        older, stored = Signal.like(latest), Signal.like(latest)
        two_wide, three_wide = Signal(), Signal()
        m.d.comb += [write.data.eq(latest), write.en.eq(self.advance)]
        m.d.sync += [two_wide.eq(self.right == 1), three_wide.eq(self.right == 2)]
        with m.If(self.clear):
            m.d.sync += [write.addr.eq(self.right), read.addr.eq(2)]
        with m.Elif(self.advance):
            m.d.sync += [write.addr.eq(write.addr + 1), read.addr.eq(read.addr + 1)]
        with m.If(self.advance):
            m.d.sync += [older.eq(latest), stored.eq(read.data)]
        return Mux(two_wide, latest, Mux(three_wide, older, stored))
