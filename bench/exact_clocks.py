"""The exact core's clocks on public and hard maps: ``python -m bench.exact_clocks``."""

from bench.report import duration, publish, table
from gridsweep.designs import ECP5_EXACT, UP5K_EXACT, design_for
from gridsweep.grid import Grid
from gridsweep.hdl.exact.exact import Exact
from gridsweep.merging.exact import minimum
from gridsweep.merging.partition import first_fault
from gridsweep.protocol import Tag
from gridsweep.sim.benches.exact_maps import HARD_MAPS
from gridsweep.sim.compiled import CompiledCore
from tests.maps import public_maps


def figures(core: CompiledCore, chip: str, grid: Grid) -> list[str]:
    """Clocks, clocks a cell and time."""
    design = design_for(chip, "exact")
    limits = design.limits()
    if grid.shape[0] > limits[Tag.EXACT_HEIGHT] or grid.shape[1] > limits[Tag.EXACT_WIDTH]:
        return ["too large", "", ""]
    (merge,) = core.merge([grid])
    if first_fault(grid, merge.rectangles) or len(merge.rectangles) != minimum(grid):
        raise AssertionError(f"the {chip} core did not give the minimum partition")
    seconds = merge.clocks / design.clock_mhz / 1e6
    return [f"{merge.clocks:,}", f"{merge.clocks / grid.size:.2f}", duration(seconds)]


def main() -> None:
    wide, narrow = (CompiledCore(Exact(**vars(spec))) for spec in (ECP5_EXACT, UP5K_EXACT))
    columns = ["A cell", "Time"]

    rows = [
        [str(public), f"{grid.shape[1]}×{grid.shape[0]}"]
        + figures(wide, "85f", grid)
        + figures(narrow, "up5k", grid)
        for public in public_maps()
        if public.cells == "free" and max((grid := public.grid).shape) <= ECP5_EXACT.max_width
    ]
    header = ["Map", "Size", "85F clocks", *columns, "UP5K clocks", *columns]
    publish("exact-clocks", table(header, rows))

    size = ECP5_EXACT.max_width
    rows = [[name, *figures(wide, "85f", draw(size))] for name, draw in HARD_MAPS.items()]
    publish("exact-hard", table([f"Map, {size}×{size}", "85F clocks", *columns], rows))


if __name__ == "__main__":
    main()
