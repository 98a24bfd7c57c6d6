"""gridsweep build"""

import dataclasses
import json
import logging
from collections.abc import Callable
from typing import Any

import click
from rich.console import Console
from rich.text import Text

from gridsweep.boards.table import BOARDS
from gridsweep.cli.common import baud_option, json_option, warn_unused
from gridsweep.toolchain.flow import Flow
from gridsweep.toolchain.report import LABELS, Report

BUILD_OPTIONS = (
    click.option(
        "--board",
        required=True,
        metavar="NAME|FILE.toml",
        help=f"{', '.join(BOARDS)}, or a file that describes your own.",
    ),
    click.option(
        "--design", default="default", show_default=True, metavar="NAME", help="Which set of cores."
    ),
    click.option(
        "--link",
        type=click.Choice(["uart", "usb"]),
        default="uart",
        show_default=True,
        help="How the board talks to the computer.",
    ),
    baud_option,
    click.option("--lanes", type=int, metavar="L", help="The counter's lanes, or else the tree's."),
    click.option("--fold", type=int, metavar="K", help="The low bits that the counter folds."),
    click.option("--mhz", type=float, metavar="F", help="The least that the cores' clock runs at."),
    click.option(
        "--seed", type=click.IntRange(1, 2**31 - 1), metavar="S", help="The placer's seed."
    ),
)


def build_options(function: Callable[..., Any]) -> Callable[..., Any]:
    for option in reversed(BUILD_OPTIONS):
        function = option(function)
    return function


def build(board: str, design: str, **changes: Any) -> tuple[Flow, Report]:
    """Build, showing the steps on standard error: in place in a terminal, or else a line each."""
    from gridsweep.toolchain.bitstream import flow_for

    if changes["link"] == "usb":
        warn_unused("with --link usb", "baud")
    console = Console(stderr=True)
    if not console.is_interactive:
        flow = flow_for(board, design, **changes)  # In silence, so that a refusal is one line.
        flow.announce = logging.getLogger(__name__).info
        return flow, flow.build()
    with console.status("Elaborating") as status:
        flow = flow_for(board, design, **changes, announce=lambda step: status.update(Text(step)))
        return flow, flow.build()


def describe(flow: Flow, report: Report) -> str:
    rows = {"part": report.part}
    for kind, usage in report.cells.items():
        if usage.used:
            share = usage.used / usage.available
            rows[LABELS[kind]] = f"{usage.used:,} of {usage.available:,} ({share:.0%})"
    for name, clock in report.clocks.items():
        rows[f"{name} clock"] = f"{clock.mhz:g} MHz, reaches {clock.fmax_mhz:.1f} MHz"
    for name, crossing in report.crossings.items():
        rows[name] = f"{crossing.ns:.1f} ns, may take {crossing.bound_ns:.1f} ns"
    if report.missed_seeds:
        missed = ", ".join(map(str, report.missed_seeds))
        rows["seed"] = f"{report.seed}, after {missed} failed"
    rows["bitstream"] = str(flow.bitstream)
    return "\n".join(f"{label:<20}{value}" for label, value in rows.items())


@click.command("build")
@build_options
@json_option
def command(board: str, design: str, as_json: bool, **changes: Any) -> None:
    """Build a bitstream, and report its size and timing.

    The files go to build/BOARD/DESIGN in the working folder, and are reused while nothing that
    goes into them changes. Lanes, fold and clock default to the design's own. A design that does
    not fit or misses timing leaves no bitstream. If seed 1 finds no placement or misses narrowly, a
    few more are tried, unless you give --seed.

    \b
    Examples:
      gridsweep build --board icebreaker
      gridsweep build --board ulx3s-85f --design exact
      gridsweep build --board ecpix5-85f --link usb
      gridsweep build --board my-board.toml --baud 3000000
      gridsweep build --board icebreaker --design counter --lanes 8 --fold 4
    """
    flow, report = build(board, design, **changes)
    if as_json:
        fields = {"design": design, "bitstream": str(flow.bitstream)} | dataclasses.asdict(report)
        click.echo(json.dumps(fields))
    else:
        click.echo(describe(flow, report))
