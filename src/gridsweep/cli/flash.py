"""gridsweep flash"""

from typing import Any

import click

from gridsweep.cli.build import build, build_options, describe
from gridsweep.hdl.boards.table import board_named
from gridsweep.toolchain.loader import find_loader, load


@click.command("flash")
@build_options
@click.option("--permanent", is_flag=True, help="Write the flash of a board that can load SRAM.")
def command(board: str, design: str, permanent: bool, **changes: Any) -> None:
    """Build a bitstream if need be, and load it with openFPGALoader.

    A ULX3S holds it until the power goes, unless you ask for --permanent. Every other board takes
    it in flash, in place of the bitstream that was there.

    \b
    Examples:
      gridsweep flash --board icebreaker
      gridsweep flash --board ulx3s-85f --design exact --permanent
    """
    board_named(board)
    find_loader()  # Fail now, and not after a long build.
    flow, report = build(board, design, **changes)
    click.echo(describe(flow, report))
    in_flash = load(flow.board, flow.bitstream, permanent=permanent)
    click.echo(f"Loaded into {'flash' if in_flash else 'SRAM'}. Next: gridsweep selftest --on PORT")
