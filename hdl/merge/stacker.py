"""The tail of the row pipeline: rows with cuts in, events out."""

from typing import Any

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from gridsweep.hdl.merge.bits import any_set, highest
from gridsweep.hdl.merge.cutter import CUT_ROWS
from gridsweep.hdl.merge.events import events_layout
from gridsweep.hdl.merge.pipeline import register, row_bus, slot_stages, west, wire
from gridsweep.hdl.merge.runs import Runs, after


def edges(m: Module, cells: Value, cuts: Value, slot: data.View) -> tuple[Value, Value]:
    """The left and right edges of a row's segments."""
    cells_west = west(m, cells, slot)
    return cells & (cuts | ~cells_west), cells_west & (cuts | ~cells)


class Stacker(wiring.Component):
    """Compares two rows' segments. A rectangle goes on only where both of its edges do.

    Members
    -------
    i : In(row bus of ``CUT_ROWS``)
        ``below`` is the map's first row ``lag`` rows after the first slot.
    o : Out(stream of events, always ready)
        The words in which a rectangle closes or opens.
    """

    i: Any
    o: stream.Interface

    def __init__(self, *, word_width: int, max_width: int, lag: int) -> None:
        self.lag = lag
        events = stream.Signature(events_layout(word_width, max_width), always_ready=True)
        super().__init__({"i": In(row_bus(word_width, max_width, CUT_ROWS)), "o": Out(events)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        i, o = self.i, self.o
        slots = slot_stages(m, i.slot, 2)

        old_lefts, old_rights = edges(m, i.above, i.above_cuts, slots[0])
        new_lefts, new_rights = edges(m, i.below, i.below_cuts, slots[0])
        alike = Runs(Cat(0, register(m, i.above & i.below & ~(old_lefts ^ new_lefts), "alike")))
        old_lefts = register(m, old_lefts, "old_lefts")
        old_rights = register(m, old_rights, "old_rights")
        new_rights = register(m, new_rights, "new_rights")

        # A right edge of both rows is either a left edge too or not joined, as ``after`` needs.
        goes_on = old_rights & new_rights & after(m, old_lefts, alike, slots[1])
        changes = wire(m, Mux(slots[1].valid, ~goes_on, 0), "changes")
        closes = register(m, old_rights & changes, "closes")
        opens = register(m, new_rights & changes, "opens")
        lefts = register(m, old_lefts, "lefts")

        slot = slots[2]
        left, y = Signal.like(o.p.left, reset_less=True), Signal.like(o.p.y, reset_less=True)
        nearest = Cat(highest(m, lefts), slot.index)
        has_left = any_set(m, lefts)
        with m.If(slot.valid & has_left):
            m.d.sync += left.eq(nearest)
        with m.If(slots[1].first_row | slot.valid & slot.row_end):
            m.d.sync += y.eq(Mux(slots[1].first_row, -self.lag, y + 1))

        m.d.comb += [
            o.valid.eq(slot.valid & any_set(m, Cat(closes, opens)) | slot.job_end),
            o.p.closes.eq(closes),
            o.p.opens.eq(opens),
            o.p.lefts.eq(lefts),
            o.p.left.eq(left),
            o.p.index.eq(slot.index),
            o.p.y.eq(y),
            o.p.last.eq(slot.job_end),
            o.p.refused.eq(slot.job_end & slot.refused),
        ]
        return m
