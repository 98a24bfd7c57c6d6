"""The link's two ring buffers. A position counts bytes modulo twice the ring's size."""

from amaranth.hdl import Module, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from gridsweep.protocol import CRC_BYTES


def position(window: int) -> range:
    return range(2 * window)


def ring(m: Module, window: int, *, write: Value, at: Value, byte: Value, read_at: Value) -> Value:
    """Add a ring's memory, and return the byte that ``read_at`` named a clock ago."""
    m.submodules.memory = memory = Memory(shape=8, depth=window, init=[])
    # A byte is never used in the clock that writes its place.
    memory.attrs["no_rw_check"] = 1  # pyright: ignore[reportArgumentType]
    writer, reader = memory.write_port(), memory.read_port(domain="comb")
    m.d.comb += [writer.en.eq(write), writer.addr.eq(at), writer.data.eq(byte)]
    m.d.comb += reader.addr.eq(read_at)
    held = Signal(8, reset_less=True)  # Yosys heeds no_rw_check only for a separate register.
    m.d.sync += held.eq(reader.data)
    return held


class Inbox(wiring.Component):
    """Holds a frame's bytes on trial, and passes them on once the frame has proved intact.

    Members
    -------
    i : In(stream of bytes)
        Bytes on trial. ``ready`` is low while the ring is full.
    keep, drop : In(1)
        End the trial. ``keep`` accepts all but the last bytes, which were the CRC.
    received, consumed : Out(position)
        Bytes accepted, and bytes passed on.
    """

    i: stream.Interface
    o: stream.Interface
    keep: Signal
    drop: Signal
    received: Signal
    consumed: Signal

    def __init__(self, *, window: int) -> None:
        self.window = window
        super().__init__(
            {
                "i": In(stream.Signature(8)),
                "o": Out(stream.Signature(8)),
                "keep": In(1),
                "drop": In(1),
                "received": Out(position(window)),
                "consumed": Out(position(window)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        written = Signal(position(self.window))
        write = self.i.valid & self.i.ready
        byte = ring(
            m, self.window, write=write, at=written, byte=self.i.payload, read_at=self.consumed
        )
        m.d.comb += [
            self.i.ready.eq(written != self.consumed ^ self.window),
            self.o.payload.eq(byte),
        ]

        with m.If(self.drop):
            m.d.sync += written.eq(self.received)
        with m.Elif(write):
            m.d.sync += written.eq(written + 1)
        with m.If(self.keep):
            m.d.sync += self.received.eq(written - CRC_BYTES)

        m.d.sync += self.o.valid.eq(self.consumed != self.received)
        with m.If(self.o.valid & self.o.ready):
            m.d.sync += [self.o.valid.eq(0), self.consumed.eq(self.consumed + 1)]
        return m


class Outbox(wiring.Component):
    """Keeps each byte until the host has acknowledged it, so that it can be sent again.

    Members
    -------
    ack : In(position)
        The host has every byte before this one. Read with ``acknowledge`` and ``rewind``.
    sent : Out(position)
        The position of the byte on ``o``.
    waiting : Out(1)
        A byte is on ``o``, or will be in a clock.
    """

    i: stream.Interface
    o: stream.Interface
    ack: Signal
    acknowledge: Signal
    rewind: Signal
    sent: Signal
    waiting: Signal

    def __init__(self, *, window: int) -> None:
        self.window = window
        super().__init__(
            {
                "i": In(stream.Signature(8)),
                "o": Out(stream.Signature(8)),
                "ack": In(position(window)),
                "acknowledge": In(1),
                "rewind": In(1),
                "sent": Out(position(window)),
                "waiting": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        written = Signal(position(self.window))
        acked = Signal(position(self.window))
        write = self.i.valid & self.i.ready
        byte = ring(m, self.window, write=write, at=written, byte=self.i.payload, read_at=self.sent)
        m.d.comb += [
            self.i.ready.eq(written != acked ^ self.window),
            self.o.payload.eq(byte),
            self.waiting.eq(self.sent != written),
        ]

        with m.If(write):
            m.d.sync += written.eq(written + 1)
        with m.If(self.acknowledge):
            m.d.sync += acked.eq(self.ack)

        m.d.sync += self.o.valid.eq(self.waiting)
        with m.If(self.rewind):
            m.d.sync += [self.o.valid.eq(0), self.sent.eq(self.ack)]
        with m.Elif(self.o.valid & self.o.ready):
            m.d.sync += [self.o.valid.eq(0), self.sent.eq(self.sent + 1)]
        return m
