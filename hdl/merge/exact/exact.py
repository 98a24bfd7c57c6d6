# amaranth: UnusedElaboratable=no
"""The exact core: its parts, and the state machine that takes a map through them."""

from amaranth.hdl import Module, Mux, Signal
from amaranth.lib import data, wiring

from gridsweep.hdl.merge.exact.geometry import Geometry
from gridsweep.hdl.merge.exact.loader import Loader
from gridsweep.hdl.merge.exact.matcher import Matcher
from gridsweep.hdl.merge.exact.replay import Replay
from gridsweep.hdl.merge.exact.size_check import SizeCheck
from gridsweep.hdl.merge.exact.store import Store
from gridsweep.hdl.merge.sweep.row_filter import RowFilter, check_filter_width
from gridsweep.hdl.merge.sweep.sweep import Sweep
from gridsweep.hdl.ports import MAP_SIZE, MAX_SIZE, MergingCore


class Exact(MergingCore):
    """Merges a map into the fewest rectangles.

    It stores the map, chooses a largest set of disjoint chords, and replays the map through a
    sweep that draws them. Each cycle the search works on a strip of ``lanes`` grid points. With
    ``single_port`` it never reads and writes the store on one cycle, and runs at half the speed.
    ``banks`` and ``queue_depth`` are the sweep's. With ``filter_width``, a beat of ``cells`` has
    that many cells, and a repeated row, unless it is the last, is neither stored nor searched.

    The store is made for a map of ``max_width`` by ``max_height``. With ``max_side``, it also takes
    a map of any other shape that has no more strips, and no side longer than that. The attributes
    ``max_width`` and ``max_height`` are then the most that any map may have.

    The states are these.

    idle
        Waits for a job.
    measure
        Waits for the size check. A map that does not fit skips ``search``.
    search
        The loader fills the store, and then starts the matcher.
    start_sweep
        Gives the job to the sweep, which may still be busy with the map before.
    replay
        Waits until the store has been read back, and so is free for the next map.
    """

    def __init__(
        self,
        *,
        max_width: int,
        max_height: int,
        word_width: int = 32,
        lanes: int = 128,
        single_port: bool = False,
        max_side: int = 0,
        banks: int = 1,
        queue_depth: int = 0,
        filter_width: int = 0,
    ) -> None:
        for name, size in (("max_width", max_width), ("max_height", max_height)):
            if not 1 <= size <= MAX_SIZE:
                raise ValueError(f"{name} must be from 1 to {MAX_SIZE}, not {size}")
        for name, size, least in (("word_width", word_width, 8), ("lanes", lanes, word_width)):
            if size < least or size.bit_count() != 1:
                raise ValueError(f"{name} must be a power of two from {least} up, not {size}")
        if max_side and not (longer := max(max_width, max_height)) <= max_side <= MAX_SIZE:
            raise ValueError(f"max_side must be 0 or from {longer} to {MAX_SIZE}, not {max_side}")
        check_filter_width(filter_width, word_width)
        self.lanes, self.single_port, self.max_side = lanes, single_port, max_side
        self.filter_width = filter_width

        depth = -(-max_width // lanes) * max_height
        widest, tallest = max_side or max_width, min(max_side or max_height, depth)
        self._geometry = Geometry(widest, tallest, lanes=lanes, depth=depth)
        self._sweep = Sweep(  # Made here, so that it checks its parameters here.
            word_width=word_width,
            max_width=widest,
            guided=True,
            banks=banks,
            queue_depth=queue_depth,
            sparse=bool(filter_width),
        )
        super().__init__(
            word_width=word_width, max_width=widest, max_height=tallest, beat_width=filter_width
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        geometry, word_width, sparse = self._geometry, self.word_width, bool(self.filter_width)
        strip_cycles = 2 if self.single_port else 1  # One port needs a cycle to read, one to write.
        m.submodules.size_check = size_check = SizeCheck(geometry)
        m.submodules.store = store = Store(geometry, single_port=self.single_port)
        m.submodules.loader = loader = Loader(geometry, word_width=word_width, sparse=sparse)
        m.submodules.matcher = matcher = Matcher(geometry, strip_cycles=strip_cycles)
        m.submodules.replay = replay = Replay(geometry, word_width=word_width, sparse=sparse)
        m.submodules.sweep = sweep = self._sweep

        size = Signal(MAP_SIZE)
        m.d.comb += [
            size_check.size.eq(size),
            loader.last_cell.eq(size_check.last_cell),
            replay.last_cell.eq(size_check.last_cell),
            matcher.last_strip.eq(size_check.last_strip),
            sweep.job.p.eq(size),
        ]

        if sparse:
            self._filter_rows(m, size, size_check, loader, replay)
        else:
            wiring.connect(m, wiring.flipped(self.cells), loader.cells)
        wiring.connect(m, loader.load, store.load)
        wiring.connect(m, store.strip, matcher.strip)
        wiring.connect(m, matcher.update, store.update)
        wiring.connect(m, sweep.rectangles, wiring.flipped(self.rectangles))
        m.d.comb += [
            replay.strip.cells.eq(store.strip.cells),
            replay.strip.joined_right.eq(store.strip.joined_right),
            replay.strip.live.eq(store.strip.live),
            store.address.eq(Mux(replay.reading, replay.address, matcher.address)),
            matcher.start.eq(loader.done),
            sweep.cells.p.eq(replay.o.p.cells),
            sweep.chords.eq(replay.o.p.chords),
            sweep.cells.valid.eq(replay.o.valid),
            replay.o.ready.eq(sweep.cells.ready),
        ]

        timer = Signal(range(size_check.latency + 1))
        m.d.sync += timer.eq(timer - 1)
        with m.FSM():
            with m.State("idle"):
                m.d.comb += self.job.ready.eq(1)
                m.d.sync += [size.eq(self.job.p), timer.eq(size_check.latency)]
                with m.If(self.job.valid):
                    m.next = "measure"
            with m.State("measure"), m.If(timer == 0):
                with m.If(size_check.fits):
                    m.d.comb += loader.start.eq(1)
                    m.next = "search"
                with m.Else():
                    m.d.sync += size.width.eq(0)  # So the sweep refuses it, in its turn.
                    m.next = "start_sweep"
            with m.State("search"), m.If(matcher.done):
                m.d.comb += replay.start.eq(1)
                m.next = "start_sweep"
            with m.State("start_sweep"):
                m.d.comb += sweep.job.valid.eq(1)
                with m.If(sweep.job.ready):
                    m.next = "replay"
            with m.State("replay"), m.If(~replay.reading):
                m.next = "idle"
        return m

    def _filter_rows(
        self, m: Module, size: data.View, size_check: SizeCheck, loader: Loader, replay: Replay
    ) -> None:
        """Makes the store hold a sparse map, and hands each row's tag on to the sweep."""
        m.submodules.row_filter = row_filter = RowFilter(
            beat_width=self.filter_width, word_width=self.word_width, max_width=self.max_width
        )
        wiring.connect(m, wiring.flipped(self.cells), row_filter.cells)
        wiring.connect(m, loader.tags, replay.tags)

        # This takes the place of the size check's height. It is first the whole height, so that
        # whether a map fits does not depend on its cells. Then it counts the rows that are stored,
        # so that ``last_cell`` and ``last_strip`` are the sparse map's by ``loader.done``.
        height = Signal.like(size.height)
        with m.If(self.job.ready):
            m.d.sync += height.eq(self.job.p.height)
        with m.Elif(loader.tags.valid):
            m.d.sync += height.eq(loader.tags.p.index + 1)

        m.d.comb += [
            size_check.size.height.eq(height),
            row_filter.size.eq(size),
            row_filter.start.eq(loader.start),
            loader.cells.p.eq(row_filter.o.p.cells),
            loader.row.eq(row_filter.o.p.row),
            loader.cells.valid.eq(row_filter.o.valid),
            row_filter.o.ready.eq(loader.cells.ready),
            self._sweep.row.eq(replay.o.p.row),
        ]
