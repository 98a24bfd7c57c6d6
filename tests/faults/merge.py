from tests.faults.fault import Fault

NARROW = "tests/hdl/merge/test_sweep_bench.py::test_bench[2-8-2]"
STALLS = "tests/hdl/merge/test_long_stalls.py::test_long_stalls_lose_nothing"
BULK = "tests/hdl/merge/test_sweep.py"
GUIDED = "tests/hdl/merge/test_guided.py"

FAULTS = (
    Fault(
        "merge/framer", "spare-bits-kept", 'taken & ~register(m, spare, "spare")', "taken", NARROW
    ),
    Fault("merge/framer", "no-rows-accepted", " | (rows_left == 0)", "", NARROW),
    Fault(
        "merge/pipeline",
        "last-map-shows-through",
        'Mux(register(m, slot.first_row, "first_row"), 0, stored)',
        "stored",
        NARROW,
    ),
    Fault("merge/runs", "carry-lost-between-words", "carry.eq(total[-1])", "carry.eq(0)", NARROW),
    Fault(
        "merge/pacer",
        "pause-too-short",
        "LOOP = 8",
        "LOOP = 7",
        f"{BULK}::test_chords_of_many_words[16-bit]",
    ),
    Fault(
        "merge/look_ahead",
        "cut-runs-through-a-chord",
        "~on_chord & inner & runs_on",
        "inner & runs_on",
        f"{BULK}::test_random_maps[16-bit]",
    ),
    Fault(
        "merge/cutter",
        "chord-ends-keep-their-cuts",
        "self.i.chords | west(m, self.i.chords, slots[0])",
        "self.i.chords",
        f"{GUIDED}::test_the_right_chords_give_the_minimum",
    ),
    Fault(
        "merge/tops", "read-while-stalled", "read.en.eq(i.ready)", "read.en.eq(1)", f"{STALLS}[0]"
    ),
    Fault("merge/buffers", "queue-overflows", "words - slack", "words", f"{STALLS}[4]"),
    Fault(
        "merge/emitter",
        "valid-waits-for-ready",
        "i.ready.eq(o.ready | ~o.valid)",
        "i.ready.eq(o.ready)",
        NARROW,
    ),
)
