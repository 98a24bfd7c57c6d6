"""Taking in a map, and finding its chords."""

from functools import partial

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, memory, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from gridsweep.hdl.common.bits import bits_above
from gridsweep.hdl.common.carry import ripple
from gridsweep.hdl.common.signals import delay, delay_taps, wire
from gridsweep.hdl.common.synthesis import keep_hierarchy
from gridsweep.hdl.merge.exact.geometry import Geometry
from gridsweep.hdl.merge.exact.planes import Planes
from gridsweep.hdl.merge.exact.raster import StoreRaster
from gridsweep.hdl.merge.sweep.row_filter import ROW_TAG
from gridsweep.hdl.ports import row_words

STAGES = ("accept", "mask", "vertical", "horizontal")
"""A word spends a cycle in each, and is then shifted into its strip."""


class Loader(wiring.Component):
    """Turns the cells into strips for the store, at a word of cells each cycle.

    Call a line a *candidate* if it began at a reflex corner. It is a chord if it ends at one too,
    but that is known only at its last point. So a point is ``live`` if its horizontal line is a
    candidate and does not end here at a flat wall, and ``free`` likewise for its vertical line.
    Then a line's last point says whether it is a chord, and the matcher's first pass, which runs
    backwards, tells the other points.

    A point is judged by the four cells around it. It is a reflex corner if just three are set::

        above_left | above
        -----------+------
        cells_left | cells

    Members
    -------
    last_cell : In(position)
        Steady from ``start`` to ``done``. If ``sparse``, its y is not used.
    start : In(1)
    cells : In(stream of words)
    load : Out(load)
    done : Out(1)
        With the last strip of ``load``.
    row : In(ROW_TAG), tags : Out(tags)
        Only if ``sparse``. ``row`` is read with each beat of ``cells``, and passed on.
    """

    last_cell: data.View
    start: Signal
    cells: stream.Interface
    load: Planes
    done: Signal
    row: data.View
    tags: stream.Interface

    def __init__(self, geometry: Geometry, *, word_width: int, sparse: bool = False) -> None:
        self.geometry, self.word_width, self.sparse = geometry, word_width, sparse
        super().__init__(
            {
                "last_cell": In(geometry.position),
                "start": In(1),
                "cells": In(row_words(word_width)),
                "load": Out(geometry.load()),
                "done": Out(1),
                **({"row": In(ROW_TAG), "tags": Out(geometry.tags())} if sparse else {}),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = keep_hierarchy(Module())
        masked, sideband = self._accept(m)
        at = dict(zip(STAGES, delay_taps(m, sideband, "sideband", len(STAGES) - 1), strict=True))

        # The vertical stage. A memory hands each row's cells to the next row, with the vertical
        # candidates that leave it. A row may be one word long, so a read must see a write.
        cells, now = delay(m, masked, "masked_cells"), at["vertical"]
        m.submodules.row_above = row_above = memory.Memory(
            shape=2 * self.word_width, depth=2 ** len(sideband.index), init=[]
        )
        write = row_above.write_port()
        read = row_above.read_port(transparent_for=[write])
        m.d.comb += read.addr.eq(at["mask"].index)
        from_above = wire(m, Mux(now.first_row, 0, read.data), "from_above")
        above, arriving = from_above[: self.word_width], from_above[self.word_width :]
        above_left = left_neighbours(m, above, now, "above_left")
        cells_left = left_neighbours(m, cells, now, "cells_left")

        joined_down = wire(m, cells & cells_left, "joined_down")
        leaving = wire(m, joined_down & (arriving | (above ^ above_left)), "leaving_down")
        ends_at_corner = arriving & (cells ^ cells_left)
        free = ends_at_corner | Mux(now.last_row, 0, leaving)  # The map's edge is a flat wall.
        m.d.comb += [
            write.addr.eq(now.index),
            write.data.eq(Cat(cells, leaving)),
            write.en.eq(now.valid),
        ]

        # The horizontal stage.
        joined_right = delay(m, above & cells, "joined_right")
        one_on_left = delay(m, above_left ^ cells_left, "one_on_left")
        one_on_right = delay(m, above ^ cells, "one_on_right")
        live = self._live(m, joined_right, one_on_left, one_on_right, at["horizontal"])

        gather = partial(self._gather, m, at["horizontal"])
        m.d.comb += [
            self.load.joined_right.eq(gather(joined_right, "joined_right")),
            self.load.live.eq(gather(live, "live")),
            self.load.cells.eq(gather(delay(m, cells, "word_cells"), "cells")),
            self.load.free.eq(gather(delay(m, free, "free"), "free")),
        ]
        self._write_strips(m, at["horizontal"], delay(m, cells_left[0], "left_cell"))
        return m

    def _accept(self, m: Module) -> tuple[Value, data.View]:
        """The first two stages: a word's sideband now, and its cells a cycle later.

        The spare bits of a row's last word are cleared, and words of empty cells are made up to
        fill the row's last strip.
        """
        strip_bits, word_bits = exact_log2(self.geometry.lanes), exact_log2(self.word_width)
        last_x = self.last_cell.x
        last_of_strip = Cat(Const(1).replicate(strip_bits - word_bits), last_x[strip_bits:])
        raster = StoreRaster(m, self.geometry, start=self.start, last_index=last_of_strip)

        padding = Signal()
        last_real_word = raster.index == last_x[word_bits:]
        m.d.comb += self.cells.ready.eq(raster.running & ~padding)
        m.d.comb += raster.advance.eq(raster.running & (padding | self.cells.valid))
        with m.If(raster.advance):
            m.d.sync += padding.eq((padding | last_real_word) & ~raster.row_end)
        if self.sparse:
            tags = self.tags
            with m.If(~padding):  # A word of padding has no tag, so it keeps the row's.
                m.d.sync += [tags.p.index.eq(raster.y), tags.p.row.eq(self.row)]
            m.d.sync += tags.valid.eq(raster.advance)
            m.d.comb += raster.last_row.eq(Mux(padding, tags.p.row.last, self.row.last))
        else:
            m.d.comb += raster.last_row.eq(raster.y == self.last_cell.y)

        row_flags = ("row_start", "row_end", "first_row", "last_row")
        flags = ("valid", *row_flags, "strip_start", "strip_end")
        fields = {"index": len(raster.index), "address": self.geometry.address}
        sideband = Signal(data.StructLayout(fields | dict.fromkeys(flags, 1)))
        m.d.comb += [
            sideband.valid.eq(raster.advance),
            sideband.index.eq(raster.index),
            sideband.address.eq(raster.address),
            sideband.row_start.eq(raster.index == 0),
            sideband.row_end.eq(raster.row_end),
            sideband.first_row.eq(raster.y == 0),
            sideband.last_row.eq(raster.last_row),
            sideband.strip_start.eq(raster.word_in_strip == 0),
            sideband.strip_end.eq(raster.word_in_strip.all()),
        ]

        spare_bits = delay(m, bits_above(last_x, self.word_width), "spare_bits")
        accepted = delay(m, Mux(padding, 0, self.cells.payload), "accepted")
        return accepted & ~Mux(delay(m, last_real_word, "has_spare_bits"), spare_bits, 0), sideband

    def _live(
        self,
        m: Module,
        joined_right: Value,
        one_on_left: Value,
        one_on_right: Value,
        sideband: data.View,
    ) -> Value:
        """The ``live`` plane. A carry runs along each candidate from the corner where it begins."""
        from_last_word = Signal()
        arriving = ripple(m, one_on_left, joined_right, from_last_word)
        # A line that runs off the row's last strip has met the map's edge, which is a flat wall.
        into_next_word = arriving[-1] & ~sideband.row_end
        with m.If(sideband.valid):
            m.d.sync += from_last_word.eq(into_next_word)
        leaving = Cat(arriving[1:-1], into_next_word)
        return leaving | (arriving[:-1] & one_on_right)

    def _gather(self, m: Module, sideband: data.View, word: Value, name: str) -> Value:
        """A strip, into which each word of a plane is shifted."""
        strip = Signal(self.geometry.lanes, name=f"{name}_strip", reset_less=True)
        with m.If(sideband.valid):
            m.d.sync += strip.eq(Cat(strip[self.word_width :], word))
        return strip

    def _write_strips(self, m: Module, sideband: data.View, left_cell: Value) -> None:
        """Writes each strip after its last word."""
        m.d.sync += [
            self.load.valid.eq(sideband.valid & sideband.strip_end),
            self.load.address.eq(sideband.address),
            self.done.eq(sideband.valid & sideband.row_end & sideband.last_row),
        ]
        with m.If(sideband.valid & sideband.strip_start):
            m.d.sync += self.load.left_cell.eq(left_cell)


def left_neighbours(m: Module, cells: Value, sideband: data.View, name: str) -> Value:
    """The cell to the left of each. For bit 0 it is in the word before, or off the map."""
    previous = Signal(name=f"{name}_previous")
    with m.If(sideband.valid):
        m.d.sync += previous.eq(cells[-1])
    return wire(m, Cat(previous & ~sideband.row_start, cells[:-1]), name)
