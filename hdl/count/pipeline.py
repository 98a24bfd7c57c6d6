"""Registers and adders whose latency is known before elaboration."""

from collections.abc import Sequence
from typing import NamedTuple

from amaranth.hdl import Cat, Const, Module, Signal, Value
from amaranth.hdl._ast import Assign

GATE_BITS = 5  # A sum of so few bits is smaller in look-up tables than on a carry chain.


def delayed(m: Module, value: Value, clocks: int) -> Value:
    """``value`` as it was ``clocks`` clocks ago. Reset does not clear the line."""
    for _ in range(clocks):
        register = Signal(len(value), name="delayed", reset_less=True)
        m.d.sync += register.eq(value)
        value = register
    return value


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


def add_in_gates(numbers: Sequence[Value], width: int) -> Value:
    """Full adders and half adders that reduce each column of bits to one."""
    result, carries = [], []
    for place in range(width):
        column = [number[place] for number in numbers if place < len(number)] + carries
        carries = []
        while len(column) > 1:
            a, b, c = [*column, Const(0)][:3]
            column = [a ^ b ^ c, *column[3:]]
            carries.append(a & b | c & (a ^ b))
        result += column
    return Cat(result)


class Term(NamedTuple):
    """A number that is at most ``most`` and arrives on clock ``due``."""

    value: Value
    most: int
    due: int = 0


class Adders:
    """A tree of registered adders. Add its ``statements`` to the ``sync`` domain."""

    def __init__(self) -> None:
        self.statements: list[Assign] = []

    def register(self, value: Value, most: int, due: int) -> Term:
        register = Signal(range(most + 1), name=f"up_to_{most}", reset_less=True)
        self.statements.append(register.eq(value))
        return Term(register, most, due + 1)

    def hold(self, term: Term, until: int) -> Term:
        while term.due < until:
            term = self.register(*term)
        return term

    def add(self, terms: Sequence[Term]) -> Term:
        """One adder: a few single bits, or two numbers and perhaps a carry."""
        due, most = max(term.due for term in terms), sum(term.most for term in terms)
        numbers = [self.hold(term, due).value for term in terms]
        if sum(map(len, numbers)) <= GATE_BITS:
            total = add_in_gates(numbers, most.bit_length())
        elif len(numbers) == 3:
            total = add_with_carry(*numbers)
        else:
            total = numbers[0] + numbers[1]
        return self.register(total, most, due)
