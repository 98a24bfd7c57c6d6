"""Count a core's clocks without limiting its frequency."""

from amaranth.hdl import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from gridsweep.protocol import HEARTBEAT_BITS


class Stopwatch(wiring.Component):
    """Carries are registered between segments, so ``clocks`` is right soon after ticks stop.

    ``heartbeat`` is the first segment's carry.
    """

    tick: Signal
    clocks: Signal
    heartbeat: Signal

    def __init__(self, *, width: int) -> None:
        super().__init__({"tick": In(1), "clocks": Out(width), "heartbeat": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        step = HEARTBEAT_BITS // 2
        carry = self.tick
        for at in range(0, len(self.clocks), step):
            segment, carry_out = self.clocks[at : at + step], Signal(name=f"carry{at}")
            m.d.sync += Cat(segment, carry_out).eq(segment + carry)
            carry = carry_out
            if at + step == HEARTBEAT_BITS:
                m.d.comb += self.heartbeat.eq(carry)
        return m
