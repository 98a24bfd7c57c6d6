"""A core's place behind the link: it feeds the core, times it, and reports what comes out."""

from amaranth.hdl import Cat, DomainRenamer, EnableInserter, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.cdc import FFSynchronizer

from gridsweep.hdl.link.feeder import Feeder
from gridsweep.hdl.link.handover import Handover
from gridsweep.hdl.link.layouts import WORKER, record
from gridsweep.hdl.link.stopwatch import Stopwatch
from gridsweep.hdl.ports import CountingCore, MergingCore
from gridsweep.protocol import BOUND_BITS, HEARTBEAT_BITS, VALUE_BITS, Tag


class Bay(wiring.Component):
    """A ``WORKER`` in the ``sync`` domain that runs one job on a core in the ``core`` domain.

    A core that reads a map is frozen whenever the link is not ready for it. It sees a source and
    a sink that never wait, so the clocks that it runs for are the clocks that it needs.
    """

    start: Signal
    header: data.View
    request: stream.Interface
    records: stream.Interface

    def __init__(self, core: CountingCore | MergingCore, *, clock_bits: int) -> None:
        self.core = core
        self.clock_bits = clock_bits
        self.merges = isinstance(core, MergingCore)
        self.output = core.rectangles if isinstance(core, MergingCore) else core.result
        self.cells: stream.Interface | None = getattr(core, "cells", None)
        super().__init__(dict(WORKER.members))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        running = Signal(init=self.cells is None)
        paced = self.core if self.cells is None else EnableInserter(running)(self.core)
        m.submodules.core = DomainRenamer("core")(paced)

        beats = Handover(self.output.payload.shape(), i_domain="core", o_domain="sync")
        m.submodules.beats = beats
        accepted = self._offer_job(m, running)
        self._catch_output(m, running, beats.i)
        if self.cells is not None:
            self._feed(m, running, self.cells, output_waiting=beats.i.valid)
        clocks, progress = self._time(m, running, accepted)
        self._report(m, beats.o, progress, clocks)
        return m

    def _offer_job(self, m: Module, running: Signal) -> Value:
        """The header is still by the time ``start`` has crossed, so the core reads it directly."""
        header, job = self.header, self.core.job
        fields = {
            "down": header.rows,
            "right": header.columns,
            "height": header.rows,
            "width": header.columns,
            "sliced": header.flags[0],
            "mapped": header.flags[0],
            "high": header.options[:BOUND_BITS],
            "low": header.options[BOUND_BITS:],
            "modulus": header.options,
        }
        m.d.comb += [job.p[name].eq(fields[name]) for name, _ in job.payload.shape()]

        started, offered = Signal(), Signal()
        m.submodules.start = FFSynchronizer(self.start, started, o_domain="core")
        accepted = running & job.valid & job.ready
        m.d.core += [offered.eq(started), job.valid.eq(started & ~offered | job.valid & ~accepted)]
        return accepted

    def _catch_output(self, m: Module, running: Signal, beats: stream.Interface) -> None:
        m.d.core += beats.valid.eq(running & self.output.valid | beats.valid & ~beats.ready)
        if self.merges:
            m.d.comb += self.output.ready.eq(1)
            with m.If(running):
                m.d.core += beats.payload.eq(self.output.payload)
        else:  # A count is never taken, so the core itself holds it.
            m.d.comb += beats.payload.eq(self.output.payload)

    def _feed(
        self, m: Module, running: Signal, cells: stream.Interface, *, output_waiting: Value
    ) -> None:
        m.submodules.feeder = feeder = Feeder(word_width=len(cells.payload))
        m.submodules.words = words = Handover(len(cells.payload), i_domain="sync", o_domain="core")
        wiring.connect(m, wiring.flipped(self.request), feeder.i)
        wiring.connect(m, feeder.o, words.i)

        # A merge gives its size in cells; a count gives it in steps, which are one fewer.
        rows, columns = self.header.rows, self.header.columns
        m.d.comb += feeder.last_row.eq(rows - self.merges)
        m.d.comb += feeder.last_column.eq(columns - self.merges)
        no_map = (rows == 0) | (columns == 0) if self.merges else ~self.header.flags[0]
        exhausted, exhausted_seen = Signal(), Signal()
        m.d.sync += exhausted.eq(self.start & no_map | feeder.exhausted)
        m.submodules.exhausted = FFSynchronizer(exhausted, exhausted_seen, o_domain="core")

        m.d.comb += [cells.payload.eq(words.o.payload), cells.valid.eq(words.o.valid)]
        m.d.comb += words.o.ready.eq(running & cells.ready)
        link_is_ready = (cells.valid | exhausted_seen) & ~output_waiting
        link_is_needed = running & (cells.valid & cells.ready | self.output.valid)
        m.d.core += running.eq(link_is_ready & ~link_is_needed)

    def _time(self, m: Module, running: Signal, accepted: Value) -> tuple[Signal, stream.Interface]:
        stopwatch = Stopwatch(width=self.clock_bits)
        m.submodules.stopwatch = DomainRenamer("core")(stopwatch)
        busy = Signal()
        finished = running & self.output.valid & (self.output.p.last if self.merges else 1)
        m.d.core += busy.eq((accepted | busy) & ~finished)
        m.d.core += stopwatch.tick.eq(accepted | running & busy)

        has_heartbeat = self.clock_bits >= HEARTBEAT_BITS  # Else no job is long enough for one.
        reporter = self.core if isinstance(self.core, CountingCore) and has_heartbeat else None
        progress = reporter.progress if reporter else Cat()
        m.submodules.reports = reports = Handover(len(progress), i_domain="core", o_domain="sync")
        m.d.core += reports.i.valid.eq((stopwatch.heartbeat | reports.i.valid) & ~reports.i.ready)
        with m.If(~reports.i.valid):
            m.d.core += reports.i.payload.eq(progress)
        return stopwatch.clocks, reports.o

    def _report(
        self, m: Module, beats: stream.Interface, progress: stream.Interface, clocks: Signal
    ) -> None:
        records = self.records
        count = Cat() if self.merges else beats.p.count
        digits = [count[at : at + VALUE_BITS] for at in range(0, len(count), VALUE_BITS)]

        def send(payload: Value, *, then: str, taking: stream.Interface | None = None) -> None:
            m.d.comb += [records.valid.eq(1), records.payload.eq(payload)]
            with m.If(records.ready):
                m.next = then
                if taking is not None:
                    m.d.comb += taking.ready.eq(1)

        with m.FSM():
            with m.State("wait"):
                with m.If(beats.valid):
                    if self.merges:
                        with m.If(beats.p.last):
                            m.next = "end"
                        with m.Else():
                            m.next = "rectangle"
                    else:
                        m.next = "digit 0"
                with m.Elif(progress.valid):
                    m.next = "progress"
            with m.State("progress"):
                send(record(Tag.PROGRESS, progress.payload), then="wait", taking=progress)
            if self.merges:
                with m.State("rectangle"):
                    send(Cat(beats.p[field] for field in "xywh"), then="wait", taking=beats)
            for index, digit in enumerate(digits):
                with m.State(f"digit {index}"):
                    following = f"digit {index + 1}" if index + 1 < len(digits) else "end"
                    send(record(Tag.DIGIT, digit), then=following)
            with m.State("end"):
                refused = beats.p.refused if self.merges else beats.p.overflow
                send(
                    Mux(refused, record(Tag.REFUSED, clocks), record(Tag.DONE, clocks)), then="end"
                )
