"""Deal a range of values out to the lanes."""

from amaranth.hdl import Cat, Module, Signal, signed
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from gridsweep.hdl.count.accumulator import Accumulator, even_segments, head_start
from gridsweep.hdl.count.pipeline import cheapest_init, delayed

SEGMENT = 12  # Bits on one carry chain. It is also as many as a popcount takes in best.
VALID_LAG = 2


class Schedule(wiring.Component):
    """Steer the lanes' counters so that each value from ``high`` down to ``low`` is valid once.

    The counters have no load input. They are cleared to neighbouring values, and then all add the
    same ``step``: first ``high``, then ``-lanes`` for each round, in which every lane examines a
    value, and last ``-1`` while lane 0 alone examines the tail of 1 to ``lanes`` values.

    Members
    -------
    start : In(1)
    bound : In(width)
        ``~low`` on the clock after ``start``, and ``high`` on the next.
    stop : In(1)
        Drops the range.
    clear, step : Out
        For the counters. Lane n must clear to ``lane_start(segments) - n``.
    valid, first_valid : Out(1)
        Every lane's value, or lane 0's, of ``VALID_LAG`` clocks ago is in the range.
    done : Out(1)
        High for one clock, with the last ``first_valid``.
    """

    start: Signal
    stop: Signal
    bound: Signal
    clear: Signal
    step: Signal
    valid: Signal
    first_valid: Signal
    done: Signal

    def __init__(self, *, width: int, lanes: int) -> None:
        self.width, self.lanes = width, lanes
        signed_width = max(width, lanes.bit_length()) + 1
        first = max(lanes.bit_length(), even_segments(signed_width, SEGMENT)[0])
        self._segments = (first, *even_segments(signed_width - first, SEGMENT))
        # Rounds that go by between the end of the range and the change of step.
        self._overrun = len(self._segments) + 2
        inputs = {"start": In(1), "stop": In(1), "bound": In(width)}
        flags = dict.fromkeys(("clear", "valid", "first_valid", "done"), Out(1))
        super().__init__(inputs | flags | {"step": Out(width)})

    def lane_start(self, segments: tuple[int, ...]) -> int:
        """Lanes begin above ``high`` by just as much as they will overrun."""
        return self._overrun * self.lanes - head_start(segments, -self.lanes)

    def clocks(self, values: int) -> int:
        """From the clock that reads ``high`` to ``done``."""
        if values < 1:
            return self._overrun
        rounds, tail = divmod(values - 1, self.lanes)
        return rounds + tail + self._overrun + 4

    def elaborate(self, platform: object) -> Module:
        m = Module()
        wants_low, wants_high, striding, creeping, counting, last = (
            Signal(name=name)
            for name in ("wants_low", "wants_high", "striding", "creeping", "counting", "last")
        )

        # `left` follows the lanes, but adds ~low first. So it holds lane 0's distance from low.
        m.submodules.left = left = Accumulator(
            self._segments, start=1 - head_start(self._segments, -self.lanes)
        )
        step = Signal(signed(len(left.step)), init=cheapest_init(platform, -1), reset_less=True)
        tail_bits = (self.lanes - 1).bit_length()  # Above these, -lanes and -1 are the same.
        with m.If(delayed(m, self.start | wants_low, 1)):
            m.d.sync += step.eq(Cat(self.bound, wants_low).as_signed())
        with m.Else():
            m.d.sync += step.eq(-1)
            with m.If(striding):
                m.d.sync += step[:tail_bits].eq(-self.lanes)
        m.d.comb += [
            left.step.eq(step),
            left.clear.eq(delayed(m, ~(wants_low | counting), 1)),
            self.step.eq(step),
            self.clear.eq(delayed(m, ~counting, 1)),
        ]

        # The first sign to come out of `left` is of the whole range, and each later one of a round.
        sign_due = delayed(m, striding, len(self._segments))
        round_due = delayed(m, sign_due, 1)
        passed_low = striding & sign_due & left.value[-1]
        whole_round = delayed(m, striding & round_due & ~left.value[-1], VALID_LAG + 1)

        at_low = left.value[:tail_bits] == -self._overrun * self.lanes % 2**tail_bits
        crept = delayed(m, creeping, 1)
        # The last value's top segments come late, and must be out before the lanes are cleared.
        all_read = delayed(m, self.done, max(0, len(self._segments) - VALID_LAG - 3))
        m.d.sync += [
            wants_low.eq(self.start),
            wants_high.eq(wants_low),
            counting.eq(wants_low | counting & ~all_read),
            striding.eq(wants_high | striding & ~passed_low),
            creeping.eq(passed_low & round_due | creeping & ~last),
            last.eq(creeping & crept & at_low),
            self.done.eq(passed_low & ~round_due | creeping & last),
            self.valid.eq(whole_round),
            self.first_valid.eq(whole_round | creeping & delayed(m, crept, 1)),
        ]
        with m.If(self.stop):
            m.d.sync += Cat(counting, striding, creeping, self.done).eq(0)
        return m
