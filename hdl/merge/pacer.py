"""Keeps each row from overtaking the decisions that it needs from the row before."""

from typing import Any

from amaranth.hdl import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from gridsweep.hdl.merge.pipeline import row_bus, slot_stages

LOOP = 8
"""The clocks from reading a row's cuts to having written the next row's."""


class Pacer(wiring.Component):
    """Pauses after a row whose decisions might not be ready when the next row comes to them.

    A chord is decided at its right end, and only full words can part that from its left end. So
    a row with ``LOOP`` words that are not full needs no pause, and ``LOOP - 1`` clocks do for any.

    Members
    -------
    i : In(row bus of {cells})
        The framer's output. A row is decided ``delay`` rows after it passes here.
    row_ends : In(1)
    pause : Out(1)
        From and to the framer.
    """

    i: Any
    row_ends: Signal
    pause: Signal

    def __init__(self, *, word_width: int, max_width: int, delay: int) -> None:
        self.delay = delay
        bus = row_bus(word_width, max_width, ("cells",))
        super().__init__({"i": In(bus), "row_ends": In(1), "pause": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        slot = slot_stages(m, self.i.slot, 0)[0]

        # Both counters are unary. A row's last word is never full, and is not counted.
        not_full, pause_left = Signal(LOOP - 1), Signal(LOOP - 1)
        roomy_rows = Signal(self.delay)

        with m.If(slot.job_end):
            m.d.sync += roomy_rows.eq(0)
        with m.If(slot.valid & slot.row_end):
            m.d.sync += [not_full.eq(0), roomy_rows.eq(Cat(not_full[-1], roomy_rows))]
        with m.Elif(slot.valid & ~self.i.cells.all()):
            m.d.sync += not_full.eq(Cat(1, not_full))

        m.d.sync += pause_left.eq(pause_left >> 1)
        with m.If(self.row_ends & ~roomy_rows[-1]):
            m.d.sync += pause_left.eq(-1)
        m.d.comb += self.pause.eq(pause_left[0])
        return m
