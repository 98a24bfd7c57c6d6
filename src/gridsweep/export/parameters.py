"""The cores that can be exported, and what may be chosen for each."""

import dataclasses
from collections.abc import Mapping
from typing import NamedTuple, TypeVar

from gridsweep.errors import InputError
from gridsweep.specs import CORES
from gridsweep.specs.counting import MAX_LANES, MAX_TREE_LANES
from gridsweep.specs.spec import Spec
from gridsweep.specs.video import VideoSpec

Exported = Spec | VideoSpec
AnySpec = TypeVar("AnySpec", bound=Exported)


class Parameter(NamedTuple):
    least: int
    most: int
    meaning: str


DEFAULTS = {spec.name(): spec for spec in CORES}
VIDEO_FORM = f"{VideoSpec.name()} --video"
PARAMETERS = {
    "lanes": Parameter(
        1, MAX_TREE_LANES, f"values (at most {MAX_LANES}), paths or cells examined on each cycle"
    ),
    "fold": Parameter(0, 64, "low bits folded"),
    "max_steps": Parameter(1, 64, "the longest path"),
    "max_width": Parameter(1, 65535, "the widest map"),
    "block": Parameter(1, 32, "pixels along the side of a cell, a power of two"),
    "max_height": Parameter(1, 65535, "the tallest map"),
    "max_side": Parameter(0, 65535, "the longest side of any other map that fits the store"),
    "word_width": Parameter(8, 256, "cells in a word, and in a beat if there is no filter"),
    "filter_width": Parameter(
        0, 256, "cells in a beat, a word or more, for a stage that drops repeated rows; 0 for none"
    ),
    "count_width": Parameter(1, 4096, "bits of the count"),
    "modulus_width": Parameter(1, 4096, "bits of the modulus"),
    "banks": Parameter(1, 256, "columns in which rectangles open on one cycle"),
    "queue_depth": Parameter(0, 4096, "words of events that may wait for the output"),
    "single_port": Parameter(0, 1, "keep the map in the single-port RAM of an iCE40 UltraPlus"),
}
# Amaranth goes through every word of a memory, and these products set their size.
MOST_WITH_WIDTH = {"max_height": 2**20, "count_width": 2**23}


def flag(parameter: str) -> str:
    return "--" + parameter.replace("_", "-")


def choices_in(spec: Exported) -> dict[str, int]:
    return {name: int(getattr(spec, name)) for name in PARAMETERS if hasattr(spec, name)}


def beat_width(spec: Spec) -> int:
    choices = choices_in(spec)
    return choices.get("filter_width") or choices["word_width"]


def spec_for(core: str, parameters: Mapping[str, int]) -> Spec:
    if "block" in parameters:
        raise InputError(f"--block is only for {VIDEO_FORM}")
    return with_choices(DEFAULTS[core], core, parameters)


def video_spec_for(core: str, parameters: Mapping[str, int], *, framed: bool) -> VideoSpec:
    if core != VideoSpec.name():
        raise InputError(f"--video is only for {VideoSpec.name()}, not {core}")
    if not framed:
        raise InputError("--video takes no --no-framed: it always checks its lines and frames")
    return with_choices(VideoSpec(), VIDEO_FORM, parameters)


def with_choices(default: AnySpec, form: str, parameters: Mapping[str, int]) -> AnySpec:
    known = choices_in(default)
    for name in parameters:
        if name not in known:
            raise InputError(f"{form} takes {', '.join(map(flag, known))}, not {flag(name)}")
    chosen = known | dict(parameters)
    for name, most in MOST_WITH_WIDTH.items():
        if name in chosen and (product := chosen["max_width"] * chosen[name]) > most:
            raise InputError(
                f"--max-width times {flag(name)} may be at most {most:,}, not {product:,}"
            )
    return dataclasses.replace(default, **parameters)
