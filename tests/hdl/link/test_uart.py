import pytest
from amaranth.sim import Simulator

from gridsweep.hdl.link.uart import UartReceiver

CLOCKS_PER_BIT = 12  # The slowest oscillator.


@pytest.mark.parametrize("baud_error", [-0.02, 0.02])
def test_the_receiver_follows_bytes_sent_back_to_back_at_the_wrong_rate(baud_error):
    receiver, sent = UartReceiver(clocks_per_bit=CLOCKS_PER_BIT), [0x55, 0xAA, 0x00, 0xFF, 0x80] * 3
    levels = [level for byte in sent for level in (0, *(byte >> n & 1 for n in range(8)), 1)]
    levels += [1, 1]
    bit_clocks, received = CLOCKS_PER_BIT * (1 + baud_error), []

    async def bench(sim):
        for clock in range(int(len(levels) * bit_clocks)):
            sim.set(receiver.pin, levels[int(clock / bit_clocks)])
            if sim.get(receiver.o.valid):
                received.append(sim.get(receiver.o.payload))
            await sim.tick()

    simulator = Simulator(receiver)
    simulator.add_clock(1e-6)
    simulator.add_testbench(bench)
    simulator.run()
    assert received == sent
