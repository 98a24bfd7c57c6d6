"""The jobs of an export's testbench. They fit any parameters, and the CPU gives their answers."""

from collections.abc import Iterator
from math import comb
from typing import NamedTuple

from gridsweep.export.parameters import beat_width, choices_in
from gridsweep.grid import Grid, drawn
from gridsweep.models.counting.methods import count_through
from gridsweep.models.merging.exact import minimum
from gridsweep.models.merging.sweep import sweep
from gridsweep.specs.counting import MemoSpec
from gridsweep.specs.job import MAX_SIDE
from gridsweep.specs.spec import CountingSpec, Spec

WALLS = (  # One row comes three times, for a core that has the row filter.
    "####.######./#.####.#####/#.####.#####/#.####.#####/"
    "#######.##.#/##.#########/#####..####./.###########"
)
BLOCKED = ".........#../..#........./.....#....../.#......#.../............"


class Trial(NamedTuple):
    purpose: str
    job: dict[str, int]
    words: int
    """The length of the packet of cells, or 0 for none."""
    answer: int | None
    """The count, or the number of rectangles. It is None if the job should fail."""


def map_for(spec: Spec) -> Grid | None:
    """The one map of the testbench, cut down to the core's limits."""
    sizes = choices_in(spec)
    if "word_width" not in sizes:
        return None
    grid = drawn(BLOCKED if isinstance(spec, MemoSpec) else WALLS)
    return grid[: sizes.get("max_height"), : sizes["max_width"]]


def trials(spec: Spec, *, framed: bool) -> Iterator[Trial]:
    """A good job, then each kind of bad one with the good one after it."""
    grid = map_for(spec)
    if grid is None:
        assert isinstance(spec, CountingSpec)
        steps = min(spec.power_up_steps(), choices_in(spec)["max_steps"])
        down = steps // 2
        good = Trial("An open grid", {"down": down, "right": steps - down}, 0, comb(steps, down))
    else:
        good = with_map(spec, grid)

    size = {"right": MAX_SIDE} if isinstance(spec, CountingSpec) else {"width": 0}
    bad = [Trial("A job that is refused", good.job | size, good.words * framed, None)]
    if framed:
        bad.append(Trial("A packet that is too long", good.job, good.words + 1, None))
    if framed and good.words > 1:
        bad.append(Trial("A packet that is too short", good.job, good.words - 1, None))
    yield good
    for trial in bad:
        yield from (trial, good)


def with_map(spec: Spec, grid: Grid) -> Trial:
    height, width = grid.shape
    words = height * -(-width // beat_width(spec))
    if isinstance(spec, MemoSpec):
        job, paths = {"down": height - 1, "right": width - 1, "mapped": 1}, count_through(grid)
        return Trial("The map", job, words, None if paths >> spec.count_width else paths)
    rectangles = minimum(grid) if spec.name() == "exact" else len(sweep(grid))
    return Trial("The map", {"width": width, "height": height}, words, rectangles)
