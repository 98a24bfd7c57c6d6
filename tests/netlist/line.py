"""A board around a netlist: oscillator, PLL and serial bridge. It is a transport for the host."""

from collections import deque

from gridsweep.protocol import BAUD
from tests.netlist.gates import PLLS, Circuit, nets, reduce_to_gates

SAMPLES = 4  # Of the tx pin, in each bit's time.
LOCK_SECONDS = 50e-6


def pll_stand_in(cell, oscillator):
    """The nets that carry the oscillator, those of the output, and the ratio of the two."""
    pins = {name: nets(bits) for name, bits in cell["connections"].items()}
    settings = cell["parameters"]

    def number(name):
        return int(settings[name], 2)

    if cell["type"].startswith("EHXPLLL"):
        assert pins["CLKI"] == oscillator and pins["RST"] == pins["STDBY"] == [0]
        assert settings["FEEDBK_PATH"] == "CLKOP" and pins["CLKFB"] == pins["CLKOP"]
        up = number("CLKFB_DIV") * number("CLKOP_DIV")
        return oscillator, pins["CLKOS"], up / number("CLKI_DIV") / number("CLKOS_DIV")

    assert (pins["RESETB"], pins["BYPASS"], settings["FEEDBACK_PATH"]) == ([1], [0], "SIMPLE")
    ratio = (number("DIVF") + 1) / (number("DIVR") + 1) / 2 ** number("DIVQ")
    if cell["type"].startswith("SB_PLL40_CORE"):
        assert pins["REFERENCECLK"] == oscillator
        return oscillator, pins["PLLOUTGLOBAL"], ratio
    assert pins["PACKAGEPIN"] == oscillator
    return pins["PLLOUTGLOBALA"], pins["PLLOUTGLOBALB"], ratio


class NetlistLine:
    name = "the netlist"

    def __init__(self, netlist, *, ice40, oscillator_hz):
        top = reduce_to_gates(netlist, ice40=ice40)
        self.pins = {name: nets(port["bits"]) for name, port in top["ports"].items()}
        cells = top["cells"].values()
        (pll,) = (cell for cell in cells if cell["type"].startswith(PLLS))
        reference, output, ratio = pll_stand_in(pll, self.pins["osc"])
        self.core_hz = oscillator_hz * ratio
        clocks = [(reference, 1 / oscillator_hz), (output, 1 / self.core_hz)]
        self.circuit = Circuit(top, [c for c in cells if c is not pll], clocks, netlist.parent)

        self.samples = 0
        self.unsent = deque()
        self.frame = []  # Samples of tx since a start bit.
        self.circuit.poke(*self.pins["rx"], 1)
        self.circuit.run_until(LOCK_SECONDS)
        self.circuit.poke(*pll["connections"]["LOCK"], 1)

    def level(self, pin):
        return self.circuit.peek(self.pins[pin][0])

    def write(self, data):
        for byte in data:
            self.unsent += (0, *(byte >> n & 1 for n in range(8)), 1)

    def read(self, timeout):
        deadline = self.now() + timeout
        while self.now() < deadline:
            if self.samples % SAMPLES == 0 and self.unsent:
                self.circuit.poke(*self.pins["rx"], self.unsent.popleft())
            self.samples += 1
            self.circuit.run_until(self.now())
            if not (tx := self.level("tx")) or self.frame:
                self.frame.append(tx)
            if len(self.frame) == 9 * SAMPLES + SAMPLES // 2:
                start, *bits, stop = self.frame[SAMPLES // 2 - 1 :: SAMPLES]
                assert (start, stop) == (0, 1), "tx does not carry 8N1 at 1 Mbaud"
                self.frame = []
                return bytes([sum(bit << n for n, bit in enumerate(bits))])
        return b""

    def now(self):
        return LOCK_SECONDS + self.samples / SAMPLES / BAUD

    def close(self):
        self.circuit.call("destroy")
