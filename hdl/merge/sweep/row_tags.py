"""Keeps the tags of a sparse map's rows for the two stages that need to know where a row is."""

from amaranth.hdl import Cat, Module, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from gridsweep.hdl.common.signals import delay, delay_taps
from gridsweep.hdl.merge.sweep.look_ahead import ROWS_AHEAD
from gridsweep.hdl.merge.sweep.row_filter import ROW_TAG
from gridsweep.hdl.ports import SIZE_BITS


class RowTags(wiring.Component):
    """Follows the row pipeline from the side. On cycle 0 a word's sideband leaves the sequencer.

    Members
    -------
    sideband : In(sideband)
        The sequencer's.
    row : In(ROW_TAG)
        That word's, a cycle later.
    in_sight : Out(ROWS_AHEAD)
        For ``LookAhead``, which has the word on ``look_ahead_cycle``, and is a row behind.
    y : Out(SIZE_BITS)
        For ``Stacker``, which gives the word on ``output_cycle``, and is ``row_delay`` rows behind.
    """

    sideband: data.View
    row: data.View
    in_sight: Signal
    y: Signal

    def __init__(
        self, sideband: data.Layout, *, look_ahead_cycle: int, output_cycle: int, row_delay: int
    ) -> None:
        self.look_ahead_cycle, self.output_cycle = look_ahead_cycle, output_cycle
        self.row_delay = row_delay
        outputs = {"in_sight": Out(ROWS_AHEAD), "y": Out(SIZE_BITS)}
        super().__init__({"sideband": In(sideband), "row": In(ROW_TAG), **outputs})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        sideband = delay_taps(m, self.sideband, "sideband", self.output_cycle)

        def history(name: str, cycle: int, rows: int) -> list[Value]:
            """That field for the word at ``cycle``, and for each of the ``rows`` above it."""
            now = delay(m, self.row[name], name, cycle - 1)
            above = [
                Signal(len(now), name=f"{name}_up{n + 1}", reset_less=True) for n in range(rows)
            ]
            with m.If(sideband[cycle].valid & sideband[cycle].row_end):
                m.d.sync += Cat(above).eq(Cat(now, *above))
            return [now, *above]

        m.d.comb += self.y.eq(history("y", self.output_cycle, self.row_delay)[-1])
        # gaps[n] is the rows dropped just above ``LookAhead``'s rows[n]. So its boundary n is
        # ROWS_AHEAD - n + sum(gaps[n:]) rows ahead, and is in sight if that sum is at most n. The
        # first gap is left out since that stage is a row behind, and all are a cycle early since
        # ``in_sight`` is a register.
        _, *gaps = history("gap", self.look_ahead_cycle - 1, ROWS_AHEAD)
        m.d.sync += self.in_sight.eq(Cat(sum(gaps[n:]) <= n for n in range(ROWS_AHEAD)))
        return m
