"""The head of the row pipeline: jobs and cells in, labelled words out."""

from typing import Any

from amaranth.hdl import Cat, Const, Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from gridsweep.hdl.merge.pipeline import LEAD, register, row_bus
from gridsweep.hdl.ports import MAP_SIZE, SIZE_BITS, row_words


class Framer(wiring.Component):
    """Labels each word, clears its spare bits, and ends each row with a clear cell.

    After a map come ``lag + 1`` clear rows, which close the last rectangles, and then the slot
    that ends the job.

    Members
    -------
    job, cells : In(stream)
        As on a ``MergingCore``.
    pause : In(1)
        Holds back the next word or job.
    o : Out(row bus of {cells, chords})
        Into the row pipeline. Only a guided framer has ``chords``, here and as an input.
    """

    job: stream.Interface
    cells: stream.Interface
    pause: Signal
    chords: Signal
    o: Any

    def __init__(self, *, word_width: int, max_width: int, lag: int, guided: bool) -> None:
        self.word_width, self.max_width, self.lag, self.guided = word_width, max_width, lag, guided
        words = ("cells", "chords") if guided else ("cells",)
        members = {
            "job": In(stream.Signature(MAP_SIZE)),
            "cells": In(row_words(word_width)),
            "pause": In(1),
            "o": Out(row_bus(word_width, max_width, words)),
        }
        super().__init__(members | ({"chords": In(word_width)} if guided else {}))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        slot, shift = self.o.slot, exact_log2(self.word_width)

        # A job passes through these in turn. A flag for each keeps ``slot.valid`` shallow.
        idle, checking, starting, in_rows = Signal(init=1), Signal(), Signal(), Signal()
        width, rows_left = (Signal(SIZE_BITS, reset_less=True) for _ in range(2))
        first_row, row_end, refused = (Signal(reset_less=True) for _ in range(3))
        clear_rows = Signal(self.lag + 1, reset_less=True)  # In unary, this one included.
        index = Signal.like(slot.index, reset_less=True)
        last_index, cells_in_last = width[shift:][: len(index)], width[:shift]

        last_is_clear = register(m, cells_in_last == 0, "last_is_clear")
        one_word = register(m, last_index == 0, "one_word")
        next_to_last = register(m, (last_index - 1)[: len(index)], "next_to_last")
        last_row = register(m, rows_left == 1, "last_row")

        in_map = ~clear_rows[0]
        takes_cells = in_map & ~(row_end & last_is_clear)
        m.d.comb += [
            self.job.ready.eq(idle & ~self.pause),
            self.cells.ready.eq(in_rows & ~self.pause & takes_cells),
            slot.valid.eq(in_rows & ~self.pause & (self.cells.valid | ~takes_cells)),
            slot.index.eq(index),
            slot.first_row.eq(first_row),
            slot.row_end.eq(row_end),
            slot.refused.eq(refused),
        ]

        row_ends = slot.valid & row_end
        accepts, map_ends = self.job.valid & self.job.ready, row_ends & clear_rows[-1]
        ending, row_ended = Signal(), Signal()
        m.d.comb += slot.job_end.eq(ending)
        m.d.sync += [
            idle.eq(idle & ~accepts | ending),
            checking.eq(accepts),
            starting.eq(checking),
            in_rows.eq(starting & ~refused | in_rows & ~map_ends),
            ending.eq(starting & refused | map_ends),
            row_ended.eq(row_ends & in_map),  # A row is long enough for its count to trail.
        ]

        with m.If(idle):
            m.d.sync += [width.eq(self.job.p.width), rows_left.eq(self.job.p.height)]
        with m.Elif(row_ended):
            m.d.sync += rows_left.eq(rows_left - 1)
        with m.If(checking):
            m.d.sync += refused.eq((width == 0) | (width > self.max_width) | (rows_left == 0))

        with m.If(~in_rows | slot.valid):
            with m.If(~in_rows | row_end):
                m.d.sync += [index.eq(0), row_end.eq(one_word), first_row.eq(~in_rows)]
                m.d.sync += clear_rows.eq(Mux(in_rows, Cat(last_row | ~in_map, clear_rows), 0))
            with m.Else():
                m.d.sync += [index.eq(index + 1), row_end.eq(index == next_to_last)]

        spare = (Const(-1, self.word_width) << cells_in_last)[: self.word_width]
        taken = register(m, Mux(in_map, self.cells.payload, 0), "taken")
        trimmed = Mux(register(m, row_end, "row_end"), taken & ~register(m, spare, "spare"), taken)
        m.d.comb += self.o.cells.eq(register(m, trimmed, "cells", LEAD - 1))
        if self.guided:
            m.d.comb += self.o.chords.eq(register(m, self.chords, "chords", LEAD))
        return m
