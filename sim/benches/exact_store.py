"""The store gives back what was loaded, and then what was updated."""

from typing import Any

import cocotb
import numpy as np
from cocotb.triggers import ClockCycles, FallingEdge

from gridsweep.hdl.exact.planes import MARKS, READ_CLOCKS, SHAPE
from gridsweep.sim.benches import exact_points as points
from gridsweep.sim.benches.exact_points import GEOMETRY, LANES

SIZE = (GEOMETRY.max_height, GEOMETRY.max_width)
PLACES = list(np.ndindex(SIZE[0], SIZE[1] // LANES))


async def write(dut: Any, port: str, *names: str) -> points.Planes:
    planes = {name: points.noise(SIZE, 0.5) for name in names}
    for y, word in PLACES:
        points.drive(dut, port, planes, y, word)
        getattr(dut, f"{port}__place").value = points.place(y, word)
        await points.pulse(dut, getattr(dut, f"{port}__valid"))
    await FallingEdge(dut.clk)
    return planes


async def expect(dut: Any, planes: points.Planes) -> None:
    for y, word in PLACES:
        dut.place.value = points.place(y, word)
        await ClockCycles(dut.clk, READ_CLOCKS, FallingEdge)
        for name, plane in planes.items():
            found = points.unpack(getattr(dut, f"word__{name}"))
            assert (found == plane[y, points.lanes_of(word)][: len(found)]).all(), (name, y, word)


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def keeps_each_word(dut: Any) -> None:
    await points.begin(dut, "place", "load__valid", "update__valid", "update__place")
    for _ in range(2):
        planes = {name: np.full(SIZE, name == "tagged") for name in MARKS}
        planes |= await write(dut, "load", *SHAPE, "west", "free", "live")
        await expect(dut, planes)
        await expect(dut, planes | await write(dut, "update", *MARKS))
