"""Each default export, after Yosys's stock synthesis. `make netlist` runs this."""

import pytest

from gridsweep.export.package import export
from gridsweep.export.parameters import DEFAULTS
from tests.netlist.stock_flow import CELL_MODELS, run_testbench

# The arguments of `export`. Any export can join, since each brings its own testbench.
EXPORTS = {core: {"core": core} for core in DEFAULTS} | {
    "video": {"core": "sweep", "video": True},
    # Blocks add a line buffer, which only a line of several words uses.
    "video_blocks": {"core": "sweep", "video": True, "max_width": 64, "block": 2, "word_width": 8},
    "filtered": {"core": "sweep", "max_width": 64, "word_width": 8, "filter_width": 16},
    "filtered_exact": {"core": "exact", "max_width": 16, "max_height": 8}
    | {"word_width": 8, "lanes": 8, "filter_width": 16},
}


@pytest.mark.parametrize("family", CELL_MODELS)
@pytest.mark.parametrize("name", EXPORTS)
def test_the_netlist_passes_the_testbench(name, family, tmp_path):
    source = export(folder=tmp_path, **EXPORTS[name])[0]
    output = run_testbench(source, family)
    assert "PASS" in output, output


def test_the_counter_gets_a_job_that_a_damaged_fold_table_miscounts(tmp_path):
    export("counter", tmp_path)
    assert "down 14, right 15" in (tmp_path / "gridsweep_counter_tb.v").read_text()
