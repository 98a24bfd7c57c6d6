"""A UART: eight data bits, no parity, one stop bit."""

from amaranth.hdl import Cat, Const, Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import In, Out


class UartReceiver(wiring.Component):
    """Samples each bit in its middle, and looks for the next byte from the stop bit's middle.

    A byte is offered for one clock, since the line cannot wait. One with a bad stop bit is passed
    on too: the frame's checksum judges it.
    """

    pin: Signal
    o: stream.Interface

    def __init__(self, *, clocks_per_bit: int) -> None:
        self.clocks_per_bit = clocks_per_bit
        super().__init__({"pin": In(1, init=1), "o": Out(stream.Signature(8))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        line = Signal(init=1)
        m.submodules.synchroniser = FFSynchronizer(self.pin, line, init=1)

        busy = Signal()
        wait = Signal(range(self.clocks_per_bit))
        bits = Signal(9)  # Filled with ones, so the start bit shows when it reaches the end.
        m.d.comb += self.o.payload.eq(bits[1:])

        with m.If(~busy):
            m.d.sync += [busy.eq(~line), wait.eq(self.clocks_per_bit // 2 - 1), bits.eq(-1)]
        with m.Elif(wait != 0):
            m.d.sync += wait.eq(wait - 1)
        with m.Elif(~bits[0]):
            m.d.comb += self.o.valid.eq(1)
            m.d.sync += busy.eq(0)
        with m.Else():
            glitch = bits.all() & line
            m.d.sync += [busy.eq(~glitch), wait.eq(self.clocks_per_bit - 1)]
            m.d.sync += bits.eq(Cat(bits[1:], line))
        return m


class UartTransmitter(wiring.Component):
    """Sends bytes back to back."""

    i: stream.Interface
    pin: Signal

    def __init__(self, *, clocks_per_bit: int) -> None:
        self.clocks_per_bit = clocks_per_bit
        super().__init__({"i": In(stream.Signature(8)), "pin": Out(1, init=1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        wait = Signal(range(self.clocks_per_bit))
        bits = Signal(9)  # Those still to send, the stop bit on top.

        m.d.sync += wait.eq(wait - 1)
        with m.If(wait == 0):
            m.d.sync += wait.eq(self.clocks_per_bit - 1)
            m.d.comb += self.i.ready.eq(bits == 0)
            with m.If(bits != 0):
                m.d.sync += Cat(self.pin, bits).eq(bits)
            with m.Elif(self.i.valid):
                m.d.sync += Cat(self.pin, bits).eq(Cat(Const(0, 1), self.i.payload, Const(1, 1)))
        return m
