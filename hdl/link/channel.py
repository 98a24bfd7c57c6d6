"""Two reliable byte streams over a line that loses, adds and damages bytes."""

from amaranth.hdl import Cat, Const, Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from gridsweep import protocol
from gridsweep.hdl.link.framing import Deframer, Framer
from gridsweep.hdl.link.rings import Inbox, Outbox
from gridsweep.protocol import DEVICE_HEADER, HOST_HEADER, Kind, State


class Channel(wiring.Component):
    """The device's half of the protocol's link layer.

    Members
    -------
    line_in, line_out : streams of bytes
        Frames from and to the host.
    request, reply : streams of bytes
        What the frames carry: each byte once, and in order.
    opened : Out(1)
        High for a clock when a host opens the link, which empties both streams.
    """

    line_in: stream.Interface
    line_out: stream.Interface
    request: stream.Interface
    reply: stream.Interface
    opened: Signal

    def __init__(self, *, window: int) -> None:
        self.window = window
        self._state = Signal(2)  # The low bits of a `State`.
        self._epoch = Signal(8)
        self._rewound = Signal()
        self._poked = Signal()  # An intact frame came, so the host is owed one.
        super().__init__(
            {
                "line_in": In(stream.Signature(8)),
                "line_out": Out(stream.Signature(8)),
                "request": Out(stream.Signature(8)),
                "reply": In(stream.Signature(8)),
                "opened": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        deframer, framer = Deframer(), Framer()
        inbox, outbox = Inbox(window=self.window), Outbox(window=self.window)
        m.submodules.deframer = deframer
        m.submodules.inbox = ResetInserter(self.opened)(inbox)
        m.submodules.outbox = ResetInserter(self.opened)(outbox)
        m.submodules.framer = ResetInserter(self.opened | self._rewound)(framer)
        wiring.connect(m, wiring.flipped(self.line_in), deframer.i)
        wiring.connect(m, inbox.o, wiring.flipped(self.request))
        wiring.connect(m, wiring.flipped(self.reply), outbox.i)
        wiring.connect(m, framer.o, wiring.flipped(self.line_out))

        self._listen(m, deframer, inbox, outbox)
        self._speak(m, framer, inbox, outbox)
        return m

    def _listen(self, m: Module, deframer: Deframer, inbox: Inbox, outbox: Outbox) -> None:
        at = protocol.positions(HOST_HEADER)
        header_bytes = protocol.size_of(HOST_HEADER)
        shortest = header_bytes + protocol.CRC_BYTES
        index = Signal(range(shortest + 1))
        ours = Signal()
        in_order = Signal()
        kind = Signal(range(len(Kind)))
        epoch = Signal(8)
        beat, byte = deframer.o, deframer.o.p.byte

        def state_is(state: State) -> Value:
            return self._state == state % 4

        def become(state: State) -> None:
            m.d.sync += self._state.eq(state % 4)

        m.d.comb += [inbox.i.payload.eq(byte), inbox.drop.eq(index < header_bytes)]
        with m.If(beat.valid & ~beat.p.end):
            m.d.sync += index.eq(index + (index != shortest))
            with m.Switch(index):
                with m.Case(at["version"]):
                    m.d.sync += ours.eq(byte == protocol.VERSION)
                with m.Case(at["kind"]):
                    m.d.sync += [kind.eq(byte), ours.eq(ours & (byte >> len(kind) == 0))]
                with m.Case(at["epoch"]):
                    m.d.sync += epoch.eq(byte)
                with m.Case(at["offset"]):
                    m.d.sync += in_order.eq(byte == inbox.received[:8])
                with m.Case(at["offset"] + 1):
                    m.d.sync += in_order.eq(in_order & (byte == inbox.received[8:]))
                with m.Case(at["ack"]):
                    m.d.sync += outbox.ack[:8].eq(byte)
                with m.Case(at["ack"] + 1):
                    m.d.sync += outbox.ack[8:].eq(byte)
                with m.Default():
                    m.d.comb += inbox.i.valid.eq(1)
                    m.d.sync += in_order.eq(in_order & inbox.i.ready)

        ended = beat.valid & beat.p.end
        with m.If(ended):
            m.d.sync += index.eq(0)
        m.d.comb += [self._poked.eq(ended & deframer.intact), outbox.rewind.eq(self._rewound)]

        with m.If(self._poked & ours & (index == shortest)):
            with m.If(kind == Kind.OPEN):
                m.d.comb += self.opened.eq(1)
                m.d.sync += self._epoch.eq(epoch)
                become(State.FRESH)
            with m.Elif(~state_is(State.CLOSED)):
                m.d.comb += outbox.acknowledge.eq(1)
                with m.If((kind == Kind.REWIND) & (epoch != self._epoch)):
                    m.d.comb += self._rewound.eq(1)
                    m.d.sync += self._epoch.eq(epoch)
                    become(State.FLOWING)
                with m.If((kind == Kind.DATA) & ~state_is(State.GAP)):
                    m.d.comb += inbox.keep.eq(in_order)
                    m.d.sync += self._state.eq(Mux(in_order, State.FLOWING % 4, State.GAP % 4))

    def _speak(self, m: Module, framer: Framer, inbox: Inbox, outbox: Outbox) -> None:
        at = protocol.positions(DEVICE_HEADER)
        body, end = protocol.size_of(DEVICE_HEADER), protocol.size_of(DEVICE_HEADER) + 1
        index = Signal(range(end + 1))
        owed = Signal()
        high_byte = Signal.like(outbox.sent[8:])  # Held, as a position may move between its bytes.
        beat = framer.i
        moved = beat.valid & beat.ready

        m.d.comb += beat.valid.eq(1)
        with m.If(moved):
            m.d.sync += index.eq(index + 1)

        with m.Switch(index):
            with m.Case(at["version"]):
                m.d.comb += [beat.valid.eq(owed | outbox.waiting), beat.p.byte.eq(protocol.VERSION)]
                with m.If(moved):
                    m.d.sync += owed.eq(0)
            with m.Case(at["state"]):
                m.d.comb += beat.p.byte.eq(Cat(self._state, Const(State.CLOSED >> 2)))
            with m.Case(at["epoch"]):
                m.d.comb += beat.p.byte.eq(self._epoch)
            with m.Case(at["window_bits"]):
                m.d.comb += beat.p.byte.eq(exact_log2(self.window))
            fields = {"received": inbox.received, "consumed": inbox.consumed, "offset": outbox.sent}
            for name, value in fields.items():
                with m.Case(at[name]):
                    m.d.comb += beat.p.byte.eq(value[:8])
                    m.d.sync += high_byte.eq(value[8:])
                with m.Case(at[name] + 1):
                    m.d.comb += beat.p.byte.eq(high_byte)
            with m.Case(body):
                m.d.comb += [beat.valid.eq(outbox.o.valid), beat.p.byte.eq(outbox.o.payload)]
                m.d.comb += outbox.o.ready.eq(beat.ready)
                filled = moved & outbox.sent[: exact_log2(protocol.MAX_PAYLOAD)].all()
                m.d.sync += index.eq(Mux(filled | ~outbox.waiting, end, body))
            with m.Case(end):
                m.d.comb += beat.p.end.eq(1)
                with m.If(moved):
                    m.d.sync += index.eq(0)

        with m.If(self._poked):
            m.d.sync += owed.eq(1)
        with m.If(self.opened | self._rewound):
            m.d.sync += index.eq(0)
