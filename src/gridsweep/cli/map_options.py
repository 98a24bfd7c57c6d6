"""The options of every command that reads a map."""

import functools
import os
from collections.abc import Callable
from typing import Any, TypeAlias

import click

from gridsweep.maps import TileMap, read_map

Read: TypeAlias = Callable[[str | os.PathLike[str]], TileMap]

OPTIONS = {
    "cells": click.option(
        "--cells",
        type=click.Choice(["solid", "free"]),
        default="solid",
        show_default=True,
        help="Which cells to work on.",
    ),
    "layer": click.option(
        "--layer",
        multiple=True,
        metavar="NAME",
        help="The layer, as name or group/name. Repeat it to combine layers.",
    ),
    "level": click.option("--level", metavar="NAME", help="The level of an LDtk project."),
}


def map_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the map options, and hand ``command`` one argument, ``read``, that applies them."""

    @functools.wraps(command)
    def with_reader(*arguments: Any, **options: Any) -> Any:
        choices = {name: options.pop(name) for name in OPTIONS}
        return command(*arguments, read=functools.partial(read_map, **choices), **options)

    for option in reversed(OPTIONS.values()):
        with_reader = option(with_reader)
    return with_reader
