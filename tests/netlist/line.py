"""A transport whose far end is a netlist, compiled by Verilator with bench.v."""

import subprocess
from pathlib import Path

from gridsweep.protocol import BAUD

HERE = Path(__file__).parent
NONE = 0x100
BATCH = 8  # Bytes' times that pass in one exchange with the simulator.
VERILATOR = (
    *("verilator", "--binary", "--top-module", "bench", "--timescale", "1ps/1ps"),
    *("-Wno-fatal", "-Wno-lint", "-Wno-style", "-DNO_ICE40_DEFAULT_ASSIGNMENTS"),
    *("--x-assign", "0", "--x-initial", "0", "--output-split-cfuncs", "500"),
    *("-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0"),
)


class NetlistLine:
    name = "the netlist"

    def __init__(self, netlist, models, *, oscillator_mhz):
        sources = [HERE / "bench.v", HERE / "stand_ins.v", netlist, "-v", models]
        options = [f"-DOSCILLATOR_MHZ={oscillator_mhz:g}", f"-I{models.parent}"]
        compiled = subprocess.run(
            [*VERILATOR, *options, *sources], cwd=netlist.parent, capture_output=True, text=True
        )
        assert compiled.returncode == 0, compiled.stderr[-4000:]
        self.bench = subprocess.Popen(
            netlist.parent / "obj_dir/Vbench",
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.unsent = bytearray()
        self.slots = 0
        self.leds = {}

    def write(self, data):
        self.unsent += data

    def read(self, timeout):
        deadline, received = self.now() + timeout, b""
        while not received and self.now() < deadline:
            received = self.step()
        return received

    def step(self):
        orders = [*self.unsent[:BATCH], *[NONE] * BATCH][:BATCH]
        del self.unsent[:BATCH]
        print(*(f"{order:x}" for order in orders), file=self.bench.stdin, flush=True)
        received = []
        for _ in orders:
            byte, passed, failed = (int(word, 16) for word in self.bench.stdout.readline().split())
            received.append(byte)
        self.leds = {"pass": passed, "fail": failed}
        self.slots += BATCH
        return bytes(byte for byte in received if byte != NONE)

    def now(self):
        return self.slots * 10 / BAUD

    def close(self):
        self.bench.communicate()
