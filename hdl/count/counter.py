"""The fast counter: ``TextbookCounter`` with lanes, a fold and a pipeline."""

from math import comb

from amaranth.hdl import Cat, Module, Mux, Signal

from gridsweep.hdl.count.accumulator import Accumulator, Tally, even_segments, full_segments
from gridsweep.hdl.count.bank import Bank
from gridsweep.hdl.count.pipeline import delayed
from gridsweep.hdl.count.plan import Plan
from gridsweep.hdl.count.schedule import SEGMENT, Schedule
from gridsweep.hdl.ports import CountingCore


class Counter(CountingCore):
    """Count the numbers of ``down + right`` bits that have ``down`` ones.

    Each of ``lanes`` lanes examines one value a clock. The low ``fold`` bits are stepped over: a
    value is the bits above them, and a table says how many hits it stands for. A grid of more than
    ``max_steps`` steps gives ``overflow``.

    With the job's ``sliced`` set, only the values from ``high`` down to ``low`` are examined.
    ``progress`` counts the values examined. The core reads a job for ``setup`` clocks before it
    takes it; from then on it needs ``clocks(...)`` clocks.
    """

    setup = Plan.latency

    def __init__(self, *, lanes: int = 1, fold: int = 0, max_steps: int = 40) -> None:
        if lanes < 1:
            raise ValueError(f"lanes must be at least 1, not {lanes}")
        if max_steps < 1:
            raise ValueError(f"max_steps must be at least 1, not {max_steps}")
        if not 0 <= fold <= max_steps:
            raise ValueError(f"fold must be from 0 to {max_steps}, not {fold}")
        self.lanes, self.fold, self.max_steps = lanes, fold, max_steps
        width = max(1, max_steps - fold)
        super().__init__(
            count_width=comb(max_steps, max_steps // 2).bit_length(),
            progress_width=width + 1,
            options={"sliced": 1, "high": width, "low": width},
        )

        self._schedule = Schedule(width=width, lanes=lanes)
        segments = full_segments(width, max(SEGMENT, lanes.bit_length()))
        start = self._schedule.lane_start(segments)
        self._bank = Bank(segments, lanes=lanes, fold=fold, start=start)
        self._total_segments = even_segments(self.count_width, SEGMENT)
        # Clocks for the last hit to reach the total and for the last carry to cross it.
        self._drain = max(self._bank.latency + len(self._total_segments), Tally.latency)

    def values(self, down: int, right: int) -> int:
        """How many values a whole grid has to examine: where ``progress`` ends."""
        halved = down == right > 0
        return 2 ** max(0, down + right - halved - self.fold)

    def clocks(self, down: int, right: int) -> int:
        """The clocks from taking a whole grid to offering its result, both included."""
        if down + right > self.max_steps:
            return self._drain + 4
        return self.slice_clocks(self.values(down, right) - 1, 0)

    def slice_clocks(self, high: int, low: int) -> int:
        """The same for a slice."""
        return self._schedule.clocks(high - low + 1) + self._drain + 2

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.plan = plan = Plan(
            self.job.payload.shape(), fold=self.fold, max_steps=self.max_steps
        )
        m.submodules.schedule = schedule = self._schedule
        m.submodules.bank = bank = self._bank
        m.submodules.total = total = Accumulator(self._total_segments)
        m.submodules.progress = progress = Tally(
            len(self.progress), most=self.lanes, longest_segment=SEGMENT
        )

        busy = self._control(m, plan)
        clear = delayed(m, ~busy, 1)
        examined = Mux(schedule.valid, self.lanes, schedule.first_valid)
        m.d.comb += [
            plan.job.eq(self.job.payload),
            plan.hold.eq(busy),
            schedule.bound.eq(plan.bound),
            bank.orders.clear.eq(schedule.clear),
            bank.orders.step.eq(schedule.step),
            bank.orders.valid.eq(schedule.valid),
            bank.orders.target.eq(plan.target),
            bank.orders.folded.eq(plan.folded),
            bank.first_valid.eq(schedule.first_valid),
            total.clear.eq(clear),
            total.step.eq(delayed(m, bank.hits << plan.halved, 1)),
            progress.clear.eq(clear),
            progress.step.eq(delayed(m, examined, 1)),
            self.progress.eq(progress.total),
            self.result.p.count.eq(total.value),
            self.result.p.overflow.eq(plan.overflow),
        ]
        return m

    def _control(self, m: Module, plan: Plan) -> Signal:
        """Drive the handshakes. The signal returned is high from taking a job until idle."""
        job, result, schedule = self.job, self.result, self._schedule
        # One token moves through these, and job.ready and result.valid. The lanes have no reset,
        # so after one the token starts where it waits for their old hits to drain away.
        idle = Signal()
        reading = Signal(self.setup - 1)
        searching = Signal()
        draining = Signal(init=1)

        busy = Signal()
        owed = Signal()  # The job has been taken and not aborted.
        timer = Signal(range(-1, self._drain), init=self._drain - 2)
        drained = draining & timer[-1]
        ended = searching & (schedule.done | schedule.stop)
        still_owed = owed & ~self.abort
        finished = drained & ~still_owed | result.valid & result.ready
        m.d.sync += [
            idle.eq(finished | idle & ~job.valid),
            Cat(reading, job.ready).eq(Cat(idle & job.valid, reading)),
            searching.eq(job.ready | searching & ~ended),
            draining.eq(ended | draining & ~drained),
            result.valid.eq(drained & still_owed | result.valid & ~result.ready),
            timer.eq(Mux(draining, timer - 1, timer.init)),
            busy.eq(job.ready | busy & ~finished),
            owed.eq(job.ready | still_owed & ~drained),
            schedule.stop.eq(searching & (~owed | plan.overflow)),
        ]
        m.d.comb += [schedule.start.eq(reading[-2]), plan.upper.eq(reading[-1])]
        return busy
