"""Keeps each row from overtaking the decisions that it needs from the row before."""

from typing import Any

from amaranth.hdl import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from gridsweep.hdl.merge.pipeline import register, row_bus, slot_stages

LOOP = 8
"""The clocks from reading a row's cuts to having written the next row's."""

FINDER_LOOP = 4
"""The clocks that a row needs, besides its full words, for the chord finder's notes."""


class Pacer(wiring.Component):
    """Pauses after a row whose decisions might not be ready when the next row comes to them.

    A chord is decided at its right end, and only full words can part that from its left end. So
    it is enough that each row takes ``LOOP`` clocks besides those of its full words.

    Members
    -------
    i : In(row bus of {cells})
        The framer's output. A row is decided ``delay`` rows after it passes here.
    pause : Out(1)
        To the framer.
    """

    i: Any
    pause: Signal

    def __init__(self, *, word_width: int, max_width: int, delay: int) -> None:
        self.delay = delay
        bus = row_bus(word_width, max_width, ("cells",))
        super().__init__({"i": In(bus), "pause": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        slot = slot_stages(m, self.i.slot, 1)[1]
        full = register(m, self.i.cells.all(), "full")

        # Counts are unary. A row's last word is never full, hence the one clock less.
        owed = Signal(LOOP - 1, init=-1)
        pauses = Signal(len(owed) * self.delay, init=-1)
        pause_left = Signal(len(owed))

        with m.If(slot.job_end):
            m.d.sync += pauses.eq(-1)
        with m.Elif(slot.valid & slot.row_end):
            m.d.sync += [owed.eq(-1), pauses.eq(Cat(owed, pauses))]
        with m.Elif(slot.valid & ~full):
            m.d.sync += owed.eq(owed >> 1)

        # The chord finder's runs are no longer than those of the last row that was counted.
        pause = pauses[-len(owed) :] | pauses[LOOP - FINDER_LOOP : len(owed)]
        row_ends = self.i.slot.valid & self.i.slot.row_end
        m.d.sync += pause_left.eq(Mux(row_ends, pause, pause_left >> 1))
        m.d.comb += self.pause.eq(pause_left[0])
        return m
