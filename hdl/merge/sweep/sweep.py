"""The streaming merger: its stages, and how they are joined.

The *row pipeline* takes a word of cells a cycle, and finds the places where rectangles open and
close. The *event pipeline* takes those places one at a time, and makes rectangles of them::

    cells -> (RowFilter) -> Sequencer -> ChordFinder -> LookAhead -> Cutter -> Stacker
                           ^         |                                            |
                           +Interlock+                                         (Queue)
                                                                                  |
    rectangles <- Emitter <- (Register <- Splitter) <- Tops <- (Splitter) <-------+

The stages in brackets are there only if the parameters call for them.
"""

from typing import Any

from amaranth.hdl import EnableInserter, Module, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In

from gridsweep.hdl.common.buffers import Queue, Register
from gridsweep.hdl.merge.sweep.chord_finder import ChordFinder
from gridsweep.hdl.merge.sweep.cutter import Cutter
from gridsweep.hdl.merge.sweep.emitter import Emitter
from gridsweep.hdl.merge.sweep.events import CLOSINGS, EVENTS
from gridsweep.hdl.merge.sweep.guided_cutter import GuidedCutter
from gridsweep.hdl.merge.sweep.interlock import Interlock, Loop
from gridsweep.hdl.merge.sweep.look_ahead import LookAhead
from gridsweep.hdl.merge.sweep.row_filter import ROW_TAG, RowFilter, check_filter_width
from gridsweep.hdl.merge.sweep.row_stage import LEAD, RowStage
from gridsweep.hdl.merge.sweep.row_tags import RowTags
from gridsweep.hdl.merge.sweep.sequencer import Sequencer
from gridsweep.hdl.merge.sweep.splitter import Splitter
from gridsweep.hdl.merge.sweep.stacker import Stacker
from gridsweep.hdl.merge.sweep.tops import Tops
from gridsweep.hdl.ports import MAX_SIZE, MergingCore

RULE: dict[str, type[RowStage]] = {
    "chord_finder": ChordFinder,
    "look_ahead": LookAhead,
    "cutter": Cutter,
}
GUIDED_RULE: dict[str, type[RowStage]] = {"cutter": GuidedCutter}


