"""The streaming merger."""

from itertools import pairwise

from amaranth.hdl import EnableInserter, Module, Signal
from amaranth.lib import fifo, stream, wiring
from amaranth.lib.wiring import In

from gridsweep.hdl.merge.cutter import Cutter, GuidedCutter
from gridsweep.hdl.merge.emitter import Emitter
from gridsweep.hdl.merge.events import Splitter
from gridsweep.hdl.merge.framer import Framer
from gridsweep.hdl.merge.look_ahead import ChordFinder, LookAhead
from gridsweep.hdl.merge.pacer import Pacer
from gridsweep.hdl.merge.stacker import Stacker
from gridsweep.hdl.ports import MAX_SIZE, MergingCore


class Sweep(MergingCore):
    """Merges a map in one pass from the top, giving each rectangle a few rows after it closes.

    It takes a word a clock, and gives up to a rectangle a clock. ``queue_depth`` words of events
    may wait between the two, so that busy rows overlap with quiet ones.

    Members
    -------
    chords : In(word_width)
        Only if ``guided``, and read with each beat of ``cells``. Bit x is set where the top edge
        of that cell is on a horizontal chord to draw. These take the place of the core's own rule.
    """

    chords: Signal

    def __init__(
        self, *, word_width: int, max_width: int, guided: bool = False, queue_depth: int = 0
    ) -> None:
        if word_width < 2 or word_width.bit_count() != 1:
            raise ValueError(f"word_width must be a power of two from 2 up, not {word_width}")
        if not 1 <= max_width <= MAX_SIZE:
            raise ValueError(f"max_width must be from 1 to {MAX_SIZE}, not {max_width}")
        if queue_depth != 0 and queue_depth < 4:
            raise ValueError(f"queue_depth must be 0 or at least 4, not {queue_depth}")
        self.guided, self.queue_depth = guided, queue_depth
        extra = {"chords": In(word_width)} if guided else None
        super().__init__(word_width=word_width, max_width=max_width, extra=extra)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        advance = Signal()
        events = self.row_pipeline(m, advance)
        events = self.queue(m, events, advance)

        widths = [self.word_width]
        while widths[-1] > 1:
            widths.append(max(8, widths[-1] // 8) if widths[-1] > 16 else 1)
        for width, part in pairwise(widths):
            splitter = Splitter(width=width, part=part, max_width=self.max_width)
            m.submodules[f"split_{width}"] = splitter
            wiring.connect(m, events, splitter.i)
            events = splitter.o

        m.submodules.emitter = emitter = Emitter(max_width=self.max_width)
        wiring.connect(m, events, emitter.i)
        wiring.connect(m, emitter.o, wiring.flipped(self.rectangles))
        return m

    def row_pipeline(self, m: Module, advance: Signal) -> stream.Interface:
        """Jobs and cells to words of events. All of it stands still without ``advance``."""
        sizes = {"word_width": self.word_width, "max_width": self.max_width}
        rule = [GuidedCutter] if self.guided else [ChordFinder, LookAhead, Cutter]
        lag = sum(stage.lag for stage in rule)
        framer = Framer(**sizes, lag=lag, guided=self.guided)
        pacer = Pacer(**sizes, delay=max(1, lag - 1))
        stages = [framer, *(stage(**sizes) for stage in rule), Stacker(**sizes, lag=lag)]

        for stage in [pacer, *stages]:
            m.submodules[type(stage).__name__.lower()] = EnableInserter(advance)(stage)
        for source, sink in pairwise(stages):
            wiring.connect(m, source.o, sink.i)
        m.d.comb += [pacer.i.slot.eq(framer.o.slot), pacer.i.cells.eq(framer.o.cells)]
        m.d.comb += [pacer.row_ends.eq(framer.row_ends), framer.pause.eq(pacer.pause)]
        for outer, inner in ((self.job, framer.job), (self.cells, framer.cells)):
            m.d.comb += [inner.p.eq(outer.p), inner.valid.eq(outer.valid)]
            m.d.comb += outer.ready.eq(inner.ready & advance)
        if self.guided:
            m.d.comb += framer.chords.eq(self.chords)
        return stages[-1].o

    def queue(self, m: Module, events: stream.Interface, advance: Signal) -> stream.Interface:
        """Drives ``advance``, and gives the events as a stream that can be stalled."""
        queued = stream.Signature(events.p.shape()).create()
        if not self.queue_depth:
            m.d.comb += [queued.p.eq(events.p), queued.valid.eq(events.valid)]
            m.d.comb += advance.eq(queued.ready | ~queued.valid)
            return queued

        width = len(events.p.as_value())
        m.submodules.queue = queue = fifo.SyncFIFOBuffered(width=width, depth=self.queue_depth)
        m.d.comb += [queue.w_data.eq(events.p), queue.w_en.eq(events.valid & advance)]
        # Stopping a word early lets ``advance``, which reaches everywhere, come from a register.
        m.d.sync += advance.eq(queue.w_level < self.queue_depth - 1)
        # Block RAM is slow to read, so nothing but a register follows it.
        head = Signal(width, reset_less=True)
        m.d.comb += [queued.p.eq(head), queue.r_en.eq(queued.ready | ~queued.valid)]
        with m.If(queue.r_en):
            m.d.sync += [head.eq(queue.r_data), queued.valid.eq(queue.r_rdy)]
        return queued
