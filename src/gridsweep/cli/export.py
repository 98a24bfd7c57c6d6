"""gridsweep export"""

from pathlib import Path

import click

from gridsweep.designs import SIMULATED
from gridsweep.hdl.ports import MAX_SIZE

CORES = [spec.command.name.lower() for spec in SIMULATED.cores]
SIDE = click.IntRange(1, MAX_SIZE)


@click.command("export")
@click.argument("core", type=click.Choice(CORES))
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The folder to write into.",
)
@click.option("--name", metavar="NAME", help="The module and its files.  [default: gridsweep_CORE]")
@click.option("--lanes", type=int, help="counter: lanes.")
@click.option("--fold", type=int, help="counter: low bits folded.")
@click.option("--max-steps", type=click.IntRange(1, 64), help="counter, tree: longest path.")
@click.option("--max-width", type=SIDE, help="memo, sweep, exact: widest map.")
@click.option("--max-height", type=SIDE, help="exact: tallest map.")
@click.option("--word-width", type=click.IntRange(8, 256), help="memo, sweep: cells in a beat.")
@click.option("--count-width", type=click.IntRange(1, 4096), help="memo: bits of the count.")
def command(core: str, output: Path, name: str | None, **parameters: int | None) -> None:
    """Write a core as Verilog with AXI4-Stream ports, and a FuseSoC core file.

    A parameter that you leave out is as in the simulated device. The top of the Verilog file
    lists them all, and the bits of each port.

    \b
    Examples:
      gridsweep export sweep -o ip --max-width 1024 --word-width 16
      gridsweep export counter -o ip --lanes 8 --fold 0 --name path_counter
    """
    from gridsweep.export.package import export

    chosen = {key: value for key, value in parameters.items() if value is not None}
    for path in export(core, output, name=name, **chosen):
        click.echo(path)