class Sweep(MergingCore):
    """Merges a map in one pass from the top, giving each rectangle a few rows after it closes.

    It takes a word a cycle, and gives up to a rectangle a cycle. ``queue_depth`` words of events
    may wait between the two, so that busy rows overlap with quiet ones, and rectangles in
    ``banks`` neighbouring columns open in the same cycle. With ``filter_width``, a beat of
    ``cells`` has that many cells, and a repeated row, unless it is the last, costs only its beats.

    Members
    -------
    chords : In(word_width)
        Only if ``guided``, and read with each beat of ``cells``. Bit x is set where the top side
        of that cell is on a horizontal chord to draw. These take the place of the core's own rule.
    row : In(ROW_TAG)
        Only if ``sparse``, and read likewise. It is for ``Exact``, which filters the rows itself.
    """

    chords: Signal
    row: data.View

    def __init__(
        self,
        *,
        word_width: int,
        max_width: int,
        guided: bool = False,
        queue_depth: int = 0,
        banks: int = 1,
        filter_width: int = 0,
        sparse: bool = False,
    ) -> None:
        if word_width < 2 or word_width.bit_count() != 1:
            raise ValueError(f"word_width must be a power of two from 2 up, not {word_width}")
        if not 1 <= max_width <= MAX_SIZE:
            raise ValueError(f"max_width must be from 1 to {MAX_SIZE}, not {max_width}")
        if queue_depth < 0:
            raise ValueError(f"queue_depth must be 0 or more, not {queue_depth}")
        if not 1 <= banks <= word_width or banks.bit_count() != 1:
            raise ValueError(f"banks must be a power of two up to word_width, not {banks}")
        check_filter_width(filter_width, word_width)
        if filter_width and (guided or sparse):
            raise ValueError(f"filter_width must be 0 if guided or sparse, not {filter_width}")
        self.guided, self.queue_depth, self.banks = guided, queue_depth, banks
        self.filter_width, self.sparse = filter_width, sparse or bool(filter_width)
        self._rule = GUIDED_RULE if guided else RULE
        # The bottom row needs rows below it to push it through the rule, and one more to close it.
        self.padding_rows = sum(stage.row_delay for stage in self._rule.values()) + 1
        extra = {"chords": In(word_width)} if guided else {}
        extra |= {"row": In(ROW_TAG)} if sparse else {}
        super().__init__(
            word_width=word_width, max_width=max_width, beat_width=filter_width, extra=extra
        )

    def clocks(self, width: int, height: int) -> int:
        """A bound on the cycles from taking a job to giving its last beat, both included.

        It holds for any map of that size, if the source and the sink never wait.
        """
        scans = (height + self.padding_rows) * self._scan_cycles(width)
        first_row = -(-width // self.filter_width) + RowFilter.latency if self.filter_width else 0
        return first_row + scans + (height + 1) * self._event_cycles(width) + self.latency

    def row_cycles(self, width: int) -> tuple[int, int]:
        """``each, burst``: any k rows on end take at most ``k * each + burst`` cycles."""
        events = self._event_cycles(width)
        return self._scan_cycles(width) + events, width // 2 if events < width else 0

    @property
    def latency(self) -> int:
        """The cycles of a job that are no row's: to start it, and for its end to come through."""
        stages = [Tops, Emitter]
        stages += [Queue] if self.queue_depth else []
        stages += [Splitter] if self.word_width > self.banks else []
        stages += [Splitter, Register] if self.banks > 1 else []
        return Sequencer.job_cycles + self._row_latency + sum(stage.latency for stage in stages)

    @property
    def _row_latency(self) -> int:
        return sum(stage.latency for stage in (Sequencer, *self._rule.values(), Stacker))

    def _scan_cycles(self, width: int) -> int:
        """A row's words, and the longest pause after them."""
        longest_loop = max(stage.loop_cycles() for stage in self._rule.values())
        return width // self.word_width + 1 + longest_loop - 1

    def _event_cycles(self, width: int) -> int:
        """A cycle for each point, or on average for each closing and each group of banks.

        The datasheet shows that the rule closes at most (width + 1) / 2 rectangles to a boundary.
        """
        amortised = width // 2 + 1 + width // self.banks + 1
        return width if self.guided else min(width, amortised)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        stall, hold_input = Signal(), Signal()
        found = self._row_pipeline(m, stall, hold_input)

        if self.queue_depth:
            # The row pipeline never stalls. It is just given no more words when the queue fills,
            # and what is inside drains out: a word for each cycle, and then the end of the job.
            queue = Queue(found.p.shape(), depth=self.queue_depth, in_flight=self._row_latency + 1)
            m.submodules.queue = queue
            wiring.connect(m, found, queue.i)
            m.d.comb += hold_input.eq(queue.almost_full)
            events = queue.o
        else:
            # The whole row pipeline stands still until the next stage can take a word.
            events = stream.Signature(found.p.shape()).create()
            m.d.comb += [events.p.eq(found.p), events.valid.eq(found.valid)]
            m.d.comb += stall.eq(~events.ready)

        for name, stage in self._event_stages().items():
            m.submodules[name] = stage
            wiring.connect(m, events, stage.i)
            events = stage.o
        wiring.connect(m, events, wiring.flipped(self.rectangles))
        return m

    def _row_pipeline(self, m: Module, stall: Value, hold_input: Value) -> stream.Interface:
        """Jobs and cells to words of events. With ``stall`` set, none of its registers change."""
        sizes: dict[str, Any] = {"word_width": self.word_width, "max_width": self.max_width}
        rule = {
            name: LookAhead(**sizes, sparse=self.sparse) if stage is LookAhead else stage(**sizes)
            for name, stage in self._rule.items()
        }
        loops, row_delay = [], 0
        for stage in rule.values():
            loops.append(Loop(stage.loop_cycles(), row_delay))
            row_delay += stage.row_delay
        sequencer = Sequencer(
            **sizes, padding_rows=self.padding_rows, guided=self.guided, sparse=self.sparse
        )
        interlock = Interlock(**sizes, loops=loops)
        stacker = Stacker(**sizes, row_delay=row_delay, sparse=self.sparse)

        stages = {"sequencer": sequencer, "interlock": interlock, **rule, "stacker": stacker}
        if self.sparse:
            stages["row_tags"] = self._tag_rows(m, sequencer, rule.get("look_ahead"), stacker)
        for name, stage in stages.items():
            m.submodules[name] = stage if self.queue_depth else EnableInserter(~stall)(stage)

        rows = sequencer.o
        for stage in rule.values():
            wiring.connect(m, rows, stage.i)
            rows = stage.o
        wiring.connect(m, rows, stacker.i)
        m.d.comb += [
            interlock.i.sideband.eq(sequencer.o.sideband),
            interlock.i.cells.eq(sequencer.o.cells),
            sequencer.pause.eq(interlock.pause | hold_input),
        ]
        self._feed(m, sequencer, stall)
        return stacker.o

    def _feed(self, m: Module, sequencer: Sequencer, stall: Value) -> None:
        """Joins the core's inputs to the sequencer, through the filter if there is one."""
        cells, word = self.cells, self.cells.payload
        if self.filter_width:
            m.submodules.row_filter = row_filter = RowFilter(
                beat_width=self.filter_width, word_width=self.word_width, max_width=self.max_width
            )
            wiring.connect(m, wiring.flipped(self.cells), row_filter.cells)
            cells, word = row_filter.o, row_filter.o.p.cells
            m.d.comb += [
                row_filter.size.eq(sequencer.size),
                row_filter.start.eq(sequencer.start & ~stall),
                sequencer.row.eq(cells.p.row),
            ]
        elif self.sparse:
            m.d.comb += sequencer.row.eq(self.row)
        if self.guided:
            m.d.comb += sequencer.chords.eq(self.chords)

        m.d.comb += [sequencer.job.p.eq(self.job.p), sequencer.cells.p.eq(word)]
        for outer, inner in ((self.job, sequencer.job), (cells, sequencer.cells)):
            m.d.comb += [inner.valid.eq(outer.valid), outer.ready.eq(inner.ready & ~stall)]

    def _tag_rows(
        self, m: Module, sequencer: Sequencer, look_ahead: RowStage | None, stacker: Stacker
    ) -> RowTags:
        tags = RowTags(
            sequencer.o.sideband.shape(),
            look_ahead_cycle=LEAD + ChordFinder.latency,
            output_cycle=self._row_latency,
            row_delay=stacker.row_delay,
        )
        m.d.comb += [tags.sideband.eq(sequencer.o.sideband), tags.row.eq(sequencer.sent_row)]
        m.d.comb += stacker.y.eq(tags.y)
        if isinstance(look_ahead, LookAhead):
            m.d.comb += look_ahead.in_sight.eq(tags.in_sight)
        return tags

    def _event_stages(self) -> dict[str, Splitter | Tops | Register | Emitter]:
        """Words of events are narrowed to a point for each bank, and then to single points."""
        banks, max_width = self.banks, self.max_width
        stages = {}
        if self.word_width > banks:
            stages["word_splitter"] = Splitter(
                EVENTS, points=self.word_width, part_points=banks, max_width=max_width
            )
        stages["tops"] = Tops(banks=banks, max_width=max_width)
        if banks > 1:
            stages["bank_splitter"] = Splitter(
                CLOSINGS, points=banks, part_points=1, max_width=max_width
            )
            # The splitter ends with a search, and the emitter begins with a subtraction.
            stages["register"] = Register(CLOSINGS.layout(1, max_width))
        stages["emitter"] = Emitter(max_width=max_width)
        return stages
