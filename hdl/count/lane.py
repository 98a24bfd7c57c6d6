"""One lane of the fast counter: a down-counter, a popcount of all its bits and a verdict."""

from math import comb

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, memory, wiring
from amaranth.lib.wiring import In, Out

from gridsweep.hdl.count.accumulator import Accumulator
from gridsweep.hdl.count.pipeline import delayed
from gridsweep.hdl.count.popcount import Popcount
from gridsweep.hdl.count.schedule import VALID_LAG


def orders_layout(width: int, fold: int) -> data.StructLayout:
    """What a lane is told on each clock.

    ``clear`` and ``step`` drive its counter, and ``valid`` says that a recent value was in
    the range. A hit has ``target`` ones, and ``folded`` of its bits are folded.
    """
    return data.StructLayout(
        {
            "clear": 1,
            "step": width,
            "valid": 1,
            "target": range(width + fold + 1),
            "folded": range(fold + 1),
        }
    )


class Lane(wiring.Component):
    """Examine one value on every clock.

    Members
    -------
    orders : In(orders_layout)
        ``valid`` follows the value that it speaks of by ``valid_lag`` clocks.
    hits : Out(range(most_hits + 1))
        The paths that the value stands for, ``hits_lag`` clocks after ``valid``.
    """

    orders: data.View
    hits: Signal

    def __init__(self, segments: tuple[int, ...], *, fold: int, start: int) -> None:
        self.fold = fold
        self.counter = Accumulator(segments, start=start)
        self.popcount = Popcount(segments)
        self.most_hits = comb(fold, fold // 2)
        first_used = self.popcount.latency if fold else self.popcount.dues[0]
        self.valid_lag = max(first_used, VALID_LAG)
        self._padding = self.valid_lag - first_used
        self.hits_lag = 3 if fold else self.popcount.latency - first_used + 1
        orders = orders_layout(sum(segments), fold)
        super().__init__({"orders": In(orders), "hits": Out(range(self.most_hits + 1))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.counter = counter = self.counter
        m.submodules.popcount = popcount = self.popcount
        m.d.comb += [
            counter.clear.eq(self.orders.clear),
            counter.step.eq(self.orders.step),
            popcount.word.eq(delayed(m, counter.value, self._padding)),
        ]
        m.d.comb += self.hits.eq(self._ways_to_finish(m) if self.fold else self._is_hit(m))
        return m

    def _is_hit(self, m: Module) -> Value:
        """Compare each digit of the count with the target as soon as it is known."""
        hit, dues = self.orders.valid, self.popcount.dues
        differences = self.popcount.digits ^ self.orders.target
        for clock in range(dues[0], dues[-1] + 1):
            wrong = Cat(differences[place] for place, due in enumerate(dues) if due == clock)
            hit = delayed(m, hit & ~wrong.any(), 1)
        # The build keeps a module that holds this attribute whole. Mapped alone, a lane stays two
        # tables deep; in a flat design it would be let grow as deep as the slowest logic there.
        verdict = Signal(attrs={"keep_hierarchy": 1})
        m.d.comb += verdict.eq(hit)
        return verdict

    def _ways_to_finish(self, m: Module) -> Value:
        """C(folded, target - ones) from Pascal's triangle in a ROM."""
        column_bits = self.fold.bit_length()
        triangle = [comb(n, k) for n in range(self.fold + 1) for k in range(2**column_bits)]
        m.submodules.triangle = rom = memory.Memory(
            shape=len(self.hits), depth=len(triangle), init=triangle
        )
        entry = rom.read_port()
        missing = delayed(m, self.orders.target - self.popcount.ones, 1)
        in_table = delayed(m, self.orders.valid, 1) & (missing[column_bits:] == 0)
        m.d.comb += entry.addr.eq(Cat(missing[:column_bits], self.orders.folded))
        return delayed(m, Mux(delayed(m, in_table, 1), entry.data, 0), 1)
