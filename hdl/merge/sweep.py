"""The streaming merger."""

from itertools import pairwise

from amaranth.hdl import EnableInserter, Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In

from gridsweep.hdl.merge.buffers import Queue, Register
from gridsweep.hdl.merge.cutter import Cutter, GuidedCutter
from gridsweep.hdl.merge.emitter import Emitter
from gridsweep.hdl.merge.events import Splitter, events_layout
from gridsweep.hdl.merge.framer import Framer
from gridsweep.hdl.merge.look_ahead import ChordFinder, LookAhead
from gridsweep.hdl.merge.pacer import Pacer
from gridsweep.hdl.merge.pipeline import apart
from gridsweep.hdl.merge.stacker import Stacker
from gridsweep.hdl.merge.tops import Tops
from gridsweep.hdl.ports import MAX_SIZE, MergingCore

IN_FLIGHT = 9
"""The most words of events that the row pipeline gives after the framer is paused."""


class Sweep(MergingCore):
    """Merges a map in one pass from the top, giving each rectangle a few rows after it closes.

    It takes a word a clock, and gives up to a rectangle a clock. ``queue_depth`` words of events
    may wait between the two, so that busy rows overlap with quiet ones, and rectangles in
    ``banks`` neighbouring columns open in the same clock.

    Members
    -------
    chords : In(word_width)
        Only if ``guided``, and read with each beat of ``cells``. Bit x is set where the top edge
        of that cell is on a horizontal chord to draw. These take the place of the core's own rule.
    """

    chords: Signal

    def __init__(
        self,
        *,
        word_width: int,
        max_width: int,
        guided: bool = False,
        queue_depth: int = 0,
        banks: int = 1,
    ) -> None:
        if word_width < 2 or word_width.bit_count() != 1:
            raise ValueError(f"word_width must be a power of two from 2 up, not {word_width}")
        if not 1 <= max_width <= MAX_SIZE:
            raise ValueError(f"max_width must be from 1 to {MAX_SIZE}, not {max_width}")
        if queue_depth < 0:
            raise ValueError(f"queue_depth must be 0 or more, not {queue_depth}")
        if not 1 <= banks <= word_width or banks.bit_count() != 1:
            raise ValueError(f"banks must be a power of two up to word_width, not {banks}")
        self.guided, self.queue_depth, self.banks = guided, queue_depth, banks
        extra = {"chords": In(word_width)} if guided else None
        super().__init__(word_width=word_width, max_width=max_width, extra=extra)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        width, banks, max_width = self.word_width, self.banks, self.max_width
        stages = {}
        if width > banks:
            stages["parts"] = Splitter(
                width=width, part=banks, max_width=max_width, with_tops=False
            )
        stages["tops"] = Tops(banks=banks, max_width=max_width)
        if banks > 1:
            stages["points"] = Splitter(width=banks, part=1, max_width=max_width, with_tops=True)
            stages["edges"] = Register(events_layout(1, max_width, with_tops=True))
        stages["emitter"] = Emitter(max_width=max_width)

        events = self.row_pipeline(m)
        for name, stage in stages.items():
            m.submodules[name] = stage
            wiring.connect(m, events, stage.i)
            events = stage.o
        wiring.connect(m, events, wiring.flipped(self.rectangles))
        return m

    def row_pipeline(self, m: Module) -> stream.Interface:
        """Jobs and cells to words of events. Without a queue, it stands still while one waits."""
        advance, full = Signal(), Signal()
        sizes = {"word_width": self.word_width, "max_width": self.max_width}
        rule = [GuidedCutter] if self.guided else [ChordFinder, LookAhead, Cutter]
        lag = sum(stage.lag for stage in rule)
        framer = Framer(**sizes, lag=lag, guided=self.guided)
        pacer = Pacer(**sizes, delay=max(1, lag - 1))
        stages = [framer, *(stage(**sizes) for stage in rule), Stacker(**sizes, lag=lag)]

        head, rows = apart(m, "head"), apart(m, "rows")
        for stage in [pacer, *stages]:
            parent = head if stage in (pacer, framer) else rows
            parent.submodules[type(stage).__name__.lower()] = EnableInserter(advance)(stage)
        for source, sink in pairwise(stages):
            wiring.connect(m, source.o, sink.i)
        m.d.comb += [pacer.i.slot.eq(framer.o.slot), pacer.i.cells.eq(framer.o.cells)]
        m.d.comb += framer.pause.eq(pacer.pause | full)
        for outer, inner in ((self.job, framer.job), (self.cells, framer.cells)):
            m.d.comb += [inner.p.eq(outer.p), inner.valid.eq(outer.valid)]
            m.d.comb += outer.ready.eq(inner.ready & advance)
        if self.guided:
            m.d.comb += framer.chords.eq(self.chords)

        found = stages[-1].o
        if self.queue_depth:
            m.submodules.queue = queue = Queue(
                found.p.shape(), depth=self.queue_depth, slack=IN_FLIGHT
            )
            wiring.connect(m, found, queue.i)
            m.d.comb += [advance.eq(1), full.eq(queue.full)]
            return queue.o
        events = stream.Signature(found.p.shape()).create()
        m.d.comb += [events.p.eq(found.p), events.valid.eq(found.valid), advance.eq(events.ready)]
        return events
