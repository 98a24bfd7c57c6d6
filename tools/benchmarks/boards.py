"""Build each design for each chip, for the faster boards, and with USB, and tabulate them.

Finished builds are reused. From nothing, this takes about three hours, so builds may be named, and
then no others are made. A stale row keeps its last figures, with a mark.
"""

import argparse
import dataclasses
import sys
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from gridsweep.boards.parts import PARTS, SPEEDS
from gridsweep.specs.designs import DESIGNS, FULL_CHIP, TABLE, Spec
from gridsweep.toolchain import yowasp
from gridsweep.toolchain.bitstream import flow_for
from gridsweep.toolchain.report import Report
from tools.benchmarks.record import known_stale, last_report, report_of
from tools.benchmarks.report import publish, table
from tools.corpus.folder import ROOT

EXAMPLES = ROOT / "examples" / "boards"
BOARD_FOR_CHIP = {
    "hx1k": "icestick",
    "up5k": "icebreaker",
    "8k": str(EXAMPLES / "tinyfpga-bx.toml"),  # The LP8K is slower than the HX8K.
    "25f": "ulx3s-12f",
    "45f": str(EXAMPLES / "ulx3s-45f.toml"),
    "85f": "ulx3s-85f",
}
FASTER_BOARDS = {
    "8k": str(EXAMPLES / "hx8k-breakout.toml"),
    "25f": "orangecrab",
    "85f": "ecpix5-85f",
}
STALE = "†"


class Build(NamedTuple):
    board: str
    design: str
    link: str = "uart"

    @property
    def name(self) -> str:
        """Its folder under build/."""
        return f"{Path(self.board).stem}/{self.design}" + "-usb" * (self.link == "usb")


BUILDS = [
    *(Build(BOARD_FOR_CHIP[design.chip], design.name) for design in TABLE),
    *(Build(board, name) for chip, board in FASTER_BOARDS.items() for name in DESIGNS[chip]),
    *(Build(board, "default", "usb") for board in ("orangecrab", "ulx3s-85f", "ecpix5-85f")),
    *(Build("ecpix5-85f", name, "usb") for name in ("sweep", "exact")),  # The README times these.
]


def settings(spec: Spec) -> str:
    """Those that are not 0 or off, as well as a counter's fold."""
    chosen = dataclasses.asdict(spec).items()
    return ", ".join(f"{name} {value}" for name, value in chosen if value or name == "fold")


def describe(spec: Spec) -> str:
    return f"{spec.name()} ({settings(spec)})"


def tools() -> str:
    return tool_names({tool: yowasp.version(tool) for tool in ("yosys", "nextpnr-ecp5")})


def tool_names(versions: Mapping[str, str]) -> str:
    nextpnr, yosys = (versions[tool].split(".post")[0] for tool in sorted(versions))
    return f"Yosys {yosys.removesuffix('.0.0')} and nextpnr {nextpnr.removesuffix('.0')}"


def design_table() -> str:
    chips = defaultdict(list)
    for design in TABLE:
        mhz = ", ".join(map(str, (design.clock_mhz, *design.faster)))
        chips[f"`{design.name}`", mhz, "; ".join(map(describe, design.cores))].append(design.chip)
    rows: list[tuple] = [(", ".join(sharing).upper(), *design) for design, sharing in chips.items()]
    for name, design in FULL_CHIP.items():
        rows.append(("`ecpix5-85f`", f"`{name}`", design.clock_mhz, describe(*design.cores)))
    return table(("Chips", "Design", "MHz, at each speed", "Cores"), rows)


def chip_table() -> str:
    rows = [
        (
            chip.upper(),
            ", ".join(part.name for part in PARTS.values() if part.chip == chip),
            ", ".join(SPEEDS[chip]),
        )
        for chip in DESIGNS
    ]
    return table(("Chip", "Devices", "Speeds"), rows)


def current_report(build: Build, *, built_only: bool) -> Report | None:
    if built_only and known_stale(build.name):
        return None
    flow = flow_for(
        build.board,
        build.design,
        link=build.link,
        announce=lambda step: print(f"{build.name}: {step}", file=sys.stderr),
    )
    return report_of(flow, built_only=built_only)


def figures(report: Report) -> list[str]:
    clocks = [report.clocks[name] for name in ("cores", "link")]
    usage = [report.cells[kind] for kind in ("logic", "block_ram")]
    tightest = max(report.crossings.values(), key=lambda path: path.ns / path.bound_ns)
    return [
        *(mhz for clock in clocks for mhz in (f"{clock.mhz:.4g}", f"{clock.fmax_mhz:.1f}")),
        f"{tightest.ns:.1f} of {tightest.bound_ns:.1f}",
        *(f"{kind.used:,} of {kind.available:,}" for kind in usage),
    ]


def build_table(to_build: Collection[str]) -> str:
    header = ["Build", "Cores' MHz", "Cores' Fmax", "Link's MHz", "Link's Fmax", "Crossing's ns"]
    header += ["Logic cells", "Block RAMs"]
    rows, versions = [], set()
    for build in BUILDS:
        current = current_report(build, built_only=build.name not in to_build)
        if report := current or last_report(build.name):
            marks = STALE * (current is None) + ", fails" * bool(report.timing_fault())
            rows.append([f"`{build.name}`{marks}", *figures(report)])
            versions.add(tool_names(report.tools))
        else:
            rows.append([f"`{build.name}`", "not built", *[""] * (len(header) - 2)])
    notes = [f"Built with {', or '.join(sorted(versions))}."] if versions else []
    if any(STALE in name for name, *_ in rows):
        notes.append(f"{STALE} Measured on an earlier revision of the gateware.")
    return f"{table(header, rows)}\n\n{' '.join(notes)}"


def main(arguments: Sequence[str] = ()) -> None:
    known = [build.name for build in BUILDS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="BUILD", help=", ".join(known))
    parser.add_argument(
        "--built-only", action="store_true", help="build nothing, and mark stale rows"
    )
    options = parser.parse_args(arguments)
    if unknown := [name for name in options.names if name not in known]:
        parser.error(f"there is no build {unknown[0]!r}; choose from {', '.join(known)}")
    publish("chips", chip_table())
    publish("designs", design_table())
    publish("boards", build_table([] if options.built_only else options.names or known))


if __name__ == "__main__":
    main(sys.argv[1:])
