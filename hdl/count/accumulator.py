"""Wide counters that keep their carry chains short."""

from itertools import accumulate, pairwise

from amaranth.hdl import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from gridsweep.hdl.count.pipeline import add_with_carry, cheapest_init, delayed


def even_segments(width: int, longest: int) -> tuple[int, ...]:
    """The fewest segments of at most ``longest`` bits, as alike as they can be."""
    count = -(-width // longest)
    return tuple((width + n) // count for n in reversed(range(count)))


def full_segments(width: int, longest: int) -> tuple[int, ...]:
    """Segments of ``longest`` bits, and then what is left."""
    return tuple(min(longest, width - at) for at in range(0, width, longest))


def spans(segments: tuple[int, ...]) -> list[slice]:
    return [slice(*ends) for ends in pairwise(accumulate(segments, initial=0))]


def head_start(segments: tuple[int, ...], step: int) -> int:
    """What an ``Accumulator`` gains when a steady ``step`` reaches all its segments at once.

    Segment k is read k clocks late, so it has then added its part of the step k extra times.
    """
    return sum(k * (step & (2**at.stop - 2**at.start)) for k, at in enumerate(spans(segments)))


class Accumulator(wiring.Component):
    """A register that adds ``step`` on every clock. A negative step makes it a down-counter.

    A carry takes a clock to pass from one segment to the next, so the value is skewed: segment k
    shows its part k clocks after segment 0.

    Members
    -------
    clear : In(1)
        Sets the value to ``start``. Reset does not.
    step : In(sum(segments))
    value : Out(sum(segments))
    """

    clear: Signal
    step: Signal
    value: Signal

    def __init__(self, segments: tuple[int, ...], *, start: int = 0) -> None:
        self.segments = segments
        width = sum(segments)
        self.start = start % 2**width
        super().__init__({"clear": In(1), "step": In(width), "value": Out(width)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        init = cheapest_init(platform, self.start)
        value = Signal(len(self.value), init=init, reset_less=True)
        carries = Signal(len(self.segments), reset_less=True)
        for k, at in enumerate(spans(self.segments)):
            # `clear` is low whenever the sum matters. Adding it above the segment brings the carry
            # out through the chain's own last cell; an iCE40 would spend two on a bare carry.
            terms = Cat(value[at], self.clear), self.step[at]
            total = add_with_carry(*terms, carries[k - 1]) if k else terms[0] + terms[1]
            m.d.sync += Cat(value[at], carries[k]).eq(total)
        with m.If(self.clear):
            m.d.sync += [value.eq(self.start), carries.eq(0)]
        m.d.comb += self.value.eq(value)
        return m


class Tally(wiring.Component):
    """A running total of steps of at most ``most``, with no skew, so it can be read at any time.

    The low bits carry at most once in four clocks. That leaves each segment above them time
    in which to note that it is full, so all can take a carry together.

    Members
    -------
    clear : In(1)
    step : In(range(most + 1))
    total : Out(width)
        Includes a step ``latency`` clocks later.
    """

    clear: Signal
    step: Signal
    total: Signal

    latency = 3

    def __init__(self, width: int, *, most: int, longest_segment: int) -> None:
        low = min(width, most.bit_length() + 2)
        self._spans = spans((low, *even_segments(width - low, longest_segment)))
        super().__init__({"clear": In(1), "step": In(range(most + 1)), "total": Out(width)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        value, low_carry = Signal(len(self.total), reset_less=True), Signal(reset_less=True)
        low, *upper = (value[at] for at in self._spans)
        late_low = Signal(2 * len(low), reset_less=True)
        m.d.sync += late_low.eq(Cat(low, late_low))
        m.d.sync += Cat(low, low_carry).eq(low + self.step)
        carry = low_carry
        for segment in upper:
            m.d.sync += segment.eq(segment + delayed(m, carry & ~self.clear, 1))
            carry &= delayed(m, segment.all(), 1)
        with m.If(self.clear):
            m.d.sync += Cat(value, low_carry, late_low).eq(0)
        m.d.comb += self.total.eq(Cat(late_low[len(low) :], upper))
        return m
