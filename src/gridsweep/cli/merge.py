"""``gridsweep merge``: cover a map's cells with few rectangles."""

import json

import click

from gridsweep import api
from gridsweep.cli.common import json_option, on_option, progress_bar, verify_option
from gridsweep.cli.map_options import Read, map_options


@click.command()
@click.argument("file")
@click.option("--algorithm", metavar="NAME", help="Default: exact on the CPU, sweep on hardware.")
@on_option
@verify_option
@map_options
@json_option
def command(
    file: str, algorithm: str | None, on: str, verify: bool, read: Read, as_json: bool
) -> None:
    """Merge a map's cells into rectangles."""
    grid = read(file).grid
    with progress_bar("Merging") as progress:
        merged = api.merge(grid, algorithm=algorithm, on=on, verify=verify, progress=progress)
    if as_json:
        boxes = [dict(zip("xywh", box, strict=True)) for box in merged.rectangles.tolist()]
        fields = {
            name: getattr(merged, name) for name in ("width", "height", "algorithm", "clocks")
        }
        click.echo(json.dumps(fields | {"rectangles": boxes}))
    else:
        click.echo(f"{len(merged.rectangles)} rectangles")
