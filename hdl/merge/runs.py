"""Corners and runs on the boundary between two rows, a word at a time.

Bit x of a word of points is the point to the left of cell x. Point x is *joined* to point x + 1
where cell x is set in both rows, and a *run* is a stretch of joined points. An adder's carry
spreads a mark along a run, so one addition serves every run in a word.
"""

from typing import NamedTuple

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import data

from gridsweep.hdl.merge.bits import all_set, mirror
from gridsweep.hdl.merge.pipeline import register, west, wire


class Runs(NamedTuple):
    """Bit 0 is set if a run comes in from the word before; bit x + 1 joins x to x + 1."""

    links: Value

    @property
    def to_left(self) -> Value:
        return self.links[:-1]

    @property
    def to_right(self) -> Value:
        return self.links[1:]

    @property
    def inner(self) -> Value:
        """The points with all four cells set."""
        return self.to_left & self.to_right

    def later(self, m: Module) -> "Runs":
        return Runs(register(m, self.links, "links"))


class Boundary:
    """The points between the rows ``above`` and ``below``."""

    def __init__(self, m: Module, above: Value, below: Value, slot: data.View) -> None:
        above_west, below_west = west(m, above, slot), west(m, below, slot)
        self.runs = Runs(wire(m, Cat(above_west[0] & below_west[0], above & below), "links"))
        self.inside_above = above & above_west
        self.inside_below = below & below_west
        # Reflex corners, by the way in which a vertical cut would leave them.
        self.up_corners = self.inside_above & (below ^ below_west)
        self.down_corners = self.inside_below & (above ^ above_west)
        self.corners = self.up_corners | self.down_corners


def _sum(m: Module, starts: Value, links: Value, carry_in: Value | int) -> Signal:
    # The carry enters through an extra low bit, which keeps the sum to one carry chain.
    return wire(m, (Cat(1, links) + Cat(carry_in, starts))[1:], "sum")


def carries(m: Module, marks: Value, links: Value, carry_in: Value | int) -> Signal:
    """Bit x + 1 is set where link x is set, and bit x is set or marked."""
    starts = wire(m, marks & links, "starts")
    return wire(m, _sum(m, starts, links, carry_in) ^ links ^ starts, "carries")


def carries_leftward(m: Module, marks: Value, runs: Runs, carry_in: Value | int) -> Signal:
    return carries(m, mirror(m, marks), mirror(m, runs.to_left), carry_in)


def after(m: Module, marks: Value, runs: Runs, slot: data.View) -> Value:
    """Whether a point has a mark to its left in the same run.

    This is the bare sum, so it is inverted at the points that are unmarked and joined to the right.
    """
    return after_starts(m, marks & runs.to_right, runs, slot)


def after_starts(m: Module, starts: Value, runs: Runs, slot: data.View) -> Value:
    """``after``, for marks that are all joined to the right."""
    carry = Signal()
    total = _sum(m, starts, runs.to_right, carry)
    with m.If(slot.valid):
        m.d.sync += carry.eq(total[-1])
    return total[:-1]


class Backfill:
    """Finds the points that have a mark to their right in the same run.

    That mark may be many words ahead. So each boundary comes by twice, a row apart: ``survey``
    leaves a note for each run that crosses from word to word, and ``fill`` takes them in turn.
    """

    def __init__(self, m: Module, words: int) -> None:
        self._m = m
        self._push, self._note, self._pop, self._head = (Signal() for _ in range(4))

        # A shift register is the smallest queue on a chip that has no RAM in its logic cells.
        notes = Signal(max(words - 1, 2), reset_less=True)
        oldest = Signal(range(-1, len(notes)), init=-1)
        head_valid, empty = Signal(), oldest[-1]
        needs_head = self._pop | ~head_valid
        with m.If(self._push):
            m.d.sync += notes.eq(Cat(self._note, notes))
        with m.If(needs_head):
            m.d.sync += [self._head.eq(notes.bit_select(oldest[:-1], 1)), head_valid.eq(~empty)]
        with m.If(self._push != (needs_head & ~empty)):
            m.d.sync += oldest.eq(oldest + Mux(self._push, 1, -1))

    def survey(self, marks: Value, runs: Runs, slot: data.View) -> None:
        """A note is ready for ``fill`` two clocks after the word in which its run ends."""
        m = self._m
        m.d.sync += self._note.eq(carries_leftward(m, marks, runs, 0)[-1])
        m.d.sync += self._push.eq(slot.valid & runs.links[0] & ~all_set(m, runs.links))

    def fill(self, marks: Value, runs: Runs, slot: data.View) -> Value:
        """The result comes a clock later."""
        m = self._m
        m.d.sync += self._pop.eq(slot.valid & runs.links[-1] & ~all_set(m, runs.links))
        marks, runs = register(m, marks, "marks"), runs.later(m)

        held = Signal(reset_less=True)  # For a run that goes right through later words.
        with m.If(self._pop):
            m.d.sync += held.eq(self._head)
        note = self._pop & self._head | ~self._pop & runs.links[-1] & held
        return mirror(m, carries_leftward(m, marks, runs, note)[:-1])
