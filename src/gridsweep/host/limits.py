"""Refuse a job that a bitstream cannot do, and name the design that can."""

from collections.abc import Mapping

from gridsweep.designs import DESIGNS, TABLE
from gridsweep.errors import InputError
from gridsweep.protocol import Command, Tag

Limits = Mapping[Tag, int]

UNITS = {
    Tag.COUNTER_STEPS: "steps (N + M)",
    Tag.TREE_STEPS: "steps (N + M)",
    Tag.MEMO_WIDTH: "points in a row",
    Tag.MEMO_MODULUS_BITS: "bits of modulus",
    Tag.SWEEP_WIDTH: "cells in a row",
    Tag.EXACT_WIDTH: "cells in a row",
    Tag.EXACT_HEIGHT: "rows",
}


def unmet(needs: Limits, limits: Limits) -> list[Tag]:
    return [tag for tag, need in needs.items() if need > limits.get(tag, -1)]


def require(command: Command, needs: Limits, *, chip: str, limits: Limits) -> None:
    if not (short := unmet(needs, limits)):
        return
    core, tag = command.name.lower(), short[0]
    if tag in limits:
        problem = f"the {core} core takes at most {limits[tag]} {UNITS[tag]}, not {needs[tag]}"
    else:
        problem = f"the loaded bitstream has no {core} core"
    raise InputError(f"{problem}; {remedy(command, needs, chip)}")


def remedy(command: Command, needs: Limits, chip: str) -> str:
    able = [design for design in TABLE if not unmet(needs, design.limits())]
    if here := [design for design in able if design.chip == chip]:
        return f"load the design that can: `gridsweep flash --board NAME --design {here[0].name}`"
    otherwise = "use --algorithm sweep or --on cpu" if command == Command.EXACT else "use --on cpu"
    if able and chip in DESIGNS:
        return f"design {able[0].name} on the {able[0].chip.upper()} chip can, or {otherwise}"
    return otherwise
