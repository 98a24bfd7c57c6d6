"""The vertical cuts of each row. They are all that a rule has to decide."""

from amaranth.hdl import Module, Value
from amaranth.lib import data

from gridsweep.hdl.merge.look_ahead import LookAhead
from gridsweep.hdl.merge.pipeline import (
    LEAD,
    RowMemory,
    RowStage,
    apart,
    earlier_rows,
    register,
    slot_stages,
    west,
    wire,
)
from gridsweep.hdl.merge.runs import Backfill, Boundary, Runs, after, after_starts

CUT_ROWS = ("above", "above_cuts", "below", "below_cuts")
"""Two rows, each with the cells that have a cut down their left side."""


class Cutter(RowStage):
    """Starts a cut at each down corner, and ends cuts at the chords that the rule draws.

    A chord is decided at its right end, after the cuts on it have gone by. So the cuts and the
    decisions are stored, and each row first finishes the boundary that the row before decided.
    """

    takes = LookAhead.gives
    gives = CUT_ROWS
    lag = 1

    def elaborate(self, platform: object) -> Module:
        m = Module()
        slots = slot_stages(m, self.i.slot, 5)
        # The cuts that arrive at a boundary or start there, and the right ends of drawn chords.
        begun = RowMemory(m, "begun", self.word_width, slots[-LEAD])
        drawn = RowMemory(m, "drawn", self.word_width, slots[-LEAD])
        backfill = Backfill(m, self.words)

        # Stages 0 and 1 finish the boundary before.
        (older,) = earlier_rows(m, "cells", self.i.above, slots, 0, rows=1)
        before = Boundary(m, older, self.i.above, slots[0])
        leaving = register(m, begun.word & before.inside_below & ~drawn.word, "leaving")
        cuts = register(m, leaving & ~backfill.fill(drawn.word, before.runs, slots[0]), "cuts")
        above, below = register(m, self.i.above, "above"), register(m, self.i.below, "below")
        m.d.comb += [
            self.o.slot.eq(slots[2 - LEAD]),
            self.o.above.eq(register(m, older, "older", 2)),
            self.o.above_cuts.eq(register(m, begun.word & before.inside_above, "older_cuts", 2)),
            self.o.below.eq(register(m, above, "above")),
            self.o.below_cuts.eq(cuts),
        ]

        # Stage 2 finds the points that forbid a chord by themselves, and the cuts that run on,
        # less the first in each run.
        boundary = Boundary(m, above, below, slots[1])
        runs = boundary.runs.later(m)
        corners = register(m, boundary.corners, "corners")
        down_corners = register(m, boundary.down_corners, "down_corners")
        meets_corner = register(m, self.i.meets_corner, "meets_corner", 2)
        runs_on = register(m, self.i.runs_on, "runs_on", 2)
        candidates = cuts | down_corners
        begun.write(candidates, slots[2])
        wall_or_settled = ~runs.inner & (~corners | cuts)
        vetoes = wall_or_settled | candidates & meets_corner
        # Built apart, this is one LUT and shares none, which is all that a UP5K has time for.
        starts = wire(apart(m), (cuts | down_corners) & runs_on & runs.to_right, "starts")
        not_first = candidates & runs_on & after_starts(m, starts, runs, slots[2])

        chord_ends, runs = self.decide(m, vetoes, not_first, runs, slots)
        drawn.write(chord_ends, slots[5])
        backfill.survey(chord_ends, runs, slots[5])
        return m

    def decide(
        self, m: Module, vetoes: Value, not_first: Value, runs: Runs, slots: dict[int, data.View]
    ) -> tuple[Value, Runs]:
        """Stages 3 and 4: the right ends of the runs with no veto and no third cut that runs on."""
        not_first = register(m, not_first, "not_first")
        vetoes, runs = register(m, vetoes, "vetoes"), runs.later(m)

        vetoes = register(m, vetoes | not_first & after(m, not_first, runs, slots[3]), "vetoes")
        runs = runs.later(m)

        chord_ends = ~(runs.to_right | vetoes | after(m, vetoes, runs, slots[4]))
        return register(m, chord_ends, "chord_ends"), runs.later(m)


class GuidedCutter(RowStage):
    """Starts a cut at each down corner, and ends cuts at the ``chords`` that it is given."""

    takes = ("cells", "chords")
    gives = CUT_ROWS
    lag = 0

    def elaborate(self, platform: object) -> Module:
        m = Module()
        slots = slot_stages(m, self.i.slot, 1)
        (above,) = earlier_rows(m, "cells", self.i.cells, slots, 0, rows=1)
        arriving = RowMemory(m, "cuts", self.word_width, slots[-LEAD])

        boundary = Boundary(m, above, self.i.cells, slots[0])
        on_chord = self.i.chords | west(m, self.i.chords, slots[0])
        leaving = (arriving.word & boundary.inside_below | boundary.down_corners) & ~on_chord
        leaving = register(m, leaving, "leaving")
        arriving.write(leaving, slots[1])

        m.d.comb += [
            self.o.slot.eq(slots[1 - LEAD]),
            self.o.above.eq(register(m, above, "above")),
            self.o.above_cuts.eq(register(m, arriving.word, "arriving")),
            self.o.below.eq(register(m, self.i.cells, "below")),
            self.o.below_cuts.eq(leaving),
        ]
        return m
