"""A pipelined count of the ones in a word, as a compressor tree with no carry chains."""

from collections.abc import Sequence

from amaranth.hdl import Cat, Const, Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from gridsweep.hdl.count.accumulator import spans
from gridsweep.hdl.count.pipeline import delayed

BLOCK = 7


def choose(select: Value, when_set: Value, otherwise: Value) -> Value:
    """In gates: from a ``Mux`` with a constant, Yosys would give a flip-flop a reset of its own."""
    return select & when_set | ~select & otherwise


def majority(a: Value, b: Value, c: Value) -> Value:
    return choose(a ^ b, c, a)


def compress(bits: Sequence[Value]) -> tuple[Value, list[Value]]:
    """Up to seven bits as their parity and the carries that make up their sum.

    This is three full adders in a row, arranged as five 4-input tables, two deep.
    """
    a, b, c, d, e, f, g = [*bits, *[Const(0)] * (BLOCK - len(bits))]
    four = a ^ b ^ c ^ d
    carries = [majority(a, b, c), choose(four, e, d), majority(four ^ e, f, g)]
    return four ^ e ^ f ^ g, carries[: len(bits) // 2]


class Popcount(wiring.Component):
    """Count the ones in a new word on every clock.

    Bits wait in columns by their weight. Each clock compresses every column and passes the
    carries to the next, until one bit is left in each: a digit of the count.

    Members
    -------
    word : In(sum(segments))
        Skewed as an ``Accumulator`` gives it: each segment one clock after the one below.
    digits : Out(range(sum(segments) + 1))
        The count, with bit n coming ``dues[n]`` clocks after the lowest segment.
    ones : Out(range(sum(segments) + 1))
        The count, all of it ``latency`` clocks after the lowest segment.
    """

    word: Signal
    digits: Signal
    ones: Signal

    def __init__(self, segments: tuple[int, ...]) -> None:
        self.segments = segments
        count = range(sum(segments) + 1)
        super().__init__({"word": In(sum(segments)), "digits": Out(count), "ones": Out(count)})

        self._stages: list[tuple[Signal, Value]] = []
        self._digits: list[Value] = []
        self.dues: list[int] = []
        arrivals = [[*self.word[at]] for at in spans(segments)]
        columns = [arrivals.pop(0), *([] for _ in self.ones[1:])]
        while columns:
            if not arrivals and len(columns[0]) <= 1:
                self._digits.append(Cat(columns.pop(0)).any())
                self.dues.append(len(self._stages))
            else:
                columns = self._add_stage(columns, finishing=not arrivals)
                columns[0] += arrivals.pop(0) if arrivals else []
        self.latency = self.dues[-1]

    def _add_stage(self, columns: list[list[Value]], *, finishing: bool) -> list[list[Value]]:
        results: list[list[Value]] = [[] for _ in range(len(columns) + 1)]
        for place, bits in enumerate(columns):
            # A half adder removes no bit, so an even one out waits, unless it ends the column.
            last_block = finishing and place == 0 and len(bits) <= BLOCK
            while bits:
                size = min(BLOCK, len(bits) - (len(bits) % 2 == 0 and not last_block))
                parity, carries = compress(bits[:size])
                results[place].append(parity)
                results[place + 1] += carries
                bits = bits[size:]
        results.pop()  # The count cannot reach this weight.
        stage = Signal(sum(map(len, results)), name=f"stage{len(self._stages)}", reset_less=True)
        self._stages.append((stage, Cat(results)))
        registers = iter(stage)
        return [[next(registers) for _ in column] for column in results]

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.d.sync += [stage.eq(value) for stage, value in self._stages]
        m.d.comb += self.digits.eq(Cat(self._digits))
        for one, digit, due in zip(self.ones, self._digits, self.dues, strict=True):
            m.d.comb += one.eq(delayed(m, digit, self.latency - due))
        return m
