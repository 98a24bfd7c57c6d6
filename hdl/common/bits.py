"""Rearrangements and searches of a word. Those that split it need a power of two bits.

Each is written with operators on whole words, which a compiled simulation builds and runs far
more quickly than single bits. Synthesis keeps only the bits that matter. Each search is a module
with ``keep_hierarchy``, so that it has as few levels of logic as it can.
"""

from amaranth.hdl import Cat, Const, Module, Value
from amaranth.utils import exact_log2

from gridsweep.hdl.common.signals import wire
from gridsweep.hdl.common.synthesis import kept_submodule


def mirror(m: Module, bits: Value) -> Value:
    """``bits[::-1]``, by swapping neighbours, then pairs, and so on. In hardware it is wires."""
    width = len(bits)
    for level in range(exact_log2(width)):
        step = 1 << level
        lower = Const(sum(1 << x for x in range(width) if not x & step), width)
        swapped = (bits.shift_right(step) & lower) | (bits & lower).shift_left(step)
        bits = wire(m, swapped[:width], "mirrored")
    return bits


def bits_above(index: Value, width: int) -> Value:
    """A mask of the bits past that one, such as the spare bits after a row's last cell."""
    return (Const(-2, width) << index[: exact_log2(width)])[:width]  # -2 is all ones but bit 0.


def any_set(m: Module, bits: Value) -> Value:
    """``bits.any()``."""
    m = kept_submodule(m)
    return wire(m, wire(m, bits, "bits").any(), "any_set")


def all_set(m: Module, bits: Value) -> Value:
    """``bits.all()``."""
    m = kept_submodule(m)
    return wire(m, wire(m, bits, "bits").all(), "all_set")


def highest_set(m: Module, bits: Value) -> Value:
    """The index of the highest set bit, or 0 if there is none: a priority encoder, as a tree."""
    m = kept_submodule(m)
    # Each level joins two groups of ``step`` bits. Bit x of ``occupied`` says that the group which
    # starts at x has a set bit, and bit x of each word in ``digits`` is a digit of its answer.
    occupied, digits = wire(m, bits, "bits"), []
    for level in range(exact_log2(len(bits))):
        step = 1 << level
        in_upper = wire(m, occupied[step:], "in_upper")
        digits = [
            wire(m, (in_upper & digit[step:]) | (~in_upper & digit[:-step]), "digit")
            for digit in digits
        ]
        digits.append(in_upper)
        occupied = wire(m, occupied[:-step] | in_upper, "occupied")
    return wire(m, Cat(digits), "highest_set")


def lowest_set(m: Module, bits: Value) -> Value:
    """The index of the lowest set bit, or the last index if there is none."""
    return ~highest_set(m, mirror(m, bits))


def several_set(m: Module, bits: Value) -> Value:
    """Whether more than one bit is set."""
    m = kept_submodule(m)
    # Fold the word in half until one bit is left, keeping "at least one" and "at least two".
    one, two = wire(m, bits, "bits"), Const(0, len(bits))
    while half := len(one) // 2:
        two = wire(m, two[:half] | two[half:] | (one[:half] & one[half:]), "two")
        one = wire(m, one[:half] | one[half:], "one")
    return wire(m, two, "several_set")
