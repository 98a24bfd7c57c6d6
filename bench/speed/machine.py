"""What the figures were measured on and with."""

import platform
import re
import subprocess
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from bench import peers
from bench.report import table
from bench.sizes import tools


def cpu_model() -> str:
    with suppress(OSError):
        text = Path("/proc/cpuinfo").read_text("utf-8")
        facts = dict(re.findall(r"^(.+?)\s*: (.*)$", text, re.MULTILINE))
        if {"model name", "cpu family", "model"} <= facts.keys():
            return f"{facts['model name']} (family {facts['cpu family']}, model {facts['model']})"
    return platform.processor() or platform.machine()


def machine_table() -> str:
    compiler = subprocess.check_output([*peers.COMPILER, "--version"], text=True).splitlines()[0]
    packages = ", ".join(f"{name} {version(name)}" for name in ("Amaranth", "NumPy", "SciPy"))
    rows = {
        "CPU": f"{cpu_model()}, one core, {peers.vector_name()}",
        "C compiler": f"{compiler}, `{' '.join(peers.FLAGS)}`",
        "Python": f"{platform.python_version()}, with {packages}",
        "Bitstreams": tools(),
    }
    return table(["Part", "Version"], rows.items())
