"""Grow, Steal and Columns, each on random rows against its rule applied a line at a time."""

import random
from collections.abc import Callable
from typing import Any

import cocotb
import numpy as np
from cocotb.triggers import FallingEdge

from gridsweep.grid import Grid
from gridsweep.hdl.exact.planes import MARKS, ROW_CLOCKS, VERTICAL
from gridsweep.sim.benches import exact_points as points
from gridsweep.sim.benches.exact_points import GEOMETRY, LANES, Planes
from gridsweep.sim.icarus import bench_settings

SIZE = (GEOMETRY.max_height, GEOMETRY.max_width)
WORDS = SIZE[1] // LANES


def random_planes() -> Planes:
    """Marks of any density, with one state for each horizontal line in each word."""
    planes = {name: points.noise(SIZE, random.choice([0.03, 0.3])) for name in MARKS}
    planes |= {name: points.noise(SIZE, 0.85) for name in ("cells", "across")}
    planes["west"] = np.pad(planes["cells"], ((0, 0), (1, 0)))[:, :-1]
    for y, word in np.ndindex(SIZE[0], WORDS):
        for run in points.runs(planes["across"][y, points.lanes_of(word)]):
            for name in ("live", "tagged"):
                planes[name][y, points.lanes_of(word)][run] = random.random() < 0.4
    return planes


def spread(seeds: Grid, across: Grid, down: bool) -> tuple[Grid, Grid]:
    """The points that a pass reaches from ``seeds``, and each line's first seed in its order."""
    reached, first = np.zeros_like(seeds), np.zeros_like(seeds)
    for y, joined in enumerate(across):
        for run in points.runs(joined):
            xs = np.arange(run.start, run.stop)[:: 1 if down else -1]
            for x in xs[seeds[y, xs]][:1]:
                first[y, x] = True
                reached[y, xs] = xs // LANES >= x // LANES if down else xs // LANES <= x // LANES
    return reached, first


def grow(i: Planes, down: bool) -> tuple[Planes, Grid]:
    joining, _ = spread(i["live"] | i["reached"] & i["mate"], i["across"], down)
    live = joining & ~(i["tagged"] & ~i["live"])
    found = live & ~i["reached"]
    o = {"live": live, "reached": i["reached"] | found, "parent": i["parent"] | found}
    return o, found | (live != i["live"])


def steal(i: Planes, down: bool) -> tuple[Planes, Grid]:
    claims, was_taken = (
        i["free"] & i["live"] & (i["parent"] | i["tagged"]),
        i["tagged"] & ~i["live"],
    )
    taken, first = spread(claims | was_taken, i["across"], down)
    wins, displaced = claims & first, i["mate"] & taken & ~was_taken
    mate, free = i["mate"] & ~displaced | wins, i["free"] & ~wins | displaced
    return {"taken": taken, "mate": mate, "free": free}, taken != was_taken


def columns(i: Planes, down: bool) -> tuple[Planes, Grid]:
    """The bench gives ``mate`` and ``parent`` as the results for ``free`` and ``reached``."""
    o, joined = {name: i[name].copy() for name in VERTICAL}, (i["cells"] & i["west"])[:-1]
    source, target = (slice(-1), slice(1, None))[:: 1 if down else -1]
    for name, result in zip(VERTICAL, ("mate", "parent"), strict=True):
        o[name][target][joined] = i[result][source][joined]
    return o, (o["free"] != i["free"]) | (o["reached"] != i["reached"])


RULES: dict[str, Callable[[Planes, bool], tuple[Planes, Grid]]] = {
    "Grow": grow,
    "Steal": steal,
    "Columns": columns,
}


@cocotb.test(timeout_time=1, timeout_unit="ms")
@cocotb.parametrize(down=[True, False])
async def follows_its_rule(dut: Any, down: bool) -> None:
    part = bench_settings()["part"]
    await points.begin(dut, "slot", *["truce"] * (part == "Steal"))
    dut.down.value = down
    # The clocks from a slot to its word at `i`, and to its word at `o`.
    i_lag, o_lag = (1, 1) if part == "Columns" else (0, 2)
    order = slice(None, None, 1 if down else -1)
    rows, words = range(SIZE[0])[order], range(WORDS)[order]
    turns = [[(y, word) for word in words] + [None] * (ROW_CLOCKS - WORDS) for y in rows]
    turns = [turn for row in turns for turn in row] + [None] * (o_lag + 2)

    for _ in range(3):
        i = random_planes()
        o, busy = RULES[part](i, down)
        for now, turn in enumerate(turns):
            dut.slot.value = 0
            if turn:
                flags = {"row_end": turn[1] == words[-1], "follows": turn[0] != rows[0]}
                dut.slot.value = points.slot(*turn, **flags)
            if turn := turns[now - i_lag]:
                points.drive(dut, "i", i, *turn)
            if turn := turns[now - i_lag - 2]:
                points.drive(dut, "result", {"free": i["mate"], "reached": i["parent"]}, *turn)
            await FallingEdge(dut.clk)
            if turn := turns[now - o_lag]:
                for name, plane in o.items():
                    expected = points.pack(plane[turn[0], points.lanes_of(turn[1])])
                    assert int(getattr(dut, f"o__{name}").value) == expected, (name, turn)
            if turn := turns[now - o_lag - 2]:
                assert bool(dut.busy.value) == busy[turn[0], points.lanes_of(turn[1])].any(), turn
            await dut.clk.rising_edge
