"""Small pieces of pipelined arithmetic."""

from amaranth.hdl import Cat, Module, Signal, Value


def delayed(m: Module, value: Value, clocks: int) -> Value:
    """``value`` as it was ``clocks`` clocks ago. Reset does not clear the line."""
    for _ in range(clocks):
        register = Signal(len(value), name="delayed", reset_less=True)
        m.d.sync += register.eq(value)
        value = register
    return value


def cheapest_init(platform: object, cleared: int) -> int:
    """A power-up value, for a register that is set to ``cleared`` before anything reads it.

    An iCE40 flip-flop can only power up at 0, and an ECP5's only at the value that it clears to.
    Any other choice costs a look-up table for each bit.
    """
    return 0 if str(getattr(platform, "family", "")).startswith("iCE") else cleared


def above(value: Value, bound: int) -> Value:
    """``value > bound`` in plain gates, which against a constant are smaller than a subtractor."""
    result = Value.cast(bound < 0)
    if not 0 <= bound < 2 ** len(value):
        return result
    for place in range(len(value)):
        result = value[place] & result if bound >> place & 1 else value[place] | result
    return result


def add_with_carry(left: Value, right: Value, carry: Value) -> Value:
    """Three terms on one carry chain: the third enters through an extra lowest bit."""
    return (Cat(1, left) + Cat(carry, right))[1:]
