"""The protocol's job layer: read a header, start its worker, and send the records back."""

from collections.abc import Mapping

from amaranth.hdl import Module, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from gridsweep import protocol
from gridsweep.hdl.link.bay import Bay
from gridsweep.hdl.link.identity import Identity
from gridsweep.hdl.link.layouts import JOB_HEADER, RECORD, record
from gridsweep.protocol import Command, Tag


class Dispatcher(wiring.Component):
    """Runs one job after each reset. A command with no worker is refused.

    Members
    -------
    timing : Out(1)
        The byte on ``reply`` belongs to a record about time, not to the answer.
    finished : Out(1)
        The last record has gone.
    """

    request: stream.Interface
    reply: stream.Interface
    timing: Signal
    finished: Signal

    def __init__(self, workers: Mapping[Command, Bay | Identity]) -> None:
        self.workers = workers
        super().__init__(
            {
                "request": In(stream.Signature(8)),
                "reply": Out(stream.Signature(8)),
                "timing": Out(1),
                "finished": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        header_bytes = protocol.size_of(protocol.JOB_HEADER)
        header = Signal(JOB_HEADER, reset_less=True)
        bytes_read = Signal(range(header_bytes + 1))
        started = bytes_read == header_bytes
        with m.If(~started):
            m.d.comb += self.request.ready.eq(1)
            with m.If(self.request.valid):
                m.d.sync += bytes_read.eq(bytes_read + 1)
                for index in range(header_bytes):
                    with m.If(bytes_read == index):
                        m.d.sync += (
                            Value.cast(header).word_select(index, 8).eq(self.request.payload)
                        )

        records = stream.Signature(RECORD).create()
        m.d.comb += [records.valid.eq(started), records.payload.eq(record(Tag.REFUSED, 0))]
        for command, worker in self.workers.items():
            m.submodules[command.name.lower()] = worker
            chosen = started & (header.command == command)
            m.d.sync += worker.start.eq(chosen)
            m.d.comb += [worker.header.eq(header), worker.request.payload.eq(self.request.payload)]
            with m.If(header.command == command):
                m.d.comb += records.valid.eq(worker.records.valid)
                m.d.comb += records.payload.eq(worker.records.payload)
            with m.If(worker.start):
                m.d.comb += worker.records.ready.eq(records.ready)
                m.d.comb += worker.request.valid.eq(self.request.valid)
                m.d.comb += self.request.ready.eq(worker.request.ready)

        bytes_sent = Signal(range(protocol.size_of(protocol.RECORD)))
        m.d.comb += [
            self.reply.valid.eq(records.valid & ~self.finished),
            self.reply.payload.eq(Value.cast(records.payload).word_select(bytes_sent, 8)),
            self.timing.eq(records.p.tag.matches(Tag.DONE, Tag.PROGRESS)),
        ]
        with m.If(self.reply.valid & self.reply.ready):
            m.d.sync += bytes_sent.eq(bytes_sent + 1)
            with m.If(bytes_sent.all()):
                m.d.comb += records.ready.eq(1)
                m.d.sync += self.finished.eq(records.p.tag.matches(Tag.DONE, Tag.REFUSED))
        return m
