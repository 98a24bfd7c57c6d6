"""The scanner visits every row that news can reach, in order, and few others."""

import random
from collections import deque
from itertools import pairwise
from typing import Any

import cocotb
from cocotb.triggers import RisingEdge

from gridsweep.hdl.exact.planes import ROW_CLOCKS, Geometry
from gridsweep.sim.benches import exact_points as points
from gridsweep.sim.icarus import bench_settings

GEOMETRY = Geometry(max_width=80, max_height=32, lanes=16)
LATENCY = 6
OVERRUN = 3  # Rows begun before the first of them is known to be unchanged.


async def run_pass(dut: Any, news: set[int], carried: set[int]) -> list[tuple[int, Any]]:
    """Reports on the first word of these rows, and gives each slot with its clock."""
    await points.pulse(dut, dut.start)
    slots, reports, clock = [], deque([None] * (LATENCY - 1)), 0
    while not dut.done.value:
        await RisingEdge(dut.clk)
        clock += 1
        slot = GEOMETRY.slot.from_bits(int(dut.slot.value))
        slots += [(clock, slot)] * slot.valid
        reports.append(slot.place.y if slot.valid and slot.place.word == 0 else None)
        y = reports.popleft()
        dut.news.value, dut.carried.value = y in news, y in carried
    return slots


@cocotb.test(timeout_time=1, timeout_unit="ms")
@cocotb.parametrize((("height", "words"), [(1, 1), (32, 1), (25, 2), (18, 5)]))
async def visits_the_rows_that_can_change(dut: Any, height: int, words: int) -> None:
    await points.begin(dut, "start", "restart", "whole", "news", "carried")
    dut.last.value = GEOMETRY.place.const({"y": height - 1, "word": words - 1}).as_bits()
    await points.pulse(dut, dut.restart)
    word_clocks, listed, step = bench_settings()["word_clocks"], set(), 1

    for _ in range(8):
        whole, step = not listed, -step
        dut.whole.value = whole
        due, news, carried, changed = [], set(), set(), False
        for y in range(height)[::step]:
            if whole or y in listed or changed:
                due.append(y)
                kind = random.choices([news, carried, set()], [2, 3, 5])[0]
                kind.add(y)
                changed = whole or y in listed or y in news | carried
        slots = await run_pass(dut, news, carried)

        rows = [slot.place.y for _, slot in slots[::words]]
        assert rows == sorted(set(rows))[::step] and bool(dut.down.value) == (step == 1)
        assert set(due) <= set(rows) <= {y + step * more for y in due for more in range(OVERRUN)}
        order = range(words)[::step]
        assert [(s.place.y, s.place.word, s.row_end, s.follows) for _, s in slots] == [
            (y, word, word == order[-1], y - step in rows) for y in rows for word in order
        ]
        for (before, _), (after, _) in pairwise(slots[::words]):
            assert after - before == max(ROW_CLOCKS, words * word_clocks)
        assert all((clock - slots[0][0]) % word_clocks == 0 for clock, _ in slots)
        listed = set(rows) if whole else news
        assert bool(dut.work.value) == bool(listed)
