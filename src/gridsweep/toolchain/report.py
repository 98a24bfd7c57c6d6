"""What a build used and how fast it can run, read from nextpnr."""

import dataclasses
import json
import math
import re
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any, Self

from gridsweep.boards.pll_settings import MHZ
from gridsweep.errors import GridsweepError
from gridsweep.hdl.top.top import Shell, clock_net
from gridsweep.hdl.top.usb_tops import PINS, HighSpeedTop

ROUNDING = 0.003  # nextpnr rounds a PLL's periods to whole picoseconds at each divider.
# Yosys names a net with no name of its own after a signal nearby and the cells in between.
DERIVED = re.compile(r"_(SB_|TRELLIS_|LUT4|CCU2C|PFUMX|L6MUX21).*")

# An iCE40 logic cell is a LUT with its flip-flop. On ECP5 it is the LUT alone.
KINDS = {
    "ICESTORM_LC": "logic",
    "ICESTORM_RAM": "block_ram",
    "ICESTORM_SPRAM": "single_port_ram",
    "ICESTORM_DSP": "multipliers",
    "TRELLIS_COMB": "logic",
    "TRELLIS_FF": "flip_flops",
    "DP16KD": "block_ram",
    "MULT18X18D": "multipliers",
}
LABELS = {
    "logic": "logic cells",
    "flip_flops": "flip-flops",
    "block_ram": "block RAMs",
    "single_port_ram": "single-port RAMs",
    "multipliers": "multipliers",
}

# These parts are a larger one's die. nextpnr uses all of it, but Lattice guarantees only this much.
SOLD = {
    "LFE5U-12F": {"logic": 12_096, "flip_flops": 12_096, "block_ram": 32},
    "iCE40HX4K": {"logic": 3520, "block_ram": 20},
    "iCE40LP4K": {"logic": 3520, "block_ram": 20},
    "iCE40UP3K": {"logic": 2800, "block_ram": 20, "multipliers": 4},
    "iCE5LP1K": {"logic": 1100, "block_ram": 16, "multipliers": 2},
    "iCE5LP2K": {"logic": 2048},
}


@dataclass(frozen=True)
class Usage:
    used: int
    available: int


@dataclass(frozen=True)
class Timing:
    """One clock: what it runs at, what nextpnr held it to, and the most that it could run at."""

    mhz: float
    held_to_mhz: float
    fmax_mhz: float
    critical_path: str


@dataclass(frozen=True)
class Crossing:
    """The longest path from one clock, or the pins, to another, and the most that it may take."""

    ns: float
    bound_ns: float
    critical_path: str


@dataclass(frozen=True)
class Report:
    """The outcome of placing and routing. ``digest`` covers everything that went into it.

    ``missed_seeds`` are those that were tried before ``seed``, and failed.
    """

    board: str
    part: str
    seed: int
    cells: dict[str, Usage]
    clocks: dict[str, Timing]
    tools: dict[str, str]
    digest: str
    crossings: dict[str, Crossing] = field(default_factory=dict)
    missed_seeds: list[int] = field(default_factory=list)

    def timing_fault(self) -> str | None:
        """Why the bitstream must not be used, if its timing gives a reason."""
        for name, clock in self.clocks.items():
            # nextpnr holds a clock that it knows nothing of to 12 MHz, and passes it.
            if not math.isclose(clock.held_to_mhz, clock.mhz, rel_tol=ROUNDING):
                return (
                    f"nextpnr held the {name} clock to {clock.held_to_mhz:g} MHz, "
                    f"but it runs at {clock.mhz:g} MHz"
                )
            if clock.fmax_mhz < clock.mhz:
                return (
                    f"timing missed: the {name} clock runs at {clock.mhz:g} MHz and reaches "
                    f"only {clock.fmax_mhz:g} MHz"
                )
        for name, crossing in self.crossings.items():
            if crossing.ns > crossing.bound_ns:
                return (
                    f"timing missed: a path from {name} takes {crossing.ns:g} ns, "
                    f"and may take only {crossing.bound_ns:g} ns"
                )
        return None

    def shortfall(self) -> float:
        """The share of its time by which the worst path is too long. Zero or less meets timing."""
        shares = [clock.mhz / clock.fmax_mhz - 1 for clock in self.clocks.values()]
        for name, crossing in self.crossings.items():
            # A path at the pins is one part of a path that has a whole cycle.
            whole_ns = 1e3 / self.clocks["link"].mhz if PINS in name else crossing.bound_ns
            shares.append((crossing.ns - crossing.bound_ns) / whole_ns)
        return max(shares)

    def excess(self) -> list[str]:
        """What the design takes of the die beyond what the part is sold with."""
        return [
            f"{usage.used:,} {LABELS[kind]}, and the {self.part} is sold with {usage.available:,}"
            for kind, usage in self.cells.items()
            if usage.used > usage.available
        ]

    def to_json(self) -> str:
        return json.dumps(dataclasses.asdict(self), indent=2)

    @classmethod
    def from_json(cls, text: str) -> Self:
        fields = json.loads(text)
        fields["cells"] = {kind: Usage(**usage) for kind, usage in fields["cells"].items()}
        fields["clocks"] = {name: Timing(**timing) for name, timing in fields["clocks"].items()}
        fields["crossings"] = {name: Crossing(**path) for name, path in fields["crossings"].items()}
        return cls(**fields)


