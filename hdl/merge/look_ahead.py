"""What lies below each point: the part of the rule that needs no earlier decision."""

from amaranth.hdl import Const, Module

from gridsweep.hdl.merge.pipeline import LEAD, RowStage, earlier_rows, register, slot_stages, wire
from gridsweep.hdl.merge.runs import Backfill, Boundary, after

ROWS_AHEAD = 3


class ChordFinder(RowStage):
    """Marks the points on the horizontal chords between ``above`` and ``below``, ends included."""

    takes = ("cells",)
    gives = ("above", "below", "on_chord")
    lag = 1

    def elaborate(self, platform: object) -> Module:
        m = Module()
        slots = slot_stages(m, self.i.slot, 1)
        below, above = earlier_rows(m, "cells", self.i.cells, slots, 0, rows=2)
        backfill = Backfill(m, self.words)

        coming = Boundary(m, below, self.i.cells, slots[0])
        backfill.survey(register(m, coming.corners, "coming"), coming.runs.later(m), slots[1])

        boundary = Boundary(m, above, below, slots[0])
        corner_on_right = backfill.fill(boundary.corners, boundary.runs, slots[0])
        corners, runs = register(m, boundary.corners, "corners"), boundary.runs.later(m)
        corner_on_left = after(m, corners, runs, slots[1]) ^ runs.to_right & ~corners
        has_left_end = register(m, corner_on_left | corners & runs.to_right, "has_left_end")
        has_right_end = register(m, corner_on_right | corners & runs.to_left, "has_right_end")

        m.d.comb += [
            self.o.slot.eq(slots[2 - LEAD]),
            self.o.above.eq(register(m, above, "above", 2)),
            self.o.below.eq(register(m, below, "below", 2)),
            self.o.on_chord.eq(has_left_end & has_right_end),
        ]
        return m


class LookAhead(RowStage):
    """Follows a cut down from each point between ``above`` and ``below``, for ``ROWS_AHEAD`` rows.

    ``meets_corner`` is set where it would end at a corner, and ``runs_on`` where it would not end
    at all. Both are clear where it would touch a chord.
    """

    takes = ChordFinder.gives
    gives = ("above", "below", "meets_corner", "runs_on")
    lag = ROWS_AHEAD

    def elaborate(self, platform: object) -> Module:
        m = Module()
        slots = slot_stages(m, self.i.slot, 0)
        i = self.i
        rows = [i.below, i.above, *earlier_rows(m, "cells", i.above, slots, 0, ROWS_AHEAD)]
        chords = [i.on_chord, *earlier_rows(m, "chords", i.on_chord, slots, 0, ROWS_AHEAD - 1)]

        meets_corner, runs_on = Const(0, self.word_width), Const(-1, self.word_width)
        for below, above, on_chord in zip(rows, rows[1:], chords, strict=False):  # Bottom up.
            boundary = Boundary(m, above, below, slots[0])
            inner = boundary.runs.inner
            meets_corner = wire(
                m, ~on_chord & (boundary.up_corners | inner & meets_corner), "meets"
            )
            runs_on = wire(m, ~on_chord & inner & runs_on, "runs")

        m.d.comb += [
            self.o.slot.eq(self.i.slot),
            self.o.above.eq(rows[-1]),
            self.o.below.eq(rows[-2]),
            self.o.meets_corner.eq(meets_corner),
            self.o.runs_on.eq(runs_on),
        ]
        return m
