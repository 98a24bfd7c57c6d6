"""Make the core that a design asks for."""

import importlib
from dataclasses import asdict

from gridsweep.designs import Spec
from gridsweep.hdl.ports import CountingCore, MergingCore
from gridsweep.protocol import Command

PACKAGES = {Command.SWEEP: "merge", Command.EXACT: "exact"}


def build_core(spec: Spec) -> CountingCore | MergingCore:
    name = spec.command.name.lower()
    module = importlib.import_module(f"gridsweep.hdl.{PACKAGES.get(spec.command, 'count')}.{name}")
    return getattr(module, name.title())(**asdict(spec))
