"""The optional input stage of both merging cores, which drops each row that equals the one above.

No corner lies between two equal rows, so no cut starts or ends there, and no rectangle does. A core
can thus work on the other rows alone, which make a *sparse* map, if it knows where each belongs.
"""

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, memory, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2, exact_log2

from gridsweep.hdl.common.bits import bits_above
from gridsweep.hdl.common.buffers import Queue
from gridsweep.hdl.common.ram import Ram
from gridsweep.hdl.common.raster import Raster
from gridsweep.hdl.common.signals import delay, delay_taps, wire
from gridsweep.hdl.common.synthesis import keep_hierarchy
from gridsweep.hdl.merge.sweep.look_ahead import ROWS_AHEAD
from gridsweep.hdl.ports import MAP_SIZE, SIZE_BITS, row_words

ROW_TAG = data.StructLayout(
    {
        "y": SIZE_BITS,
        "gap": range(ROWS_AHEAD + 1),  # The rows dropped just above it, saturating at ROWS_AHEAD.
        "last": 1,  # It is the map's bottom row, which is never dropped.
    }
)
"""Where a row of a sparse map belongs."""

MOST_FILTER_WIDTH = 256
STAGES = ("accept", "recall", "compare", "store")
"""A beat spends a cycle in each."""
GROUP_CELLS = 16
"""The cells that are compared into one flip-flop."""
FETCH_CYCLES = 2
"""To read the buffer, and a register after it, since block RAM is slow."""
UNSEEN_BEATS = len(STAGES) + 1
"""The beats that ``has_room`` may not know of: those in the stages, and one as it is a register."""


def check_filter_width(filter_width: int, word_width: int) -> None:
    in_range = word_width <= filter_width <= MOST_FILTER_WIDTH
    if filter_width and not (in_range and filter_width.bit_count() == 1):
        raise ValueError(
            f"filter_width must be 0, or a power of two from word_width ({word_width}) "
            f"to {MOST_FILTER_WIDTH}, not {filter_width}"
        )


