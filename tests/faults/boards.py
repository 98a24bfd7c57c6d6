from tests.faults.fault import Fault

PLL = "tests/hdl/boards/test_pll.py"
RESETS = "tests/hdl/boards/test_resets.py"
TABLE = "tests/hdl/boards/test_table.py"

FAULTS = (
    Fault(
        "boards/top",
        "no-wait-for-block-ram",
        "SETTLE_SECONDS = 15e-6",
        "SETTLE_SECONDS = 1e-6",
        RESETS,
    ),
    Fault(
        "boards/top",
        "lost-lock-ignored",
        "with m.If(~locked):",
        "with m.If(~locked & ~settled):",
        RESETS,
    ),
    Fault(
        "boards/top",
        "pass-led-inverted",
        "device.passed ^ board.leds_active_low",
        "device.passed",
        "tests/hdl/boards/test_top.py",
    ),
    Fault(
        "boards/pll",
        "ice40-divider-off-by-one",
        "p_DIVF=setting.multiplier - 1",
        "p_DIVF=setting.multiplier",
        PLL,
    ),
    Fault(
        "boards/pll",
        "ecp5-divider-off-by-one",
        "p_CLKOS_DIV=setting.post_divider",
        "p_CLKOS_DIV=setting.post_divider - 1",
        PLL,
    ),
    Fault(
        "boards/table",
        "wrong-part",
        '"85f", ULX3S_85F_Platform',
        '"85f", ULX3S_12F_Platform',
        TABLE,
    ),
)
