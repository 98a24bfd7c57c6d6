"""The cores that can be exported, and what may be chosen for each."""

import dataclasses
from collections.abc import Mapping
from typing import NamedTuple

from gridsweep.designs import MAX_LANES, SIMULATED, Spec
from gridsweep.errors import InputError


class Parameter(NamedTuple):
    least: int
    most: int
    meaning: str


DEFAULTS = {spec.command.name.lower(): spec for spec in SIMULATED.cores}
PARAMETERS = {
    "lanes": Parameter(1, MAX_LANES, "values examined on each clock"),
    "fold": Parameter(0, 64, "low bits folded"),
    "max_steps": Parameter(1, 64, "the longest path"),
    "max_width": Parameter(1, 65535, "the widest map"),
    "max_height": Parameter(1, 65535, "the tallest map"),
    "word_width": Parameter(8, 256, "cells in a beat"),
    "count_width": Parameter(1, 4096, "bits of the count"),
}


def flag(parameter: str) -> str:
    return "--" + parameter.replace("_", "-")


def choices_in(spec: Spec) -> dict[str, int]:
    return {name: getattr(spec, name) for name in PARAMETERS if hasattr(spec, name)}


def spec_for(core: str, parameters: Mapping[str, int]) -> Spec:
    known = choices_in(DEFAULTS[core])
    for name in parameters:
        if name not in known:
            raise InputError(f"{core} takes {', '.join(map(flag, known))}, not {flag(name)}")
    return dataclasses.replace(DEFAULTS[core], **parameters)
