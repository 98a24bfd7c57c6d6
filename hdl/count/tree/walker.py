"""One lane of the tree: it visits the paths of a small subtree, one on every cycle."""

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from gridsweep.hdl.common.signals import wire
from gridsweep.hdl.common.synthesis import keep_hierarchy


class Walker(wiring.Component):
    """Step from each path of a subtree straight to the next, with no stack and no inner nodes.

    A path is ``steps`` bits, with a 1 for each step down. The walker takes them in the *cool-lex*
    order of Ruskey and Williams, which needs less logic than the tree's own order. Write a path
    with bit 0 on the left, and call a 1 that follows a 0 a *rise*. The next path is made by moving
    the bit after the first rise to the front, or the last bit if there is no such bit::

        1100 -> 0110 -> 1010 -> 0101 -> 0011 -> 1001

    The walk starts with all of the ones at the front, and ends when the next path would be that
    one again.

    A step shifts the bits up to the one that moves. An idle walker takes the same steps, but puts
    ``serial`` at the front. Bits stay put only beyond a rise, and a first path has none. So those
    that have come in always shift, whatever lies beyond them, and loading takes one multiplexer.

    Members
    -------
    serial : In(1)
        The first path of a subtree, from its last bit to bit 0, on ``steps`` idle cycles on end.
    start : In(1)
        Comes with bit 0.
    clear : In(1)
        Drops the subtree. Reset does not.
    busy : Out(1)
        High on each cycle on which ``path`` is visited.
    """

    serial: Signal
    start: Signal
    clear: Signal
    busy: Signal

    def __init__(self, steps: int) -> None:
        self.path = Signal(steps, name="path", reset_less=True)
        super().__init__({"serial": In(1), "start": In(1), "clear": In(1), "busy": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = keep_hierarchy(Module())
        path, busy = self.path, Signal(name="walking", reset_less=True)
        rises = wire(m, Cat(0, path[1:] & ~path[:-1]), "rises")
        risen = from_lowest_set(m, rises)
        stays = wire(m, Cat(0, 0, risen[:-2]), "stays")
        # With no rise before the last bit, the search gives 0. That is right for the first path,
        # which ends with a 0, and the only other such path is the last.
        front = Mux(busy, at_lowest_set(m, rises[1:-1], path[2:]), self.serial)
        # Unless it is the only path, the first also starts with a 1.
        is_last = ~risen[-2] & (path[-1] | ~path[0])

        # These are gates, since a flip-flop with an enable or a reset of its own packs badly.
        m.d.sync += path.eq((path & stays) | (Cat(front, path[:-1]) & ~stays))
        m.d.sync += busy.eq((self.start | (busy & ~is_last)) & ~self.clear)
        m.d.comb += self.busy.eq(busy)
        return m


def from_lowest_set(m: Module, bits: Value) -> Value:
    """Ones from the lowest set bit up: ``bits | -bits``, without the carry chain."""
    for level in range(ceil_log2(len(bits))):
        bits = wire(m, (bits | bits.shift_left(2**level))[: len(bits)], "spread")
    return bits


def at_lowest_set(m: Module, marks: Value, bits: Value) -> Value:
    """The one of ``bits`` that is at the lowest of ``marks``, or 0 if there is none."""
    found = wire(m, marks & bits, "found")
    # After each level, bit x holds the answer for twice as long a stretch from x up.
    for level in range(ceil_log2(len(marks))):
        found = wire(m, found | (~marks & found.shift_right(2**level)), "found")
        marks = wire(m, marks | marks.shift_right(2**level), "marks")
    return found[:1].any()
