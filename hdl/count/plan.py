"""Turn a job into the range to search and the number of ones to look for."""

from amaranth.hdl import Cat, Module, Mux, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from gridsweep.hdl.count.pipeline import above, delayed


class Plan(wiring.Component):
    """Work out a job, a little on each clock. Outputs are right ``latency`` clocks after ``job``.

    A square grid has as many paths that start down as start right. So its first step is taken to
    be down, which leaves a grid one step shorter, and ``halved`` asks for the count to be doubled.

    Members
    -------
    job : In(layout)
    hold : In(1)
        Keeps ``target``, ``folded``, ``halved`` and ``overflow`` when ``job`` goes away.
    upper : In(1)
    bound : Out(width)
        An end of the range: ``high`` on the clock after ``upper``, and otherwise ``~low``.
    target : Out(range(max_steps + 1))
        The ones in a hit.
    folded : Out(range(fold + 1))
        The fold, or the number of steps if that is less.
    """

    job: data.View
    hold: Signal
    upper: Signal
    bound: Signal
    target: Signal
    folded: Signal
    halved: Signal
    overflow: Signal

    latency = 5

    def __init__(self, job: data.Layout, *, fold: int, max_steps: int) -> None:
        self.fold, self.max_steps = fold, max_steps
        super().__init__(
            {"job": In(job), "hold": In(1), "halved": Out(1), "overflow": Out(1)}
            | {"upper": In(1), "bound": Out(job["high"].width)}
            | {"target": Out(range(max_steps + 1)), "folded": Out(range(fold + 1))}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        job, bits = self.job, self.max_steps.bit_length()
        down, right = job.down[:bits], job.right[:bits]

        huge = delayed(m, Cat(job.down[bits:], job.right[bits:]).any(), 1)
        square = delayed(m, down == right, 1)
        may_halve = delayed(m, down.any() & ~job.sliced, 1)
        steps = delayed(m, self.target + right, 1)
        with m.If(~self.hold):
            m.d.sync += [
                self.halved.eq(square & may_halve),
                self.target.eq(down - self.halved),
                self.folded.eq(Mux(above(steps, self.fold), self.fold, steps)),
                self.overflow.eq(huge | above(Cat(self.halved, steps), 2 * self.max_steps)),
            ]

        # One bit for each step above the fold. Compare fours and units apart, to share the logic.
        places = [divmod(self.fold + bit, 4) for bit in range(len(self.bound))]
        fours = range(places[0][0] - 1, places[-1][0] + 1)
        past_four = {n: delayed(m, above(steps[:bits][2:], n) & ~job.sliced, 1) for n in fours}
        past_unit = [delayed(m, above(steps[:2], n), 1) for n in range(4)]
        all_ones = Cat(past_four[n] | past_four[n - 1] & past_unit[unit] for n, unit in places)
        high, low = (end & job.sliced.replicate(len(end)) for end in (job.high, job.low))
        m.d.comb += self.bound.eq(delayed(m, Mux(self.upper, high, ~low), 1) | all_ones)
        return m
