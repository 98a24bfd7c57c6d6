"""All the lanes, in a chain of groups, so that no wire has to cross the chip."""

from typing import NamedTuple

from amaranth.hdl import Cat, Const, Module, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from gridsweep.hdl.count.accumulator import even_segments, spans
from gridsweep.hdl.count.lane import Lane
from gridsweep.hdl.count.pipeline import delayed
from gridsweep.hdl.count.popcount import compress
from gridsweep.hdl.count.schedule import VALID_LAG

GROUP = 12  # The most lanes that share one copy of the orders.


class Term(NamedTuple):
    value: Value
    most: int


def add(m: Module, terms: list[Term]) -> Term:
    """A registered sum, no wider than it needs to be."""
    values, most = [term.value for term in terms], sum(term.most for term in terms)
    total = Cat(compress(values)) if most <= 3 and len(terms) == most else sum(values, Const(0, 0))
    return Term(delayed(m, total[: most.bit_length()], 1), most)


def gather(m: Module, group: list[Lane]) -> Term:
    """The sum of a group's hits, in at most log2(len(group)) clocks."""
    terms = [Term(lane.hits, lane.most_hits) for lane in group]
    while len(terms) > 1:
        size = 3 if terms[0].most == 1 else 2
        terms = [add(m, terms[at : at + size]) for at in range(0, len(terms), size)]
    return terms[0]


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
        self._groups = [self.lanes[at] for at in spans(even_segments(lanes, GROUP))]
        self._wait = self.lanes[0].valid_lag - VALID_LAG

        lane, hops = self.lanes[0], len(self._groups) - 1
        levels = (len(self._groups[0]) - 1).bit_length()
        self.latency = self._wait + lane.hits_lag + levels + 2 * hops
        super().__init__(
            {"orders": In(lane.orders.shape()), "first_valid": In(1)}
            | {"hits": Out(range(lanes * lane.most_hits + 1))}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        head = data.View(self.orders.shape(), Signal(len(self.orders.as_value()), name="head"))
        m.d.comb += [head.eq(self.orders), head.valid.eq(delayed(m, self.orders.valid, self._wait))]
        orders = head.as_value()
        for group in self._groups:
            m.d.comb += [lane.orders.eq(orders) for lane in group]
            orders = delayed(m, orders, 1)
        m.d.comb += self.lanes[0].orders.valid.eq(delayed(m, self.first_valid, self._wait))

        for n, lane in enumerate(self.lanes):
            m.submodules[f"lane{n}"] = lane
        # Only the grand total matters, so a nearer group does not wait for a farther one.
        *nearer, total = (gather(m, group) for group in self._groups)
        for term in reversed(nearer):
            total = add(m, [term, total])
        m.d.comb += self.hits.eq(total.value)
        return m
