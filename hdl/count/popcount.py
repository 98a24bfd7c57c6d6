"""A pipelined count of the ones in a word."""

from collections import Counter
from collections.abc import Iterator

from amaranth.hdl import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from gridsweep.hdl.count.pipeline import Adders, Term

SHORTEST_SEGMENT = 4  # A shorter last segment costs more than the registers that it saves.


def parts(width: int) -> tuple[int, ...]:
    """How many bits each input of the last adder stands for.

    Wide words make a comb: each tooth adds the count of seven more bits, and an eighth as its
    carry. So the tree wants about eight bits on each clock, which suits a segmented counter.
    """
    if width <= 4:
        return (1,) * width
    if width <= 9:
        return (width // 2, (width - 1) // 2, 1)
    tooth = 7 if width % 8 else 8  # Keeps the sums before it just short of a power of two.
    return (width - tooth - 1, tooth, 1)


def depths(width: int) -> list[int]:
    """The number of adders between each leaf of the tree and its root."""
    return [0] if width == 1 else [depth + 1 for part in parts(width) for depth in depths(part)]


def best_segments(width: int, *, first: int = 1) -> tuple[int, ...]:
    """Segments that arrive just as the tree wants them, the first at least ``first`` wide."""
    sizes = [size for _, size in sorted(Counter(depths(width)).items(), reverse=True)]
    while len(sizes) > 1 and sizes[0] < first:
        sizes[:2] = [sum(sizes[:2])]
    while len(sizes) > 1 and sizes[-1] < SHORTEST_SEGMENT:
        sizes[-2:] = [sum(sizes[-2:])]
    return tuple(sizes)


class Popcount(wiring.Component):
    """Count the ones in a new word on every clock.

    Members
    -------
    word : In(sum(segments))
        Skewed as an ``Accumulator`` gives it: each segment one clock after the one below.
    ones : Out(range(sum(segments) + 1))
        The count, ``latency`` clocks after the lowest segment.
    """

    word: Signal
    ones: Signal

    def __init__(self, segments: tuple[int, ...], *, least_latency: int = 0) -> None:
        self.segments = segments
        width = sum(segments)
        super().__init__({"word": In(width), "ones": Out(range(width + 1))})

        # The bits that come first go to the leaves that are farthest from the root.
        dues = [due for due, size in enumerate(segments) for _ in range(size)]
        leaves = sorted(range(width), key=depths(width).__getitem__, reverse=True)
        bits = (Term(self.word[bit], 1, dues[bit]) for bit in map(leaves.index, range(width)))
        self._adders = Adders()
        self._root = self._adders.hold(self._count(bits, width), least_latency)
        self.latency = self._root.due

    def _count(self, bits: Iterator[Term], width: int) -> Term:
        if width == 1:
            return next(bits)
        return self._adders.add([self._count(bits, part) for part in parts(width)])

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.d.sync += self._adders.statements
        m.d.comb += self.ones.eq(self._root.value)
        return m
