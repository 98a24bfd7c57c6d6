"""Rearrangements and searches of a word whose width is a power of two.

Each is written with word-wide operators, which a compiled simulation builds and runs far more
quickly than single bits. Synthesis keeps only the bits that matter.
"""

from collections.abc import Callable

from amaranth.hdl import Cat, Const, Module, Value
from amaranth.utils import exact_log2

from gridsweep.hdl.merge.pipeline import apart, wire

Search = Callable[[Module, Value], Value]


def shallow(build: Search) -> Search:
    """Gives a search as few levels of logic as it can have."""

    def build_apart(m: Module, bits: Value) -> Value:
        inner = apart(m)
        return wire(inner, build(inner, wire(inner, bits, "searched")), "found")

    return build_apart


@shallow
def any_set(m: Module, bits: Value) -> Value:
    return bits.any()


@shallow
def all_set(m: Module, bits: Value) -> Value:
    return bits.all()


def mirror(m: Module, bits: Value) -> Value:
    """``bits[::-1]``, by swapping neighbours, then pairs, and so on. It comes out as wires."""
    width = len(bits)
    for level in range(exact_log2(width)):
        step = 1 << level
        lower = Const(sum(1 << x for x in range(width) if not x & step), width)
        swapped = bits.shift_right(step) & lower | (bits & lower).shift_left(step)
        bits = wire(m, swapped[:width], "swapped")
    return bits


@shallow
def highest(m: Module, bits: Value) -> Value:
    """The index of the highest set bit, or 0. It comes out as a binary tree."""
    # At each level, bit x of these words speaks for the ``step`` bits from x up.
    occupied, index = bits, []
    for level in range(exact_log2(len(bits))):
        step = 1 << level
        upper = wire(m, occupied[step:], "upper")
        index = [wire(m, upper & digit[step:] | ~upper & digit[:-step], "digit") for digit in index]
        index.append(upper)
        occupied = wire(m, occupied[:-step] | upper, "occupied")
    return Cat(index)


@shallow
def several(m: Module, bits: Value) -> Value:
    """Whether more than one bit is set. It comes out as a binary tree."""
    one, two = bits, Const(0, len(bits))
    while half := len(one) // 2:
        two = wire(m, two[:half] | two[half:] | one[:half] & one[half:], "two")
        one = wire(m, one[:half] | one[half:], "one")
    return two
