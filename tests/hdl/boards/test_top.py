import pytest
from amaranth.hdl import Fragment, IOBufferInstance, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.sim import Simulator

from gridsweep.hdl.boards.table import BOARDS
from gridsweep.hdl.boards.top import Top


class Idle(wiring.Component):
    def __init__(self):
        super().__init__({"rx": In(1), "tx": Out(1), "passed": Out(1), "failed": Out(1)})

    def elaborate(self, platform):
        return Module()


@pytest.mark.parametrize("name", BOARDS)
def test_each_led_lights_for_its_own_verdict(name):
    board, device, m, pins = BOARDS[name], Idle(), Module(), {}
    for part, *_ in Fragment.get(Top(board, board.clock_for(48), device), None).subfragments:
        if isinstance(part, IOBufferInstance) and part.o is not None:
            pins[part.port.name] = pin = Signal(len(part.port))
            m.d.comb += pin.eq(part.o)

    async def bench(sim):
        for verdict, led in ((device.passed, "led_pass"), (device.failed, "led_fail")):
            sim.set(verdict, 1)
            for port in ("led_pass", "led_fail"):
                high = (port == led) != board.leds_active_low
                assert [sim.get(pin) for pin in pins[port]] == [high] * len(pins[port])
            sim.set(verdict, 0)

    simulator = Simulator(m)
    simulator.add_testbench(bench)
    simulator.run()