class RowFilter(wiring.Component):
    """Takes a beat on each cycle, and gives the rows that differ, a word on each cycle.

    Whether a row differs is known only at its end. So every row is written to a ring buffer of
    ``depth`` beats or more, and is then either *committed*, which shows it to the reader, or left
    to be written over. The buffer also lets repeated rows go by while the core is busy.

    Members
    -------
    size : In({width, height})
        Steady from the cycle before ``start`` until the last word has been taken.
    start : In(1)
    cells : In(stream of ``beat_width`` cells)
    o : Out(stream of {cells, row})
        Words of ``word_width`` cells, each with its row's ``ROW_TAG``.
    """

    latency = len(STAGES) + FETCH_CYCLES + Queue.latency
    """From a row's last beat to its first word."""

    size: data.View
    start: Signal
    cells: stream.Interface
    o: stream.Interface

    def __init__(
        self, *, beat_width: int, word_width: int, max_width: int, depth: int = 512
    ) -> None:
        self.beat_width, self.word_width = beat_width, word_width
        self.row_beats = -(-max_width // beat_width)
        self.depth = 2 ** ceil_log2(max(depth, 2 * self.row_beats + UNSEEN_BEATS))
        super().__init__(
            {
                "size": In(MAP_SIZE),
                "start": In(1),
                "cells": In(row_words(beat_width)),
                "o": Out(stream.Signature(tagged(word_width))),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = keep_hierarchy(Module())
        x_bits = exact_log2(self.beat_width) + max(1, ceil_log2(self.row_beats))
        last_x = delay(m, (self.size.width - 1)[:x_bits], "last_x")
        buffer = Ram(m, "buffer", width=tagged(self.beat_width).size, depth=self.depth)
        written, committed, read = (
            Signal(range(self.depth), name=name) for name in ("written", "committed", "read")
        )
        has_room = Signal()
        m.d.sync += has_room.eq((written - read)[: len(read)] < self.depth - UNSEEN_BEATS)

        at = self._accept(m, last_x, has_room)
        cells, differs = self._compare(m, last_x, at)

        now, beat = at["store"], Signal(tagged(self.beat_width))
        changed = Signal(reset_less=True)  # An earlier beat of this row differed.
        gap = Signal.like(beat.row.gap)
        m.d.comb += [beat.cells.eq(cells), beat.row.y.eq(now.y), beat.row.gap.eq(gap)]
        m.d.comb += beat.row.last.eq(now.last_row)
        buffer.write(written, beat, enable=now.valid)
        with m.If(self.start):
            m.d.sync += changed.eq(1)  # Keep the first row, even if the last map ended with it.
        with m.If(now.valid):
            m.d.sync += [written.eq(written + 1), changed.eq((changed | differs) & ~now.row_end)]
            with m.If(now.row_end & (changed | differs | now.last_row)):
                m.d.sync += [committed.eq(written + 1), gap.eq(0)]
            with m.Elif(now.row_end):
                m.d.sync += [written.eq(committed), gap.eq(gap + (gap != ROWS_AHEAD))]

        self._give(m, last_x, buffer, read, waiting=read != committed)
        return m

    def _accept(self, m: Module, last_x: Value, has_room: Value) -> dict[str, data.View]:
        """Takes the map's beats, and returns the sideband of the one in each stage."""
        last_index = last_x[exact_log2(self.beat_width) :]
        raster = Raster(m, start=self.start, last_index=last_index, y_bits=SIZE_BITS)
        flags = dict.fromkeys(("valid", "row_end", "last_row"), 1)
        sideband = Signal(data.StructLayout({"index": len(last_index), "y": SIZE_BITS, **flags}))
        m.d.comb += [
            self.cells.ready.eq(raster.running & has_room),
            raster.advance.eq(self.cells.valid & self.cells.ready),
            raster.last_row.eq(raster.y == delay(m, (self.size.height - 1)[:SIZE_BITS], "last_y")),
            sideband.valid.eq(raster.advance),
            sideband.index.eq(raster.index),
            sideband.y.eq(raster.y),
            sideband.row_end.eq(raster.row_end),
            sideband.last_row.eq(raster.last_row),
        ]
        return dict(zip(STAGES, delay_taps(m, sideband, "sideband", len(STAGES) - 1), strict=True))

    def _compare(self, m: Module, last_x: Value, at: dict[str, data.View]) -> tuple[Value, Value]:
        """The beat that is to be stored, and whether it differs from the one above it."""
        now, width = at["recall"], self.beat_width
        accepted = delay(m, self.cells.payload, "accepted")
        # One port reads the old beat as the other writes the new, which ``Ram`` does not promise.
        row_above = memory.Memory(shape=width, depth=2 ** len(now.index), init=[])
        m.submodules.row_above = row_above
        write, read = row_above.write_port(), row_above.read_port()
        m.d.comb += [write.addr.eq(now.index), write.data.eq(accepted), write.en.eq(now.valid)]
        m.d.comb += read.addr.eq(now.index)
        spare = delay(m, Mux(now.row_end, bits_above(last_x, width), 0), "spare")

        compared = delay(m, accepted, "compared")
        unequal = wire(m, (compared ^ read.data) & ~spare, "unequal")
        groups = Cat(unequal[x : x + GROUP_CELLS].any() for x in range(0, width, GROUP_CELLS))
        return delay(m, compared, "stored"), delay(m, groups, "groups_differ").any()

    def _give(self, m: Module, last_x: Value, buffer: Ram, read: Signal, *, waiting: Value) -> None:
        """Reads a beat once for each of its words, so nothing as wide as a beat has to stall."""
        queue = Queue(tagged(self.word_width), depth=2 * Queue.latency, in_flight=FETCH_CYCLES)
        m.submodules.queue = queue
        last_index = last_x[exact_log2(self.word_width) :]
        index = Signal(len(last_index))
        row_end, in_beat = (
            index == last_index,
            index[: exact_log2(self.beat_width // self.word_width)],
        )
        fetches = wire(m, waiting & ~queue.almost_full, "fetches")
        with m.If(fetches):
            m.d.sync += index.eq(Mux(row_end, 0, index + 1))
            with m.If(row_end | in_beat.all()):
                m.d.sync += read.eq(read + 1)

        fetching = Signal(FETCH_CYCLES)  # A 1 moves along it beside each read.
        m.d.sync += fetching.eq(Cat(fetches, fetching))
        beat = tagged(self.beat_width)(delay(m, buffer.read(read), "fetched", FETCH_CYCLES - 1))
        chosen = delay(m, in_beat, "chosen", FETCH_CYCLES)
        m.d.comb += [
            queue.i.valid.eq(fetching[-1]),
            queue.i.p.cells.eq(beat.cells.word_select(chosen, self.word_width)),
            queue.i.p.row.eq(beat.row),
        ]
        wiring.connect(m, queue.o, wiring.flipped(self.o))


def tagged(width: int) -> data.StructLayout:
    return data.StructLayout({"cells": width, "row": ROW_TAG})
