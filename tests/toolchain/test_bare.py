from amaranth.hdl import Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from gridsweep.hdl.boards.table import BOARDS
from gridsweep.toolchain.bare import measure


class Gates(wiring.Component):
    """Five LUTs, each with a flip-flop."""

    def __init__(self):
        super().__init__({"a": In(5), "b": In(5), "differ": Out(5)})

    def elaborate(self, platform):
        m = Module()
        m.d.sync += self.differ.eq(self.a ^ self.b)
        return m


def test_the_size_is_that_of_the_core_without_its_harness(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    size = measure(Gates(), BOARDS["icestick"], name="gates", mhz=100)
    assert (size.luts, size.flip_flops, size.block_ram) == (5, 5, 0)
    assert size.fmax_mhz > 100
