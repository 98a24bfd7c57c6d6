"""The exact merger."""

from amaranth.hdl import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.utils import exact_log2

from gridsweep.hdl.exact.loader import Loader
from gridsweep.hdl.exact.matcher import Matcher
from gridsweep.hdl.exact.planes import Geometry
from gridsweep.hdl.exact.replay import Replay
from gridsweep.hdl.exact.store import Store
from gridsweep.hdl.merge.sweep import Sweep
from gridsweep.hdl.ports import MAP_SIZE, MAX_SIZE, MergingCore


class Exact(MergingCore):
    """Merges a map into the fewest rectangles.

    It stores the map, chooses a largest set of disjoint chords, and replays the map through a
    sweep that draws them. The search works on ``lanes`` grid points each clock. With
    ``single_port`` it never reads and writes the store on one clock, and runs at half the speed.
    """

    def __init__(
        self,
        *,
        max_width: int,
        max_height: int,
        word_width: int = 32,
        lanes: int = 128,
        single_port: bool = False,
    ) -> None:
        for name, size in (("max_width", max_width), ("max_height", max_height)):
            if not 1 <= size <= MAX_SIZE:
                raise ValueError(f"{name} must be from 1 to {MAX_SIZE}, not {size}")
        for name, size, least in (("word_width", word_width, 8), ("lanes", lanes, word_width)):
            if size < least or size.bit_count() != 1:
                raise ValueError(f"{name} must be a power of two from {least} up, not {size}")
        self.lanes, self.single_port = lanes, single_port
        super().__init__(word_width=word_width, max_width=max_width, max_height=max_height)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        geometry, word_width = (
            Geometry(self.max_width, self.max_height, self.lanes),
            self.word_width,
        )
        m.submodules.store = store = Store(geometry, single_port=self.single_port)
        m.submodules.loader = loader = Loader(geometry, word_width=word_width)
        m.submodules.matcher = matcher = Matcher(geometry, word_clocks=1 + self.single_port)
        m.submodules.replay = replay = Replay(geometry, word_width=word_width)
        m.submodules.sweep = sweep = Sweep(
            word_width=word_width, max_width=self.max_width, guided=True
        )

        size, corner = Signal(MAP_SIZE), Signal(geometry.corner)
        m.d.sync += [corner.x.eq(size.width - 1), corner.y.eq(size.height - 1)]
        m.d.comb += [loader.corner.eq(corner), replay.corner.eq(corner), sweep.job.p.eq(size)]
        m.d.comb += matcher.last.word.eq(corner.x[exact_log2(self.lanes) :])
        m.d.comb += matcher.last.y.eq(corner.y)

        wiring.connect(m, wiring.flipped(self.cells), loader.cells)
        wiring.connect(m, loader.load, store.load)
        wiring.connect(m, store.word, matcher.word)
        wiring.connect(m, matcher.update, store.update)
        wiring.connect(m, sweep.rectangles, wiring.flipped(self.rectangles))
        for name in replay.word.signature.members:
            m.d.comb += getattr(replay.word, name).eq(getattr(store.word, name))
        m.d.comb += [
            store.place.eq(Mux(replay.reading, replay.place.as_value(), matcher.place.as_value())),
            matcher.start.eq(loader.done),
            sweep.cells.p.eq(replay.o.p.cells),
            sweep.chords.eq(replay.o.p.chords),
            sweep.cells.valid.eq(replay.o.valid),
            replay.o.ready.eq(sweep.cells.ready),
        ]

        fits = Signal()
        width_fits = (size.width != 0) & (size.width <= self.max_width)
        m.d.sync += fits.eq(width_fits & (size.height != 0) & (size.height <= self.max_height))
        with m.FSM():
            with m.State("idle"):
                m.d.comb += self.job.ready.eq(1)
                m.d.sync += size.eq(self.job.p)
                with m.If(self.job.valid):
                    m.next = "measure"
            with m.State("measure"):
                m.next = "decide"
            with m.State("decide"):
                with m.If(fits):
                    m.d.comb += loader.start.eq(1)
                    m.next = "search"
                with m.Else():
                    m.d.sync += size.width.eq(0)  # So the sweep refuses it, in its turn.
                    m.next = "hand over"
            with m.State("search"), m.If(matcher.done):
                m.d.comb += replay.start.eq(1)
                m.next = "hand over"
            with m.State("hand over"):
                m.d.comb += sweep.job.valid.eq(1)
                with m.If(sweep.job.ready):
                    m.next = "replay"
            with m.State("replay"), m.If(~replay.reading):
                m.next = "idle"
        return m