def read_cells(log: str) -> dict[str, Usage]:
    """The log has the totals even when the design did not fit and there is no report."""
    found = {
        cell: Usage(int(used), int(available))
        for cell, used, available in re.findall(r"(\w+): +(\d+)/ *(\d+) +\d+%", log)
    }
    return {kind: found[cell] for cell, kind in KINDS.items() if cell in found}


def as_sold(cells: dict[str, Usage], part: str) -> dict[str, Usage]:
    sold = SOLD.get(part, {})
    return {kind: Usage(cell.used, sold.get(kind, cell.available)) for kind, cell in cells.items()}


class PlacementError(GridsweepError):
    """The chip has enough cells of each kind, but the placer gave up. Another seed may succeed."""


def refuse_full_chip(part: str, log: Path) -> None:
    """Name the fullest kind of cell, if nextpnr failed because the chip is full."""
    text = log.read_text("utf-8")
    if not (cells := read_cells(text)):
        return
    kind, usage = max(cells.items(), key=lambda item: item[1].used / item[1].available)
    fault = f"the design does not fit the {part}"
    need = f"{usage.used:,} of its {usage.available:,} {LABELS[kind]}; see {log}"
    if usage.used > usage.available:
        raise GridsweepError(f"{fault}: it needs {need}") from None
    if "Unable to find legal placement" in text:
        raise PlacementError(f"{fault}: nextpnr found no placement for {need}") from None


def clock_of(net: str, top: Shell) -> str:
    """Which of ``top``'s clocks a net is. nextpnr adds to the name of a net that it buffers."""
    names = {clock_net(clock): clock for clock in top.clocks} | top.clock_pins | {"<async>": PINS}
    for word in re.split(r"[$ ]", net):
        if clock := names.get(word.removesuffix("_")):
            return clock
    raise GridsweepError(f"nextpnr timed a clock that the design should not have: {net}")


def longest_paths(report: dict[str, Any], top: Shell) -> dict[tuple[str, str], Any]:
    """The steps of the longest path from each clock to each. The pins count as one more clock."""
    return {
        (clock_of(path["from"], top), clock_of(path["to"], top)): path["path"]
        for path in report["critical_paths"]
    }


def read_clocks(report: dict[str, Any], top: Shell) -> dict[str, Timing]:
    timed = {clock_of(net, top): timing for net, timing in report["fmax"].items()}
    if untimed := top.clocks.keys() - timed.keys():
        raise GridsweepError(f"nextpnr did not time the {min(untimed)} clock")
    paths = longest_paths(report, top)
    return {
        clock: Timing(
            mhz=round(hz / MHZ, 3),
            held_to_mhz=round(timed[clock]["constraint"], 3),
            fmax_mhz=round(timed[clock]["achieved"], 3),
            critical_path=describe_path(paths.get((clock, clock), [])),
        )
        for clock, hz in top.clocks.items()
    }


def read_crossings(report: dict[str, Any], top: Shell) -> dict[str, Crossing]:
    """nextpnr finds the longest path between each two clocks, but holds it to nothing.

    Of the pins, only a ULPI bus has a deadline.
    """
    paths = longest_paths(report, top)
    bounds = {
        (source, sink): top.crossing_seconds(source, sink)
        for source, sink in sorted(paths)
        if source != sink and PINS not in (source, sink)
    }
    if isinstance(top, HighSpeedTop):
        bounds |= top.pin_seconds()
    return {
        f"{source} to {sink}": Crossing(
            ns=round(sum(step["delay"] for step in steps), 2),
            bound_ns=round(seconds * 1e9, 2),
            critical_path=describe_path(steps),
        )
        for (source, sink), seconds in bounds.items()
        if (steps := paths.get((source, sink)))
    }


def describe_path(steps: list[dict[str, Any]]) -> str:
    """The signals along the path, each with the time at which the path leaves it."""
    arrivals, elapsed = [], 0.0
    for step in steps:
        elapsed += step["delay"]
        if step["type"] in ("routing", "setup"):
            name = step.get("net") or step["to"]["cell"]
            arrivals.append((DERIVED.sub(" (logic)", name), elapsed))
    runs = (list(run) for _, run in groupby(arrivals, key=lambda arrival: arrival[0]))
    return "\n".join(
        f"{run[-1][1]:6.2f} ns  {run[0][0]}" + f" x{len(run)}" * (len(run) > 1) for run in runs
    )
