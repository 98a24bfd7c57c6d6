from tests.faults.fault import Fault

BENCHES = "tests/hdl/exact/test_exact_benches.py"

FAULTS = (
    Fault(
        "exact/loader",
        "line-runs-off-the-last-row",
        "Mux(now.last_row, 0, leaving)",
        "leaving",
        f"{BENCHES}::test_loader",
    ),
    Fault(
        "exact/store",
        "update-overwrites-the-shape",
        "writing if names[0] in MARKS else loading",
        "writing",
        f"{BENCHES}::test_store[False]",
    ),
    Fault(
        "exact/grow",
        "parent-for-every-crossing",
        "parent | found",
        "parent | live",
        f"{BENCHES}::test_step[Grow]",
    ),
    Fault(
        "exact/steal",
        "two-claims-win",
        "claims & ~Mux(self.down, flood.from_left, flood.from_right)",
        "claims",
        f"{BENCHES}::test_step[Steal]",
    ),
    Fault(
        "exact/scanner",
        "carried-news-ignored",
        "row_changed | news | self.carried",
        "row_changed | news",
        f"{BENCHES}::test_scanner[1]",
    ),
    Fault(
        "exact/matcher",
        "one-round-only",
        "self.start | scanner.done & round_stole & ~pass_stole",
        "self.start",
        f"{BENCHES}::test_matcher",
    ),
    Fault(
        "exact/replay",
        "queue-overflows",
        "IN_FLIGHT = READ_CLOCKS + 2",
        "IN_FLIGHT = READ_CLOCKS + 1",
        f"{BENCHES}::test_replay",
    ),
    Fault(
        "exact/exact",
        "too-tall-accepted",
        " & (size.height <= self.max_height)",
        "",
        f"{BENCHES}::test_whole_core",
    ),
)
