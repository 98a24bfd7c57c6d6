"""All the lanes, in a chain of groups, so that no wire has to cross the chip."""

from amaranth.hdl import Module, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from gridsweep.hdl.count.lane import Lane, orders_layout
from gridsweep.hdl.count.pipeline import Adders, Term, delayed
from gridsweep.hdl.count.schedule import VALID_LAG

GROUP = 12  # Lanes that share one copy of the orders.


class Bank(wiring.Component):
    """Lanes that count in step, lane n starting at ``start - n``.

    Orders move down the chain by one group a clock, and sums of hits move back up it.

    Members
    -------
    orders : In(orders_layout)
        For every lane. Here ``valid`` follows its value by ``VALID_LAG`` clocks.
    first_valid : In(1)
        Takes the place of ``orders.valid`` in lane 0.
    hits : Out(unsigned)
        Every hit is counted here once, at most ``latency`` clocks after its ``valid``.
    """

    orders: data.View
    first_valid: Signal
    hits: Signal

    def __init__(self, segments: tuple[int, ...], *, lanes: int, fold: int, start: int) -> None:
        self.lanes = [Lane(segments, fold=fold, start=start - n) for n in range(lanes)]
        self._groups = [self.lanes[at : at + GROUP] for at in range(0, lanes, GROUP)]
        self._wait = self.lanes[0].valid_lag - VALID_LAG

        self._adders = Adders()
        *nearer, total = (self._gather(group, n) for n, group in enumerate(self._groups))
        for term in reversed(nearer):
            # Only the grand total matters, so the nearer group does not wait for the farther.
            total = self._adders.add([term._replace(due=max(term.due, total.due)), total])
        self._total, self.latency = total.value, total.due

        orders = orders_layout(sum(segments), fold)
        super().__init__(
            {"orders": In(orders), "first_valid": In(1), "hits": Out(len(total.value))}
        )

    def _gather(self, group: list[Lane], hops: int) -> Term:
        terms = [Term(x.hits, x.most_hits, self._wait + hops + x.hits_lag) for x in group]
        while len(terms) > 1:
            size = 3 if terms[0].most == 1 else 2
            terms = [
                self._adders.add(few) if len(few := terms[at : at + size]) > 1 else few[0]
                for at in range(0, len(terms), size)
            ]
        return terms[0]

    def elaborate(self, platform: object) -> Module:
        m = Module()
        layout = self.orders.shape()
        orders = Signal(layout)
        m.d.comb += [
            orders.eq(self.orders),
            orders.valid.eq(delayed(m, self.orders.valid, self._wait)),
        ]
        for group in self._groups:
            m.d.comb += [lane.orders.eq(orders) for lane in group]
            orders = delayed(m, Value.cast(orders), 1)
        m.d.comb += self.lanes[0].orders.valid.eq(delayed(m, self.first_valid, self._wait))

        for n, lane in enumerate(self.lanes):
            m.submodules[f"lane{n}"] = lane
        m.d.sync += self._adders.statements
        m.d.comb += self.hits.eq(self._total)
        return m
