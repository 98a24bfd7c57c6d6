"""A stop on the ring: a few walkers, and the shift register that loads them."""

from amaranth.hdl import Cat, Module, Mux, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from gridsweep.hdl.common.popcount import Popcount
from gridsweep.hdl.common.signals import delay, wire
from gridsweep.hdl.common.synthesis import keep_hierarchy, kept_submodule
from gridsweep.hdl.count.tree.walker import Walker, from_lowest_set


def slot_layout(steps: int, lanes: int) -> data.StructLayout:
    """What moves on by one station on each cycle.

    If the slot is ``full``, then ``first`` is the first path of a subtree. ``visits`` adds up the
    busy walkers that the slot has passed on this lap, and ``clear`` stops them.
    """
    return data.StructLayout({"full": 1, "first": steps, "visits": range(lanes + 1), "clear": 1})


class Station(wiring.Component):
    """Takes the subtree that is passing, if a walker is idle and no other is being loaded.

    For a subtree of K steps:

    ======  ==============================================================
    Cycle   What happens
    ======  ==============================================================
    0       The station ``takes`` it, and notes which walkers are idle
    1 to K  ``loading``: its first path is shifted into every idle walker
    K + 1   The lowest of those noted visits that path
    K + 3   The station is ``free`` again, if it still has an idle walker
    ======  ==============================================================

    On a full chip a station's walkers may lie far apart, so no logic to or from them is more than
    two look-up tables deep.

    Members
    -------
    arriving : In(slot_layout)
    leaving : Out(slot_layout)
        The same slot a cycle later. Its ``visits`` gain those of ``popcount.latency`` cycles ago.
    """

    arriving: data.View
    leaving: data.View

    def __init__(self, slot: data.StructLayout, lanes: int) -> None:
        self.steps = slot["first"].width
        self.walkers = [Walker(self.steps) for _ in range(lanes)]
        self.popcount = Popcount((lanes,))
        super().__init__({"arriving": In(slot), "leaving": Out(slot)})

    def elaborate(self, platform: object) -> Module:
        m = keep_hierarchy(Module())
        m.submodules.popcount = popcount = self.popcount
        arriving, slot = self.arriving, Signal.like(self.leaving, name="slot", reset_less=True)
        busy = wire(m, Cat(walker.busy for walker in self.walkers), "busy")

        free, loading = Signal(reset_less=True), Signal(reset_less=True)
        takes = wire(m, arriving.full & free, "takes")
        shifter = Signal(self.steps, reset_less=True)
        m.d.sync += shifter.eq(Mux(loading, shifter << 1, arriving.first))
        idle_so_far = Signal(len(busy), reset_less=True)  # Ones from the lowest idle walker up.
        idle_so_far_now = from_lowest_set(kept_submodule(m, "search"), ~busy)
        with m.If(~loading):
            m.d.sync += idle_so_far.eq(idle_so_far_now)

        # ``clear`` outlasts these delays, so what is left in them starts nothing.
        nearly_loaded = delay(m, takes, "nearly_loaded", self.steps - 1)
        lowest_idle = idle_so_far & ~(idle_so_far << 1)[: len(busy)]
        starts = delay(m, lowest_idle & nearly_loaded.replicate(len(busy)), "starts")
        loaded = delay(m, nearly_loaded, "loaded")
        # ``idle_so_far`` knows of the new walker only from cycle K + 2, hence ``was_loading``.
        m.d.sync += [
            loading.eq((takes | (loading & ~loaded)) & ~arriving.clear),
            free.eq(idle_so_far[-1] & ~takes & ~loading & ~delay(m, loading, "was_loading")),
        ]

        for n, walker in enumerate(self.walkers):
            m.submodules[f"walker{n}"] = walker
            m.d.comb += [
                walker.serial.eq(shifter[-1]),
                walker.start.eq(starts[n]),
                walker.clear.eq(arriving.clear),
            ]

        m.d.comb += [popcount.word.eq(busy), self.leaving.eq(slot)]
        m.d.sync += [
            slot.full.eq(arriving.full & ~free & ~arriving.clear),
            slot.first.eq(arriving.first),
            slot.visits.eq(arriving.visits + popcount.ones),
            slot.clear.eq(arriving.clear),
        ]
        return m
